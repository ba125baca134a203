#pragma once

#include <shoal/ecs/detail/parameters.hpp>
#include <shoal/navigation/detail/passages.hpp>
#include <shoal/navigation/mesh.hpp>
#include <shoal/navigation/path.hpp>

#include <optional>

namespace shoal {

/// The result of a raycast along the navigation mesh.
struct NavHit {
    /// Whether a wall, a ledge or an obstacle was in the way.
    bool blocked = false;
    /// Where on the mesh the ray ended.
    vec3 point{0};
    /// If it was blocked, the level normal that leads back from the wall.
    vec3 normal{0};
};

/// Searches on a world's navigation mesh, with its obstacles and links. A system takes it as `const NavSpace&`, and
/// sees them as they are when it starts. Any number of jobs may search at once.
///
/// A search finds nothing without a mesh, or with a coordinate that is NaN or over a million.
class NavSpace {
public:
    /// The most nodes that a path search expands, unless it is told otherwise. A node is an edge between polygons.
    static constexpr std::uint32_t default_max_nodes = 1 << 17;

    /// Makes a NavSpace for code outside systems. `world` must outlive it.
    explicit NavSpace(const World& world) : world_(&world) { update(); }

    /// Takes in the world's mesh, obstacles and links as they are now.
    void update();

    /// The nearest point of the mesh that no obstacle closes. A floor below `point` counts as much nearer than one
    /// above it, so the middle of a character that jumps finds the floor that it jumped from.
    std::optional<vec3> nearest(vec3 point) const;

    /// Walks straight from the point of the mesh nearest to `from`, towards the x and z of `to`.
    std::optional<NavHit> cast_ray(vec3 from, vec3 to) const;

    /// Finds a short path by A*, and pulls it taut. A search that runs out of nodes gives a partial path.
    NavPath find_path(vec3 from, vec3 to, std::uint32_t max_nodes = default_max_nodes) const;

private:
    const World* world_;
    NavMesh mesh_;
    detail::nav::Passages passages_;
};

namespace detail {

/// Tells the schedule that a system reads the mesh, obstacles and links.
void declare_navigation_reads(ParameterContext binding);

template <>
struct Parameter<const NavSpace&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : space(binding.world) { declare_navigation_reads(binding); }

    const NavSpace& argument(const RunContext& /*sources*/) {
        space.update();
        return space;
    }

    NavSpace space;
};

}  // namespace detail
}  // namespace shoal
