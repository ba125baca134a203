#include "physics/validation.hpp"

#include <shoal/physics/character.hpp>
#include <shoal/physics/detach.hpp>
#include <shoal/physics/plugin.hpp>
#include <shoal/physics/vehicle.hpp>

#include "physics/joints/joint_validation.hpp"
#include "physics/shapes/shape_cache.hpp"
#include "physics/support/range_check.hpp"

namespace shoal {
namespace detail {
namespace {

/// Checks the components that place and move an entity: its world pose, Velocity and Acceleration.
Status check_transform(const World& world, Entity entity) {
    const EntityPose pose = PoseResolver(world).world_pose(entity);
    RangeCheck check;
    check("its Position", pose.position)("its Scale", abs_of(pose.scale), min_size, max_size);
    if (const auto* velocity = world.try_get<Velocity>(entity)) check("its Velocity", velocity->value);
    if (const auto* acceleration = world.try_get<Acceleration>(entity)) check("its Acceleration", acceleration->value);
    if (is_valid(pose.rotation)) return check.status();
    return Error{concat({"its Rotation must have length 1, not ", glm::length(pose.rotation)})};
}

/// The error of an entity's T, after the name of that component. It is empty if there is none.
template <class T>
std::string error_of(const World& world, Entity entity, std::string_view name) {
    const T* const value = world.try_get<T>(entity);
    const Status status = value ? value->shoal_validate(world, entity) : Status();
    return status ? "" : concat({name, ": ", status.error().message});
}

/// Whether an entity's collider takes its triangles from a CollisionModel.
bool uses_model(const World& world, Entity entity) {
    const auto* const collider = world.try_get<Collider>(entity);
    return collider && (collider->shape == Shape::mesh || collider->shape == Shape::hull) &&
           world.has<CollisionModel>(entity) && !world.has<CollisionMesh>(entity);
}

/// The error of an entity's CollisionMesh, CollisionModel or HeightField. It is empty if there is none.
std::string error_of_geometry(const World& world, Entity entity) {
    if (const Status status = check_collision_model(world, entity); !status)
        return "CollisionModel: " + status.error().message;
    const auto* const mesh = world.try_get<CollisionMesh>(entity);
    const auto* const field = world.try_get<HeightField>(entity);
    if (const Status status = mesh ? mesh->shoal_validate() : Status(); !status)
        return "CollisionMesh: " + status.error().message;
    const Status status = field ? field->shoal_validate() : Status();
    return status ? "" : "HeightField: " + status.error().message;
}

/// Checks that a collider has the geometry that its shape needs, and that a hull can be made of it.
Status check_geometry(const World& world, Entity entity, Shape shape) {
    if (shape == Shape::height_field && !world.has<HeightField>(entity))
        return Error{"a height_field shape needs a HeightField"};
    if (shape != Shape::mesh && shape != Shape::hull) return {};
    // A model is no part of the state, so a world can be saved and loaded whatever has become of it.
    if (uses_model(world, entity)) return {};
    const auto* const mesh = world.try_get<CollisionMesh>(entity);
    if (!mesh) {
        return Error{
            concat({"a ", shape == Shape::mesh ? "mesh" : "hull", " shape needs a CollisionMesh or a CollisionModel"})};
    }
    if (shape == Shape::mesh && mesh->indices.empty())
        return Error{"a mesh shape needs the indices of at least one triangle in its CollisionMesh"};
    if (shape == Shape::mesh || world.cache<ShapeCache>().find(entity, shape, StepContext(world))) return {};
    const Result<std::shared_ptr<Hull>> hull = Hull::of(mesh->vertices);
    return hull ? Status() : hull.error();
}

/// Whether a body has a collider that gives it mass.
bool has_density(const World& world, Entity body) {
    for (std::vector<Entity> waiting{body}; !waiting.empty();) {
        const Entity entity = waiting.back();
        waiting.pop_back();
        const auto* const collider = world.try_get<Collider>(entity);
        const bool counts =
            collider && (entity == body || (collider->layers != 0 && world.enabled(entity) == world.enabled(body)));
        if (counts && is_convex(collider->shape) && !collider->trigger && collider->density > 0) return true;
        world.each_child(entity, [&](Entity child) { waiting.push_back(child); });
    }
    return false;
}

/// Why an entity's collider, body or joint is left out, short of a wrong CollisionMesh or HeightField. It is empty if
/// none is.
std::string cause_of_refusal(const World& world, Entity entity) {
    std::string cause = error_of<Collider>(world, entity, "Collider");
    if (cause.empty()) cause = error_of<Body>(world, entity, "Body");
    if (cause.empty()) cause = error_of<Joint>(world, entity, "Joint");
    if (cause.empty()) cause = error_of<Vehicle>(world, entity, "Vehicle");
    if (cause.empty()) cause = error_of<CharacterController>(world, entity, "CharacterController");
    return cause;
}

std::string cause_of_doubt(const World& world, Entity entity) {
    const auto* const collider = world.try_get<Collider>(entity);
    const auto* const joint = world.try_get<Joint>(entity);
    const char* doubt = nullptr;
    if (collider) doubt = doubt_about(*collider, PoseResolver(world).world_frame(entity), world, entity);
    if (!doubt && joint) doubt = doubt_about(*joint);
    return doubt ? doubt : "";
}

/// The collider, body or joint of the lowest index for which `cause` is not empty, or a default handle.
Entity first_with(const World& world, std::string (*cause)(const World&, Entity)) {
    Entity first;
    world.query<AnyOf<Collider, Body, Joint, Vehicle, CharacterController>>().each([&](Entity entity) {
        if ((!first || entity.index < first.index) && !cause(world, entity).empty()) first = entity;
    });
    return first;
}

}  // namespace

Status check_sizes(const Collider& collider) {
    if (collider.shape > Shape::terrain)
        return Error{"shape must be sphere, capsule, box, cylinder, hull, plane, mesh, height_field or terrain"};
    RangeCheck check;
    if (collider.shape <= Shape::capsule || collider.shape == Shape::cylinder)
        check("radius", collider.radius, min_size, max_size);
    if (collider.shape == Shape::capsule) check("height", collider.height, 2 * collider.radius, 2 * max_size);
    if (collider.shape == Shape::cylinder) check("height", collider.height, min_size, max_size);
    if (collider.shape == Shape::box) check("size", collider.size, min_size, max_size);
    check("friction", collider.friction, 0, 100)("restitution", collider.restitution, 0, 1);
    return check("rolling_resistance", collider.rolling_resistance, 0, 100)("density", collider.density, 0).status();
}

Status check_vertices(std::span<const vec3> vertices) {
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const Status status = RangeCheck()("", vertices[i], -max_size, max_size).status();
        if (!status) return Error{concat({"vertices[", i, "]", status.error().message})};
    }
    return {};
}

std::optional<WorldShape> place_convex(const Collider& shape, vec3 position, quat rotation, bool planar) {
    SHOAL_REQUIRE(is_convex(shape.shape) && shape.shape != Shape::hull,
                  "the shape must be a sphere, a capsule, a box, a cylinder or a ConvexHull");
    if (!check_sizes(shape) || !is_valid(EntityPose{position, rotation})) return std::nullopt;
    return WorldShape::of(shape, {position, normalized_rotation(rotation)}, nullptr, planar);
}

std::optional<WorldShape> place_convex(const ConvexHull& shape, vec3 position, quat rotation, bool planar) {
    if (!within_limit(position) || !is_valid(rotation)) return std::nullopt;
    return WorldShape::of({Shape::hull}, {position, normalized_rotation(rotation)}, &shape.prepared(), planar);
}

Status check_numbers(const Body& body) {
    RangeCheck check;
    if (body.mass != 0) check("mass", body.mass, 1 / physics_limit);
    if (body.inertia != vec3(0)) check("inertia", body.inertia, 1 / physics_limit);
    check("gravity", body.gravity, -1000, 1000)("damping", body.damping, 0)("spin_damping", body.spin_damping, 0);
    check("spin", body.spin)("force", body.force)("torque", body.torque);
    check("impulse", body.impulse)("angular_impulse", body.angular_impulse);
    check("memory", body.memory.center)("memory", body.memory.mass, 0);
    return check("memory", body.memory.moved)("memory", body.memory.turned)("memory", body.memory.rested, 0).status();
}

const char* doubt_about(const Collider& collider, const WorldFrame& frame, const World& world, Entity entity) {
    if (collider.shape != Shape::mesh && collider.shape != Shape::hull && world.has<CollisionMesh>(entity))
        return "Collider: its shape is not mesh or hull, so its CollisionMesh is ignored";
    if (world.has<CollisionModel>(entity) && !uses_model(world, entity))
        return "Collider: it has a CollisionMesh, or its shape is not mesh or hull, so its CollisionModel is ignored";
    if (collider.shape != Shape::height_field && world.has<HeightField>(entity))
        return "Collider: its shape is not height_field, so its HeightField is ignored";
    if (frame.has_unusable_matrix) return "Collider: the LocalToWorld that places it is flat or not finite";
    if (frame.sheared_axes && collider.shape != Shape::plane) {
        return "Collider: it is drawn with shear, which a collider cannot have. Scale its ancestors alike on all axes, "
               "or "
               "turn it only by right angles";
    }
    return frame.drawn_elsewhere
               ? "Collider: it follows an ancestor that has no LocalToWorld, and so is drawn elsewhere"
               : nullptr;
}

std::string describe_fault(const World& world, Entity entity, Fault fault) {
    std::string cause = fault == Fault::left_out ? cause_of_refusal(world, entity) : cause_of_doubt(world, entity);
    if (cause.empty()) cause = error_of_geometry(world, entity);
    return cause.empty() ? "" : concat({"entity ", entity.index, ":", entity.generation, ": ", cause});
}

}  // namespace detail

