#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace shoal {

template <class Signature>
class FunctionRef;

/// Refers to a function or callable object without owning it, for a parameter that is called before the callee returns.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
public:
    template <class F>
        requires(!std::is_same_v<F, FunctionRef> && std::is_invocable_r_v<R, const F&, Args...>)
    FunctionRef(const F& callable)
        : object_(const_cast<void*>(reinterpret_cast<const void*>(&callable))),
          call_([](void* object, Args... args) -> R {
              return (*reinterpret_cast<std::add_const_t<F>*>(object))(std::forward<Args>(args)...);
          }) {}

    R operator()(Args... args) const { return call_(object_, std::forward<Args>(args)...); }

private:
    void* object_;
    R (*call_)(void*, Args...);
};

template <class Signature>
class Function;

/// Owns a callable, like std::move_only_function: the callable need not be copyable. One of up to 64 bytes is held
/// without allocation.
template <class R, class... Args>
class Function<R(Args...)> {
public:
    Function() = default;

    template <class F>
        requires(!std::is_same_v<F, Function> && std::is_invocable_r_v<R, F&, Args...>)
    Function(F callable) {
        if constexpr (sizeof(F) <= sizeof(buffer_) && alignof(F) <= alignof(std::max_align_t) &&
                      std::is_nothrow_move_constructible_v<F>) {
            hold(std::move(callable));
        } else {
            hold(Boxed<F>(std::move(callable)));
        }
    }

    Function(Function&& other) noexcept { take(other); }
    Function& operator=(Function&& other) noexcept {
        if (this != &other) {
            clear();
            take(other);
        }
        return *this;
    }
    ~Function() { clear(); }

    explicit operator bool() const { return call_ != nullptr; }
    R operator()(Args... args) { return call_(buffer_, std::forward<Args>(args)...); }

private:
    template <class F>
    struct Boxed {
        explicit Boxed(F&& source) : callable(new F(std::move(source))) {}
        Boxed(Boxed&& other) noexcept : callable(std::exchange(other.callable, nullptr)) {}
        ~Boxed() { delete callable; }
        decltype(auto) operator()(Args... args) { return (*callable)(std::forward<Args>(args)...); }

        F* callable;
    };

    template <class F>
    void hold(F callable) {
        ::new (static_cast<void*>(buffer_)) F(std::move(callable));
        call_ = [](void* self, Args... args) -> R {
            return static_cast<R>((*static_cast<F*>(self))(std::forward<Args>(args)...));
        };
        relocate_ = [](void* self, void* destination) noexcept {
            if (destination) ::new (destination) F(std::move(*static_cast<F*>(self)));
            static_cast<F*>(self)->~F();
        };
    }

    void take(Function& other) noexcept {
        call_ = std::exchange(other.call_, nullptr);
        relocate_ = other.relocate_;
        if (call_) relocate_(other.buffer_, buffer_);
    }

    void clear() noexcept {
        if (std::exchange(call_, nullptr)) relocate_(buffer_, nullptr);
    }

    alignas(std::max_align_t) std::byte buffer_[64];
    R (*call_)(void*, Args...) = nullptr;
    void (*relocate_)(void* self, void* destination) noexcept = nullptr;
};

}  // namespace shoal
