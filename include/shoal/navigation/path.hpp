#pragma once

#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

#include <vector>

namespace shoal {

/// A point at which a path starts, turns or ends.
struct NavCorner {
    vec3 point{0};
    /// The NavLink that leads from here to the next corner, or a default handle if the way there is walked.
    Entity link = {};

    friend bool operator==(const NavCorner&, const NavCorner&) = default;
};
SHOAL_DETAIL_DESCRIBE(NavCorner, point, link);

/// A route over the navigation mesh. It tests false if there is none, as without a mesh.
struct NavPath {
    /// The start, each turn, and the end. Between two of them the ground may rise and fall.
    std::vector<NavCorner> corners;
    /// Whether the goal is off the mesh or out of reach. The path then ends at the nearest point that can be reached.
    bool partial = false;

    /// The length of the straight lines between the corners.
    float length() const;

    explicit operator bool() const { return !corners.empty(); }
    friend bool operator==(const NavPath&, const NavPath&) = default;
};
SHOAL_DETAIL_DESCRIBE(NavPath, corners, partial);

}  // namespace shoal
