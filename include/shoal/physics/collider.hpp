#pragma once

#include <shoal/core/component_kind.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

#include <vector>

namespace shoal {

class World;

/// Each lies around its entity's origin.
enum class Shape : std::uint8_t {
    sphere,
    /// It stands along +y.
    capsule,
    box,
    /// Everything at or below y = 0, without end.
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
    /// Of a sphere or a capsule.
    float radius = 0.5F;
    /// Of a capsule, from tip to tip.
    float height = 2;
    /// The sides of a box.
    vec3 size{1};

    /// Two colliders meet if each is on a layer of the other's mask. Each bit is a layer. One with no layer costs
    /// nothing, and only `add_collisions` sees it.
    std::uint32_t layers = 1;
    std::uint32_t mask = all_layers;

    /// A pair has the geometric mean of its frictions, and the larger of its restitutions.
    float friction = 0.5F;
    /// The share of its speed that a bounce keeps.
    float restitution = 0;

    /// It sends Collision events, and stops nothing.
    bool trigger = false;
    /// It sends Collision events.
    bool events = false;
    /// For a fast thing: events also count what it has passed through in the last tick.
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
    /// Three for each triangle.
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
