#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <type_traits>

namespace shoal::detail {

/// The TypeInfo of a component, which may be written with `const`. Every typed call passes here, so that a type that
/// cannot be a component is refused in one sentence.
template <class Written>
constexpr const TypeInfo& component_info() {
    using T = std::remove_cvref_t<Written>;
    static_assert(!std::is_reference_v<Written>,
                  "Name a component without '&': Position, or const Position to read it");
    static_assert(!std::is_same_v<T, Entity>,
                  "Entity is not a component. A query's function may take it as its first parameter");
    static_assert(std::is_move_constructible_v<T>,
                  "A component must be movable, since entities move between chunks. Hold it in a std::unique_ptr");
    static_assert(alignof(T) <= cache_line, "A component may be aligned to 64 bytes at most");
    static_assert(sizeof(T) <= chunk_bytes - cache_line,
                  "This component is too large for a 16 KiB chunk. Keep its bulk in a std::vector");
    return type_info<T>;
}

template <class... Ts>
inline constexpr bool distinct = true;

template <class First, class... Rest>
inline constexpr bool distinct<First, Rest...> = (!std::is_same_v<First, Rest> && ...) && distinct<Rest...>;

/// One constant list for each way of writing a set of components. Its address is the key to a cache.
template <class... Ts>
inline constexpr std::array<const TypeInfo*, sizeof...(Ts)> component_list{&component_info<Ts>()...};

}  // namespace shoal::detail
