#pragma once

#include <shoal/core/reflect.hpp>

#include <atomic>
#include <memory>
#include <vector>

namespace shoal::detail {

/// A number that no call in this process has returned before, and never 0.
std::uint64_t new_page_revision();

/// One page of a CowVector. Its copies share the elements, and the hash of those, until one of them is edited.
template <class T>
class CowPage {
public:
    std::span<const T> items() const { return shared_ ? std::span<const T>(shared_->items) : std::span<const T>(); }

    /// The elements, to change before the page is next copied or hashed.
    std::vector<T>& edit() {
        if (shared_.use_count() != 1) {
            const std::span<const T> old = items();
            auto own = std::make_shared<Shared>();
            own->items.assign(old.begin(), old.end());
            shared_ = std::move(own);
        }
        shared_->digest.store(0, std::memory_order_relaxed);
        revision_ = new_page_revision();
        return shared_->items;
    }

    /// Pages with the same revision have the same elements. The number is no part of any state.
    std::uint64_t revision() const { return revision_; }
    long owners() const { return shared_.use_count(); }

    std::uint64_t digest() const {
        std::uint64_t known = shared_ ? shared_->digest.load(std::memory_order_relaxed) : 1;
        if (known != 0) return known;
        Hasher hasher;
        for (const T& item : items()) hash_value(hasher, find_schema<T>(), &item);
        known = hasher.value() | 1;
        shared_->digest.store(known, std::memory_order_relaxed);
        return known;
    }

private:
    struct Shared {
        std::vector<T> items;
        /// The hash of the items, or 0 until it is asked for.
        std::atomic<std::uint64_t> digest{0};
    };

    std::shared_ptr<Shared> shared_;
    std::uint64_t revision_ = 0;
};

/// A copy-on-write vector, for a long list in a singleton of which little changes in a tick. To copy, hash or compare
/// it costs a few nanoseconds for each page that has not been edited. It is reflected as a list of pages.
template <class T>
class CowVector {
public:
    static constexpr std::size_t page_size = 128;

    std::size_t size() const {
        return pages_.empty() ? 0 : (pages_.size() - 1) * page_size + pages_.back().items().size();
    }
    /// One element. The reference lasts until the next change.
    const T& operator[](std::size_t index) const { return pages_[index / page_size].items()[index % page_size]; }
    std::span<const CowPage<T>> pages() const { return pages_; }

    void set(std::size_t index, T item) { pages_[index / page_size].edit()[index % page_size] = std::move(item); }
    void push_back(T item) {
        if (size() % page_size == 0) pages_.emplace_back();
        pages_.back().edit().push_back(std::move(item));
    }
    void pop_back() {
        if (pages_.back().items().size() == 1) return pages_.pop_back();
        pages_.back().edit().pop_back();
    }

    /// Whether every page is full but the last, which is not empty. Ask this of a vector from a file before any use.
    bool is_valid() const {
        for (const CowPage<T>& page : pages_) {
            const std::size_t count = page.items().size();
            if (count == 0 || count > page_size || (count < page_size && &page != &pages_.back())) return false;
        }
        return true;
    }

    friend const Schema& shoal_schema(SchemaTag<CowVector> /*tag*/) {
        static_assert(sizeof(CowVector) == sizeof pages_);
        return growing_list_schema<std::vector<CowPage<T>>>();
    }

private:
    std::vector<CowPage<T>> pages_;
};

template <HasSchema T>
const Schema& shoal_schema(SchemaTag<CowPage<T>> /*tag*/) {
    static constexpr auto page = [](const void* value) -> const CowPage<T>& {
        return *static_cast<const CowPage<T>*>(value);
    };
    static constexpr Schema::Sharing sharing{[](const void* value) { return page(value).digest(); },
                                             [](const void* value) { return page(value).owners(); }};
    static constexpr Schema schema{
        .kind = Schema::Kind::list,
        .size = sizeof(CowPage<T>),
        .element = &find_schema<T>,
        .elements =
            [](const void* value) { return Schema::Elements{page(value).items().data(), page(value).items().size()}; },
        .resize = [](void* value, std::size_t count) { static_cast<CowPage<T>*>(value)->edit().resize(count); },
        .sharing = &sharing};
    return schema;
}

}  // namespace shoal::detail
