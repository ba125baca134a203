#pragma once

#include <shoal/core/detail/schema_of.hpp>

#include <cstddef>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

namespace shoal::detail {

#if defined(_WIN32)
inline constexpr char this_binary = 0;
#else
[[gnu::visibility("hidden")]] inline constexpr char this_binary = 0;
#endif

template <class T>
constexpr const char* signature_with() {
    return __PRETTY_FUNCTION__;
}

/// GCC ends the signature with "[with T = Name]", and Clang with "[T = Name]".
template <class T>
constexpr std::string_view type_name() {
    std::string_view signature = signature_with<T>();
    signature.remove_suffix(1);
    return signature.substr(signature.find("T = ") + 4);
}

/// A type with no data and no behaviour, which needs no storage.
template <class T>
inline constexpr bool is_tag = std::is_empty_v<T> && std::is_trivially_copyable_v<T>;

/// How to copy, move and end a value. Each is null where copying bytes, or doing nothing, is right.
struct Lifetime {
    bool copyable = true;
    void (*copy)(void* to, const void* from) = nullptr;
    /// Move-constructs at `to`, then destroys at `from`.
    void (*relocate)(void* to, void* from) noexcept = nullptr;
    void (*destroy)(void* value) noexcept = nullptr;
};

template <class T>
constexpr Lifetime lifetime_of() {
    Lifetime lifetime{.copyable = std::is_copy_constructible_v<T>};
    if constexpr (!std::is_trivially_copyable_v<T>) {
        if constexpr (std::is_copy_constructible_v<T>) {
            lifetime.copy = [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); };
        }
        if constexpr (std::is_move_constructible_v<T>) {
            lifetime.relocate = [](void* to, void* from) noexcept {
                ::new (to) T(std::move(*static_cast<T*>(from)));
                static_cast<T*>(from)->~T();
            };
        }
        lifetime.destroy = [](void* value) noexcept { static_cast<T*>(value)->~T(); };
    }
    return lifetime;
}

template <class T>
constexpr auto schema_getter() -> const Schema& (*)() {
    if constexpr (HasSchema<T>) {
        return &find_schema<T>;
    } else {
        return nullptr;
    }
}

}  // namespace shoal::detail