Status Collider::shoal_validate(const World& world, Entity owner) const {
    if (Status sizes = detail::check_sizes(*this); !sizes) return sizes;
    if (Status geometry = detail::check_geometry(world, owner, shape); !geometry) return geometry;
    return detail::check_transform(world, owner);
}

Status check_collision_model(const World& world, Entity entity) {
    if (!detail::uses_model(world, entity)) return {};
    auto& shapes = world.cache<detail::ShapeCache>();
    const Result<std::shared_ptr<const CollisionMesh>> mesh = shapes.mesh_of(entity);
    if (!mesh) return mesh.error();
    if (world.get<Collider>(entity).shape == Shape::mesh ||
        shapes.find(entity, Shape::hull, detail::StepContext(world)))
        return {};
    return Error{detail::concat({"the model '", world.get<CollisionModel>(entity).name,
                                 "' has no hull: ", detail::Hull::of((*mesh)->vertices).error().message})};
}

Status CollisionMesh::shoal_validate() const {
    using detail::concat;
    if (indices.size() % 3 != 0 || indices.size() > 3 * max_triangles) {
        return Error{concat({"indices must have three numbers for each of up to ", max_triangles, " triangles, not ",
                             indices.size(), " numbers"})};
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] < vertices.size()) continue;
        return Error{concat({"indices[", i, "] is ", indices[i], ", but there are ", vertices.size(), " vertices"})};
    }
    return detail::check_vertices(vertices);
}

