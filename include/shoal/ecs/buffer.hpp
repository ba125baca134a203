#pragma once

#include <shoal/core/check.hpp>
#include <shoal/core/reflect.hpp>

#include <initializer_list>
#include <memory>

namespace shoal {

/// A dynamic array for use in components (a small vector, or dynamic buffer). Up to `inline_capacity` elements lie
/// inside it, and so in the entity's chunk; more move to the heap. Its members mean what those of std::vector do.
template <class T, std::size_t inline_capacity = 8>
class Buffer {
public:
    using value_type = T;  // NOLINT(readability-identifier-naming): the standard library asks for this name.

    static constexpr std::size_t max_size = UINT32_MAX;

    Buffer() noexcept {}
    Buffer(std::initializer_list<T> values) : Buffer() { assign(values); }
    Buffer(const Buffer& other)
        requires std::is_copy_constructible_v<T>
        : Buffer() {
        assign(other);
    }
    Buffer(Buffer&& other) noexcept { take(other); }
    ~Buffer() { release(); }

    /// Reuses this buffer's memory if the copy fits in it.
    Buffer& operator=(const Buffer& other)
        requires std::is_copy_constructible_v<T>
    {
        if (this != &other) assign(other);
        return *this;
    }

    Buffer& operator=(Buffer&& other) noexcept {
        if (this != &other) {
            release();
            take(other);
        }
        return *this;
    }

    std::size_t size() const { return size_; }
    std::size_t capacity() const { return capacity_; }
    bool empty() const { return size_ == 0; }

    T* data() { return on_heap() ? heap_ : reinterpret_cast<T*>(inline_); }
    const T* data() const { return on_heap() ? heap_ : reinterpret_cast<const T*>(inline_); }
    T* begin() { return data(); }
    const T* begin() const { return data(); }
    T* end() { return data() + size_; }
    const T* end() const { return data() + size_; }

    /// With checks on, an index past the end fails a check.
    T& operator[](std::size_t index) { return data()[checked(index)]; }
    const T& operator[](std::size_t index) const { return data()[checked(index)]; }
    T& front() { return (*this)[0]; }
    const T& front() const { return (*this)[0]; }
    T& back() { return (*this)[size() - 1]; }
    const T& back() const { return (*this)[size() - 1]; }

    void push_back(T value) {
        make_room(size() + 1);
        ::new (static_cast<void*>(end())) T(std::move(value));
        ++size_;
    }

    void pop_back() {
        std::destroy_at(&back());
        --size_;
    }

    T* insert(const T* position, T value) {
        const std::ptrdiff_t index = position - begin();
        push_back(std::move(value));
        for (T* each = &back(); each != begin() + index; --each) std::swap(each[-1], each[0]);
        return begin() + index;
    }

    T* erase(const T* first, const T* last) {
        T* const gap = begin() + (first - begin());
        if (first != last) shorten(std::move(gap + (last - first), end(), gap) - begin());
        return gap;
    }

    T* erase(const T* position) { return erase(position, position + 1); }
    void clear() { shorten(0); }

    void resize(std::size_t count) {
        if (count <= size_) return shorten(count);
        make_room(count);
        std::uninitialized_value_construct(end(), begin() + count);
        size_ = static_cast<std::uint32_t>(count);
    }

    void reserve(std::size_t count) {
        if (count <= capacity_) return;
        SHOAL_REQUIRE(count <= max_size, "a Buffer holds ", max_size, " elements at most, not ", count);
        T* const larger = std::allocator<T>().allocate(count);
        std::uninitialized_move(begin(), end(), larger);
        release();
        heap_ = larger;
        capacity_ = static_cast<std::uint32_t>(count);
    }

    friend bool operator==(const Buffer& a, const Buffer& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    bool on_heap() const { return capacity_ > inline_capacity; }

    std::size_t checked(std::size_t index) const {
        SHOAL_REQUIRE(!checks_enabled || index < size_, "a Buffer of ", size_, " elements has none at ", index);
        return index;
    }

    void make_room(std::size_t count) {
        if (count > capacity_) reserve(std::max(count, std::min(2 * capacity(), max_size)));
    }

    void shorten(std::size_t count) {
        std::destroy(begin() + count, end());
        size_ = static_cast<std::uint32_t>(count);
    }

    void assign(const auto& values) {
        clear();
        reserve(values.size());
        std::uninitialized_copy(values.begin(), values.end(), begin());
        size_ = static_cast<std::uint32_t>(values.size());
    }

    /// Destroys the elements and frees their heap memory. `size_` and `capacity_` keep their values.
    void release() {
        std::destroy(begin(), end());
        if (on_heap()) std::allocator<T>().deallocate(heap_, capacity_);
    }

    /// Moves the elements of `other` into this buffer, which must hold none, and leaves `other` empty.
    void take(Buffer& other) noexcept {
        size_ = other.size_;
        capacity_ = other.capacity_;
        if (on_heap()) {
            heap_ = other.heap_;
        } else {
            std::uninitialized_move(other.begin(), other.end(), begin());
            other.release();
        }
        other.size_ = 0;
        other.capacity_ = inline_capacity;
    }

    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = inline_capacity;
    union {
        T* heap_ = nullptr;
        alignas(T) std::byte inline_[inline_capacity == 0 ? 1 : inline_capacity * sizeof(T)];
    };
};

namespace detail {

template <HasSchema T, std::size_t inline_capacity>
const Schema& shoal_schema(SchemaTag<Buffer<T, inline_capacity>> /*tag*/) {
    return growing_list_schema<Buffer<T, inline_capacity>>();
}

}  // namespace detail
}  // namespace shoal
