#pragma once

#include <shoal/core/detail/aggregates.hpp>
#include <shoal/core/detail/schema_of.hpp>

#include <memory>

namespace shoal {
struct Entity;
}

// Finds the Entity fields of a type that SHOAL_REFLECT has not described: in plain structs, arrays, and the containers,
// optionals, tuples and variants of the standard library. Any other class is *opaque*.
namespace shoal::detail {

/// Is called for each part of a value that is an Entity, or may hold one.
class EntityVisitor {
public:
    virtual void field(const Entity& entity) = 0;
    /// Called for an Entity that must not be changed in place, such as the key of a map.
    virtual void key(const Entity& entity) = 0;
    virtual void reflected(const Schema& schema, const void* value) = 0;
    /// Called for a value whose fields cannot be seen. `may_own_entity` says that its type can be constructed from an
    /// Entity, and owns heap memory in which it may keep one.
    virtual void opaque(const void* bytes, std::size_t size, bool may_own_entity) = 0;

protected:
    ~EntityVisitor() = default;
};

template <class T, class... Outer>
constexpr bool may_hold_entity();

template <class... Outer>
struct HoldsNoEntity {
    template <class T>
    static constexpr bool passes = !may_hold_entity<T, Outer...>();
};

template <class T>
concept Container = !PlainStruct<T> && requires(const T& all) {
    typename T::value_type;
    all.begin() != all.end();
    ++std::declval<decltype(all.begin())&>();
    *all.begin();
};

/// A queue or a stack, whose container is its protected member `c`.
template <class T>
concept ContainerAdaptor =
    !PlainStruct<T> && !std::is_final_v<T> && Container<typename T::container_type> &&
    sizeof(T) <= sizeof(typename T::container_type) + alignof(T) && type_name<T>().starts_with("std::");

template <class T>
concept OptionalLike = !PlainStruct<T> && requires(const T& value) {
    typename T::value_type;
    value.has_value() == static_cast<bool>(value);
    &*value;
};

template <class T>
concept UniquePointer = !PlainStruct<T> && requires(const T& pointer) {
    typename T::deleter_type;
    sizeof(*pointer);
};

/// Types that need no search for an Entity: GLM's, and shared pointers, whose target is no part of the value.
template <class T>
concept KnownToHoldNone =
    requires { T::length(), typename T::value_type(); } || requires(const T& value) { value.use_count(); };

template <class T>
concept Variant = !PlainStruct<T> && requires(const T& value) { value.valueless_by_exception(); };

template <class T>
concept HasKeys = requires { typename T::key_type; } || requires { typename T::value_compare; };

/// A complete class that is large enough for an Entity, or for a pointer to one.
template <class T>
concept RoomForEntity = (std::is_class_v<T> || std::is_union_v<T>) && sizeof(T) >= sizeof(void*);

/// Whether an Entity can be part of a T, or of something that it owns. `Outer` are the types that T is part of, since a
/// type may hold a list of itself. The test uses no structured binding, so a struct that holds no Entity is never taken
/// apart.
template <class Qualified, class... Outer>
constexpr bool may_hold_entity() {
    using T = std::remove_cv_t<std::remove_all_extents_t<Qualified>>;
    if constexpr (std::is_same_v<T, Entity>) {
        return true;
    } else if constexpr (!RoomForEntity<T> || (std::is_same_v<T, Outer> || ...)) {
        return false;
    } else if constexpr (PlainStruct<T>) {
        return field_count<T> == 0 || fields_that_pass<T, HoldsNoEntity<T, Outer...>> < field_count<T>;
    } else if constexpr (Container<T> || ContainerAdaptor<T> || OptionalLike<T>) {
        return may_hold_entity<typename T::value_type, T, Outer...>();
    } else if constexpr (UniquePointer<T>) {
        return may_hold_entity<typename T::element_type, T, Outer...>();
    } else if constexpr (TupleLike<T>) {
        return []<std::size_t... index>(std::index_sequence<index...>) {
            return (may_hold_entity<std::tuple_element_t<index, T>, T, Outer...>() || ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>());
    } else {
        return !KnownToHoldNone<T>;
    }
}

template <class T>
concept MayOwnEntity = !std::is_aggregate_v<T> && !std::is_trivially_copyable_v<T> &&
                       std::is_constructible_v<T, const Entity&> && !std::is_constructible_v<T, Unconvertible>;

template <class Adaptor>
struct AdaptorAccess : Adaptor {
    static const auto& container_of(const Adaptor& adaptor) { return adaptor.*&AdaptorAccess::c; }
};

template <class Part, class Whole>
bool lies_within(const Part& part, const Whole& whole) {
    return reinterpret_cast<std::uintptr_t>(std::addressof(part)) -
               reinterpret_cast<std::uintptr_t>(std::addressof(whole)) <
           sizeof whole;
}

template <bool is_key = false, class T>
void visit_entities(const T& value, EntityVisitor& visitor) {
    if constexpr (std::is_same_v<T, Entity>) {
        is_key ? visitor.key(value) : visitor.field(value);
    } else if constexpr (!may_hold_entity<T>()) {
        return;
    } else if constexpr (Bindable<T>) {
        Arity<field_count<T>>::apply(value, [&](const auto&... fields) {
            // Skip a field whose address is outside the value: a packed struct's field is bound as a copy, and a
            // reference member points elsewhere.
            ((lies_within(fields, value) ? visit_entities<is_key>(fields, visitor) : void()), ...);
        });
    } else if constexpr (Container<T> && requires { sizeof(typename T::mapped_type), value.begin()->second; }) {
        for (const auto& entry : value) {
            visit_entities<true>(entry.first, visitor);
            visit_entities<is_key>(entry.second, visitor);
        }
    } else if constexpr (std::is_array_v<T> || (Container<T> && requires { &*value.begin(); })) {
        for (const auto& element : value) {
            // Elements outside a trivially copyable container, such as a span, are not its own.
            if (std::is_trivially_copyable_v<T> && !lies_within(element, value)) return;
            visit_entities<(is_key || HasKeys<T>)>(element, visitor);
        }
    } else if constexpr (ContainerAdaptor<T>) {
        visit_entities<(is_key || HasKeys<T>)>(AdaptorAccess<T>::container_of(value), visitor);
    } else if constexpr (UniquePointer<T> || OptionalLike<T>) {
        if (value) visit_entities<is_key>(*value, visitor);
    } else if constexpr (TupleLike<T> && requires { get<0>(value); }) {
        [&]<std::size_t... index>(std::index_sequence<index...>) {
            const auto unless_reference = [&]<class Element>(std::type_identity<Element>, const auto& element) {
                if constexpr (!std::is_reference_v<Element>) visit_entities<is_key>(element, visitor);
            };
            (unless_reference(std::type_identity<std::tuple_element_t<index, T>>(), get<index>(value)), ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>());
    } else if constexpr (Variant<T>) {
        if (!value.valueless_by_exception())
            visit([&](const auto& held) { visit_entities<is_key>(held, visitor); }, value);
    } else if constexpr (requires { shoal_schema(SchemaTag<T>{}); }) {
        visitor.reflected(shoal_schema(SchemaTag<T>{}), std::addressof(value));
    } else {
        visitor.opaque(const_cast<const std::remove_cv_t<T>*>(std::addressof(value)), sizeof(T),
                       MayOwnEntity<std::remove_cv_t<T>>);
    }
}

using VisitEntities = void (*)(const void* value, EntityVisitor& visitor);

/// The function that visits the Entity fields of a T. Null if T can hold no Entity, or is reflected, since its schema
/// then shows them.
template <class T>
constexpr VisitEntities entity_visitor_for() {
    if constexpr (!HasSchema<T>) {
        if constexpr (may_hold_entity<T>()) {
            return [](const void* value, EntityVisitor& visitor) {
                visit_entities(*static_cast<const T*>(value), visitor);
            };
        }
    }
    return nullptr;
}

}  // namespace shoal::detail