Status HeightField::shoal_validate() const {
    using detail::concat;
    const std::size_t rows = columns == 0 ? 0 : heights.size() / columns;
    if (columns < 2 || columns > max_side)
        return Error{concat({"columns must be from 2 to ", max_side, ", not ", columns})};
    if (rows < 2 || rows > max_side || rows * columns != heights.size()) {
        return Error{concat({"heights must have 2 to ", max_side, " whole rows of ", columns, " numbers, not ",
                             heights.size(), " numbers"})};
    }
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const Status status = detail::RangeCheck()("", heights[i], -detail::max_size, detail::max_size).status();
        if (!status) return Error{concat({"heights[", i, "]", status.error().message})};
    }
    return {};
}

Status Body::shoal_validate(const World& world, Entity owner) const {
    if (Status numbers = detail::check_numbers(*this); !numbers) return numbers;
    if (world.has<Parent>(owner) && !world.has<DetachFromParent>(owner))
        return Error{"a body cannot have a parent: tie the two with a Joint"};
    const auto* collider = world.try_get<Collider>(owner);
    if (collider && !detail::may_have(*this, collider->shape)) {
        if (collider->shape == Shape::terrain) return Error{"the terrain cannot move: remove its Body"};
        return Error{
            "a plane, a mesh or a height field cannot be dynamic: use a hull, make it kinematic, or remove its Body"};
    }
    if (mass == 0 && !kinematic && !detail::has_density(world, owner))
        return Error{"mass is 0, so one of its solid colliders must have a density"};
    return detail::check_transform(world, owner);
}

Status PhysicsSettings::shoal_validate() const {
    detail::RangeCheck check;
    check("gravity", gravity, -detail::max_size, detail::max_size);
    return check("substeps", static_cast<float>(substeps), 1, max_substeps).status();
}

Status check_physics(const World& world) {
    Entity culprit = detail::first_with(world, detail::cause_of_refusal);
    world.query<const CollisionMesh>().each_chunk([&](Chunk chunk, const CollisionMesh& mesh) {
        if (!culprit && !mesh.shoal_validate()) culprit = chunk.entities.front();
    });
    world.query<With<CollisionModel>>().each_chunk([&](Chunk chunk) {
        if (!culprit && !check_collision_model(world, chunk.entities.front())) culprit = chunk.entities.front();
    });
    world.query<const HeightField>().each_chunk([&](Chunk chunk, const HeightField& field) {
        if (!culprit && !field.shoal_validate()) culprit = chunk.entities.front();
    });
    if (culprit) return Error{detail::describe_fault(world, culprit, detail::Fault::left_out)};
    culprit = detail::first_with(world, detail::cause_of_doubt);
    if (culprit) return Error{detail::describe_fault(world, culprit, detail::Fault::doubtful)};
    return {};
}

}  // namespace shoal
