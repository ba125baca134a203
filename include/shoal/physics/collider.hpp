#pragma once

#include <shoal/core/component_kind.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

#include <vector>

namespace shoal {

class World;

/// The geometry of a Collider. Each shape lies around its entity's origin.
enum class Shape : std::uint8_t {
    sphere,
    /// Stands along +y.
    capsule,
    box,
    /// A half-space: everything at or below y = 0, without end.
    plane,
    /// The triangles of the entity's CollisionMesh.
    mesh
};
SHOAL_REFLECT_ENUM(Shape, sphere, capsule, box, plane, mesh);

/// Gives an entity a solid shape, which its Position, Rotation and Scale place. Without a Body it is static: nothing
/// pushes it, though your systems may move it. The default sizes are those of the built-in models.
///
/// It is a shared component, so keep to a few distinct values and let Scale vary the size.
struct Collider {
    static constexpr auto shoal_kind = ComponentKind::shared;
    static constexpr std::uint32_t all_layers = UINT32_MAX;

    Shape shape = Shape::sphere;
    /// The radius of a sphere or a capsule.
    float radius = 0.5F;
    /// The height of a capsule, from tip to tip.
    float height = 2;
    /// The sides of a box.
    vec3 size{1};

    /// Collision filtering, with a bit for each layer: two colliders meet if each is on a layer of the other's mask. A
    /// collider with no layer costs nothing, and only `add_collisions` sees it.
    std::uint32_t layers = 1;
    std::uint32_t mask = all_layers;

    /// The coefficient of friction. A pair of colliders has the geometric mean of theirs.
    float friction = 0.5F;
    /// Bounciness: the share of its speed that a bounce keeps. A pair of colliders has the larger of theirs.
    float restitution = 0;

    /// A trigger (sensor) sends Collision events, and stops nothing.
    bool trigger = false;
    /// Whether the collider's contacts send Collision events.
    bool events = false;
    /// Continuous collision detection (CCD) for events: they also count what the collider has passed through in the
    /// last tick.
    bool swept = false;

    Status shoal_validate(const World& world, Entity owner) const;
    friend bool operator==(const Collider&, const Collider&) = default;
};
SHOAL_REFLECT(Collider, shape, radius, height, size, layers, mask, friction, restitution, trigger, events, swept);

/// The triangles of a Collider whose shape is `mesh`. They are solid from both sides, and have no inside.
struct CollisionMesh {
    static constexpr auto shoal_kind = ComponentKind::shared;
    static constexpr std::size_t max_triangles = std::size_t{1} << 24;

    std::vector<vec3> vertices;
    /// Three indices into `vertices` for each triangle.
    std::vector<std::uint32_t> indices;

    Status shoal_validate() const;
    friend bool operator==(const CollisionMesh&, const CollisionMesh&) = default;
};
SHOAL_REFLECT(CollisionMesh, vertices, indices);

/// Contacts, joints and events are taken in the order of their entities' keys, and those without one follow by id. Two
/// worlds whose ids differ, such as a client and its server, get the same bits if each entity has its own key, the same
/// in both.
struct SortKey {
    std::uint32_t value = 0;
};
SHOAL_REFLECT(SortKey, value);

}  // namespace shoal
