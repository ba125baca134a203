#pragma once

#include <shoal/math/ray.hpp>
#include <shoal/physics/detail/collider_rows.hpp>

#include <limits>

namespace shoal {

/// What a search has found. It tests false if that is nothing.
struct Hit {
    Entity entity;
    /// How far the ray or the sphere has gone, or how far off the collider is. In an overlap it is negative.
    float distance = 0;
    /// On the collider's surface, and pointing out of it.
    vec3 point{0};
    vec3 normal{0};
    /// Of a mesh.
    std::uint32_t triangle = 0;

    explicit operator bool() const { return static_cast<bool>(entity); }
    friend bool operator==(const Hit&, const Hit&) = default;
};

/// Which colliders a search may find.
struct SearchFilter {
    /// The furthest that a cast goes, or that `nearest` looks.
    float reach = std::numeric_limits<float>::infinity();
    /// The layers to search.
    std::uint32_t mask = Collider::all_layers;
    /// Such as the one who asks.
    Entity except = {};
    bool triggers = false;
};

/// Searches the colliders of a world. A system takes it as `const Space&`, and sees them as they are when it starts.
/// Any number of jobs may search at once. Of two that are equally near, the one with the lower key is found. A search
/// with a number that is not finite, or with no direction, finds nothing.
class Space {
public:
    /// For code outside systems. `world` must outlive it.
    explicit Space(const World& world);
    Space(Space&& other) noexcept;
    ~Space();

    /// Takes the colliders in again, as they are now.
    void update();

    /// The first thing in the way. A cast that starts inside a collider hits it at distance 0.
    Hit cast_ray(const Ray& ray, const SearchFilter& filter = {}) const;
    Hit cast_sphere(const Ray& ray, float radius, const SearchFilter& filter = {}) const;

    /// For a point inside colliders, the one that it is deepest in.
    Hit nearest(vec3 point, const SearchFilter& filter = {}) const;

    /// Visits each collider that a sphere, a capsule or a box would touch there, in the order of their keys.
    void overlap(const Collider& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                 const SearchFilter& filter = {}) const;

    // Many at once, on all threads. There must be as many `hits` as searches.

    void cast_rays(std::span<const Ray> rays, std::span<Hit> hits, const SearchFilter& filter = {}) const;
    void cast_spheres(std::span<const Ray> rays, float radius, std::span<Hit> hits,
                      const SearchFilter& filter = {}) const;
    void nearest(std::span<const vec3> points, std::span<Hit> hits, const SearchFilter& filter = {}) const;
    /// `visit` is called on this thread, position by position.
    void overlap(const Collider& shape, std::span<const vec3> positions, quat rotation,
                 FunctionRef<void(std::size_t index, const Hit&)> visit, const SearchFilter& filter = {}) const;

private:
    struct Index;

    std::unique_ptr<Index> index_;
};

namespace detail {

template <>
struct Parameter<const Space&> : ParameterDefaults {
    explicit Parameter(Binding binding) : space(binding.world) { declare_collider_reads(binding); }

    const Space& argument(const Sources& /*sources*/) {
        space.update();
        return space;
    }

    Space space;
};

}  // namespace detail
}  // namespace shoal
