#pragma once

#include <shoal/core/component_kind.hpp>
#include <shoal/core/detail/entity_fields.hpp>

#include <cstddef>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

namespace shoal::detail {

/// The executable and each shared library have their own `this_binary`, whose address tells them apart.
struct BinaryTag {};

#if defined(_WIN32)
inline constexpr BinaryTag this_binary{};
#else
[[gnu::visibility("hidden")]] inline constexpr BinaryTag this_binary{};
#endif

/// Whether T is a tag: a type with no data and no behaviour, which needs no storage.
template <class T>
inline constexpr bool is_tag = std::is_empty_v<T> && std::is_trivially_copyable_v<T>;

template <class T>
constexpr ComponentKind kind_of() {
    if constexpr (requires { T::shoal_kind; }) {
        return T::shoal_kind;
    } else {
        return ComponentKind::plain;
    }
}

/// The rules of a relation. Those of a symmetric one are made to apply to both entities.
template <class T>
constexpr RelationRules rules_of() {
    RelationRules rules;
    if constexpr (requires { T::shoal_rules; }) {
        static_assert(kind_of<T>() == ComponentKind::relation, "Only a ComponentKind::relation has shoal_rules");
        rules = T::shoal_rules;
    }
    if (!rules.symmetric) return rules;
    const bool exclusive = rules.one_target || rules.one_source;
    const bool cascades = rules.source_dies_with_target || rules.target_dies_with_source;
    return {exclusive, exclusive, true, cascades, cascades};
}

template <class T>
inline constexpr bool is_transient = requires { requires T::shoal_transient; };

/// The type-erased operations (the vtable) of a type. `copy`, `assign`, `move`, `relocate` and `destroy` are null where
/// the operation is trivial: a copy of the bytes, or nothing.
struct ValueOperations {
    void (*copy)(void* to, const void* from) = nullptr;
    /// Copy-assigns a value. Null for a trivially copyable type, and for one that cannot be assigned.
    void (*assign)(void* to, const void* from) = nullptr;
    void (*move)(void* to, void* from) noexcept = nullptr;
    /// Move-constructs a value at `to`, and then destroys the one at `from`.
    void (*relocate)(void* to, void* from) noexcept = nullptr;
    void (*destroy)(void* value) noexcept = nullptr;
    /// Constructs the default value. Set only for a chunk component.
    void (*construct)(void* value) = nullptr;
    /// Compares two values with `==`. Set only for a shared component.
    bool (*equal)(const void* a, const void* b) = nullptr;
    /// The bytes that a value keeps alive beyond what its reflected fields show. Set only for Shoal's own types with
    /// `shoal_held_bytes`.
    std::size_t (*held_bytes)(const void* value) = nullptr;
    /// Visits the Entity fields of a value. Set only for a type that is not reflected and may hold an Entity.
    VisitEntities visit_entities = nullptr;
    bool copyable = true;

    /// Whether a value can be moved: by copying its bytes, or else with `move`.
    constexpr bool movable() const { return !destroy || move; }
};

template <class T>
inline constexpr bool has_equality = requires(const T& value) { value == value; };

template <class T>
constexpr ValueOperations operations_of() {
    ValueOperations on{.visit_entities = entity_visitor_for<T>(), .copyable = std::is_copy_constructible_v<T>};
    if constexpr (!std::is_trivially_copyable_v<T>) {
        if constexpr (std::is_copy_constructible_v<T>) {
            on.copy = [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); };
            if constexpr (std::is_copy_assignable_v<T>) {
                on.assign = [](void* to, const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); };
            }
        }
        if constexpr (std::is_move_constructible_v<T>) {
            on.move = [](void* to, void* from) noexcept { ::new (to) T(std::move(*static_cast<T*>(from))); };
            on.relocate = [](void* to, void* from) noexcept {
                ::new (to) T(std::move(*static_cast<T*>(from)));
                static_cast<T*>(from)->~T();
            };
        }
        on.destroy = [](void* value) noexcept { static_cast<T*>(value)->~T(); };
        if constexpr (requires { &T::shoal_held_bytes; })
            on.held_bytes = [](const void* value) { return static_cast<const T*>(value)->shoal_held_bytes; };
    }
    if constexpr (kind_of<T>() == ComponentKind::chunk) {
        if constexpr (std::is_default_constructible_v<T>) on.construct = [](void* value) { ::new (value) T(); };
    } else if constexpr (kind_of<T>() == ComponentKind::shared) {
        if constexpr (has_equality<T>) {
            on.equal = [](const void* a, const void* b) {
                return *static_cast<const T*>(a) == *static_cast<const T*>(b);
            };
        }
    }
    return on;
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
