#pragma once

#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

#include <vector>

namespace shoal::detail::nav {

/// The index of no polygon, edge or arc.
inline constexpr std::uint32_t none = UINT32_MAX;

/// One direction of an enabled NavLink, with its ends on the mesh.
struct Arc {
    Entity link;
    /// The polygons of `start` and `end`.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    vec3 start{0};
    vec3 end{0};
    float penalty = 0;

    friend bool operator==(const Arc&, const Arc&) = default;
};
SHOAL_DETAIL_DESCRIBE(Arc, link, from, to, start, end, penalty);

/// What a world's obstacles and links make of its mesh at one moment.
struct Passages {
    /// A bit for each polygon, set if an obstacle closes it.
    std::vector<std::uint64_t> closed;
    /// Sorted by `from`.
    std::vector<Arc> arcs;

    bool is_closed(std::uint32_t polygon) const { return (closed[polygon / 64] >> polygon % 64 & 1) != 0; }
    /// Whether an agent may step between two polygons. One that an obstacle has caught may walk out from under it.
    bool lets_pass(std::uint32_t from, std::uint32_t to) const {
        return to != none && (!is_closed(to) || is_closed(from));
    }

    friend bool operator==(const Passages&, const Passages&) = default;
};
SHOAL_DETAIL_DESCRIBE(Passages, closed, arcs);

}  // namespace shoal::detail::nav
