#pragma once

#include <shoal/math/ray.hpp>
#include <shoal/physics/convex_hull.hpp>
#include <shoal/physics/detail/collider_rows.hpp>

#include <limits>

namespace shoal {

/// The result of a raycast or another search of a Space. It tests false if nothing was found.
struct Hit {
    Entity entity;
    /// How far the ray or the shape has gone, or how far off the collider is. It is negative for an overlap.
    float distance = 0;
    /// The point on the collider's surface, and the normal that leads out of it there.
    vec3 point{0};
    vec3 normal{0};
    /// The index of the triangle of a mesh or a height field, or the id of the terrain's piece.
    std::uint32_t triangle = 0;

    explicit operator bool() const { return static_cast<bool>(entity); }
    friend bool operator==(const Hit&, const Hit&) = default;
};

/// Which colliders a search may find.
struct SearchFilter {
    /// The furthest that a cast goes, or that `nearest` looks.
    float reach = std::numeric_limits<float>::infinity();
    /// The layers to search, a bit for each.
    std::uint32_t mask = Collider::all_layers;
    /// An entity to ignore, such as the one that searches. The parts of a body are ignored with it.
    Entity except = {};
    /// Whether triggers can be found.
    bool triggers = false;
};

/// Spatial queries on the colliders of a world: raycasts, shape casts, closest points and overlaps. A system takes it
/// as `const Space&`, and sees the colliders as they are when it starts.
///
/// Any number of jobs may search at once. Of two colliders that are equally near, the one with the lower key is found.
/// A search with a number that is not finite, or with no direction, finds nothing.
class Space {
public:
    /// A filter of your own: a search passes over the colliders whose entities it does not accept.
    using Acceptor = FunctionRef<bool(Entity)>;

    /// Makes a Space for code outside systems. `world` must outlive it.
    explicit Space(const World& world);
    Space(Space&& other) noexcept;
    ~Space();

    /// Takes in the world's colliders as they are now. It costs only as much as has changed, and so does a new Space.
    void update();

    /// Finds the first collider in the way of a ray. A ray that starts inside a collider hits it at distance 0.
    Hit cast_ray(const Ray& ray, const SearchFilter& filter = {}) const;
    /// Finds the first collider in the way of a moving sphere (a shape cast, or sweep).
    Hit cast_sphere(const Ray& ray, float radius, const SearchFilter& filter = {}) const;
    Hit cast_sphere(const Ray& ray, float radius, const SearchFilter& filter, Acceptor accepts) const;
    /// Finds the first collider in the way of a sphere, a capsule, a box, a cylinder or a hull, whose origin goes along
    /// the ray without turning. One that it starts in is hit at distance 0, with the normal of the shortest way out.
    Hit cast_shape(const Collider& shape, const Ray& ray, quat rotation = no_rotation,
                   const SearchFilter& filter = {}) const;
    Hit cast_shape(const ConvexHull& shape, const Ray& ray, quat rotation = no_rotation,
                   const SearchFilter& filter = {}) const;

    /// Finds the closest point on any collider's surface. For a point inside colliders, it is on the one that the point
    /// is deepest in.
    Hit nearest(vec3 point, const SearchFilter& filter = {}) const;
    Hit nearest(vec3 point, const SearchFilter& filter, Acceptor accepts) const;

    /// Visits each collider that such a shape would touch in this pose, in the order of their keys.
    void overlap(const Collider& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                 const SearchFilter& filter = {}) const;
    void overlap(const ConvexHull& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                 const SearchFilter& filter = {}) const;

    // Batches of searches, which run on all threads. There must be as many `hits` as searches.

    void cast_rays(std::span<const Ray> rays, std::span<Hit> hits, const SearchFilter& filter = {}) const;
    void cast_spheres(std::span<const Ray> rays, float radius, std::span<Hit> hits,
                      const SearchFilter& filter = {}) const;
    void nearest(std::span<const vec3> points, std::span<Hit> hits, const SearchFilter& filter = {}) const;
    /// Finds the overlaps at many positions in parallel, and then calls `visit` on this thread, position by position.
    void overlap(const Collider& shape, std::span<const vec3> positions, quat rotation,
                 FunctionRef<void(std::size_t index, const Hit&)> visit, const SearchFilter& filter = {}) const;

private:
    struct Index;

    std::unique_ptr<Index> index_;
};

namespace detail {

template <>
struct Parameter<const Space&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : space(binding.world) { declare_collider_reads(binding); }

    const Space& argument(const RunContext& /*sources*/) {
        space.update();
        return space;
    }

    Space space;
};

}  // namespace detail
}  // namespace shoal
