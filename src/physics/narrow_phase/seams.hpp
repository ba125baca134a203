#pragma once

#include "physics/narrow_phase/speculative_contact.hpp"

namespace shoal::detail {

/// A body's approach to one piece of scenery: a convex collider, a plane, or a piece of a concave collider.
struct SceneryContact {
    WorldShape piece;
    Approach approach;
    Manifold manifold;
    /// Which of the body's partners the piece belongs to, and which part of it this is.
    std::uint32_t partner;
    std::uint32_t part;
};

/// Removes the ghost collisions of a body that crosses a seam between flush pieces of scenery.
///
/// While the body is held by one piece, it cannot reach another that lies wholly behind the plane of that contact. The
/// edges and sides of the hidden piece must then not push, so its manifold is made anew along that plane's normal, and
/// may end up with no points. `order` is scratch memory.
void smooth_seams(const WorldShape& body, std::span<SceneryContact> contacts, std::vector<SceneryContact*>& order);

}  // namespace shoal::detail
