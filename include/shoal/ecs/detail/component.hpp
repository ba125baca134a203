#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <type_traits>

namespace shoal {
struct Parent;
struct Children;
template <class R, class... OfTarget>
class PairsOf;
}  // namespace shoal

// What a type must be to be a component. Every typed call passes here, so that a mistake is refused in one sentence.
namespace shoal::detail {

template <class... Ts>
struct Types {};

template <class... A, class... B>
Types<A..., B...> operator+(Types<A...>, Types<B...>);

template <class T, ComponentKind kind>
inline constexpr bool is_kind = kind_of<std::remove_cvref_t<T>>() == kind;

template <class T>
inline constexpr bool is_shared = is_kind<T, ComponentKind::shared>;

template <class T>
inline constexpr bool is_enableable = is_kind<T, ComponentKind::enableable>;

template <class T>
inline constexpr bool is_sparse = is_kind<T, ComponentKind::sparse>;

template <class T>
inline constexpr bool is_relation = is_kind<T, ComponentKind::relation>;

template <class T>
inline constexpr bool is_pairs_term = false;
template <class... Ts>
inline constexpr bool is_pairs_term<PairsOf<Ts...>> = true;

template <class T>
concept IsAspect = requires { typename T::ShoalTerms; };

template <class T>
inline constexpr bool is_writable_reference = std::is_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

/// Whether T is a component that only the world adds, changes and removes.
template <class T>
inline constexpr bool is_managed = std::is_same_v<const T, const Parent> || std::is_same_v<const T, const Children> ||
                                   std::is_same_v<const T, const Destroyed>;

/// The type in which a component is handed out: const T if it is shared or managed by the world, and otherwise T.
template <class T>
using Accessible = std::conditional_t<is_shared<T> || is_managed<T>, const T, T>;

/// The TypeInfo of a component, after checking that the type can be one. `Written` may be const.
template <class Written>
constexpr const TypeInfo& component_info() {
    using T = std::remove_cvref_t<Written>;
    static_assert(!std::is_reference_v<Written>,
                  "Name a component without '&': Position, or const Position to read it");
    static_assert(!std::is_same_v<T, Entity>,
                  "Entity is not a component. A query's function may take it as its first parameter");
    static_assert(!IsAspect<T>,
                  "An aspect is a query term, and no component. To reach one entity, look its components up");
    static_assert(!is_pairs_term<T>, "PairsOf is a query term, and no component. Name the relation itself here");
    static_assert(std::is_move_constructible_v<T>,
                  "A component must be movable, since entities move between chunks. Hold it in a std::unique_ptr");
    static_assert(alignof(T) <= cache_line, "A component may be aligned to 64 bytes at most");
    static_assert(sizeof(T) <= max_entity_bytes - cache_line || is_shared<T>,
                  "This component is too large: an entity may have 16 KiB. Keep its bulk in a std::vector");
    if constexpr (is_shared<T>) {
        static_assert(has_equality<T> && std::is_copy_constructible_v<T> && !is_tag<T>,
                      "A shared component must have data, be copyable, and compare with ==. Give it: "
                      "bool operator==(const T&) const = default;");
    } else if constexpr (is_kind<T, ComponentKind::chunk>) {
        static_assert(std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>,
                      "A chunk component must be trivially copyable, and have a default value for each new chunk");
    } else if constexpr (is_relation<T>) {
        static_assert(std::is_copy_constructible_v<T>, "The value of a relation must be copyable");
    }
    return type_info<T>;
}

/// The TypeInfo of a relation, after checking that the type is one.
template <class R>
constexpr const TypeInfo& relation_info() {
    static_assert(is_relation<R>,
                  "This type is no relation. Give it the member: "
                  "static constexpr auto shoal_kind = ComponentKind::relation;");
    return component_info<R>();
}

/// The TypeInfo of a component that is to be added or removed, after checking that a user may do so.
template <class T>
constexpr const TypeInfo& editable_info() {
    static_assert(!is_managed<T>,
                  "The world keeps Parent, Children and Destroyed itself: use set_parent() or destroy()");
    static_assert(!is_relation<T>, "A relation needs a target: use relate() and unrelate()");
    return component_info<T>();
}

template <class T>
constexpr const TypeInfo& enableable_info() {
    static_assert(is_enableable<T>,
                  "This component cannot be switched on and off. Give it the member: "
                  "static constexpr auto shoal_kind = ComponentKind::enableable;");
    return component_info<T>();
}

/// The TypeInfo of a component that a query or Lookup hands out, after checking that it may be written unless T is
/// const.
template <class T>
constexpr const TypeInfo& accessed_info() {
    static_assert(!is_relation<T>,
                  "A relation has a value for each pair. Use related(), a RelationLookup, or the query term PairsOf");
    static_assert(std::is_const_v<T> || !(is_shared<T> || is_managed<T>),
                  "Shared components, Parent and Children are read-only: ask for const T, and change them with add() "
                  "or set_parent()");
    return component_info<T>();
}

template <class... Ts>
inline constexpr bool distinct = true;

template <class First, class... Rest>
inline constexpr bool distinct<First, Rest...> = (!std::is_same_v<First, Rest> && ...) && distinct<Rest...>;

/// The TypeInfos of `Ts`, as one constant for each distinct pack. The spawn cache uses the list's address as its key.
template <class... Ts>
inline constexpr std::array<const TypeInfo*, sizeof...(Ts)> type_list{&type_info<std::remove_cvref_t<Ts>>...};

/// The type list for spawning an entity with these components, after checking that a user may add each.
template <class... Ts>
constexpr TypeList spawn_list() {
    static_assert(distinct<Ts...>, "An entity has at most one component of each type");
    (editable_info<Ts>(), ...);
    return type_list<Ts...>;
}

/// Move-constructs `value` into uninitialised memory. Does nothing for a tag.
template <class T>
void move_into([[maybe_unused]] void* memory, [[maybe_unused]] T& value) noexcept {
    if constexpr (!is_tag<T> && std::is_move_constructible_v<T>) ::new (memory) T(std::move(value));
}

}  // namespace shoal::detail
