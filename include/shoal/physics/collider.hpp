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
    mesh,
    /// Stands along +y.
    cylinder,
    /// The convex hull of the vertices of the entity's CollisionMesh.
    hull,
    /// The surface of the entity's HeightField.
    height_field,
    /// The world's terrain, which nothing moves. See terrain.hpp.
    terrain
};
SHOAL_REFLECT_ENUM(Shape, sphere, capsule, box, plane, mesh, cylinder, hull, height_field, terrain);

/// Whether a shape is a convex solid with an end. Only those can be dynamic.
constexpr bool is_convex(Shape shape) {
    return shape <= Shape::box || shape == Shape::cylinder || shape == Shape::hull;
}

/// Gives an entity a solid shape, which its Position, Rotation and Scale place. On a descendant of a Body it is a part
/// of that body. With no Body it is static: nothing pushes it, though your systems may move it.
///
/// It is a shared component, so keep to a few distinct values and let Scale vary the size.
struct Collider {
    static constexpr auto shoal_kind = ComponentKind::shared;
    static constexpr std::uint32_t all_layers = UINT32_MAX;

    Shape shape = Shape::sphere;
    /// The radius of a sphere, a capsule or a cylinder.
    float radius = 0.5F;
    /// The height of a cylinder, or of a capsule from tip to tip.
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

    /// The torque that resists rolling, as a share of the contact's force times the body's inner radius. A pair of
    /// colliders has the larger of theirs.
    float rolling_resistance = 0;
    /// Kilograms a cubic metre. If no collider of a body has a density, they are all equally dense.
    float density = 0;

    Status shoal_validate(const World& world, Entity owner) const;
    friend bool operator==(const Collider&, const Collider&) = default;
};
SHOAL_REFLECT(Collider, shape, radius, height, size, layers, mask, friction, restitution, trigger, events, swept,
              rolling_resistance, density);

/// The triangles of a Collider whose shape is `mesh`. They are solid from both sides, and have no inside. A `hull`
/// takes only the vertices, and needs no indices.
struct CollisionMesh {
    static constexpr auto shoal_kind = ComponentKind::shared;
    static constexpr std::size_t max_triangles = std::size_t{1} << 24;

    std::vector<vec3> vertices;
    /// Three indices into `vertices` for each triangle.
    std::vector<std::uint32_t> indices = {};

    Status shoal_validate() const;
    friend bool operator==(const CollisionMesh&, const CollisionMesh&) = default;
};
SHOAL_REFLECT(CollisionMesh, vertices, indices);

/// The surface of a Collider whose shape is `height_field`: a grid of points that are 1 apart in x and z, with the
/// entity's origin in its middle. Each square has two triangles, which meet on its diagonal from low to high x and z.
struct HeightField {
    static constexpr auto shoal_kind = ComponentKind::shared;
    static constexpr std::uint32_t max_side = 4097;

    /// How many points a row has along x.
    std::uint32_t columns = 0;
    /// The y of each point, row after row in the order of z.
    std::vector<float> heights = {};

    Status shoal_validate() const;
    friend bool operator==(const HeightField&, const HeightField&) = default;
};
SHOAL_REFLECT(HeightField, columns, heights);

/// Contacts, joints and events are taken in the order of their entities' keys, and those without one follow by id. Two
/// worlds whose ids differ, such as a client and its server, get the same bits if each entity has its own key, the same
/// in both.
struct SortKey {
    std::uint32_t value = 0;
};
SHOAL_REFLECT(SortKey, value);

}  // namespace shoal
