#include "physics/validation.hpp"

#include <shoal/physics/plugin.hpp>

#include "physics/joints/joint_validation.hpp"
#include "physics/shapes/entity_pose.hpp"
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

/// Why an entity's collider, body or joint is left out, short of a wrong CollisionMesh. It is empty if none is.
std::string cause_of_refusal(const World& world, Entity entity) {
    std::string cause = error_of<Collider>(world, entity, "Collider");
    if (cause.empty()) cause = error_of<Body>(world, entity, "Body");
    if (cause.empty()) cause = error_of<Joint>(world, entity, "Joint");
    return cause;
}

std::string cause_of_doubt(const World& world, Entity entity) {
    const auto* const collider = world.try_get<Collider>(entity);
    const auto* const joint = world.try_get<Joint>(entity);
    const char* doubt = nullptr;
    if (collider)
        doubt = doubt_about(*collider, PoseResolver(world).world_frame(entity), world.has<CollisionMesh>(entity));
    if (!doubt && joint) doubt = doubt_about(*joint);
    return doubt ? doubt : "";
}

/// The collider, body or joint of the lowest index for which `cause` is not empty, or a default handle.
Entity first_with(const World& world, std::string (*cause)(const World&, Entity)) {
    Entity first;
    world.query<AnyOf<Collider, Body, Joint>>().each([&](Entity entity) {
        if ((!first || entity.index < first.index) && !cause(world, entity).empty()) first = entity;
    });
    return first;
}

}  // namespace

Status check_sizes(const Collider& collider) {
    if (collider.shape > Shape::mesh) return Error{"shape must be sphere, capsule, box, plane or mesh"};
    RangeCheck check;
    if (collider.shape <= Shape::capsule) check("radius", collider.radius, min_size, max_size);
    if (collider.shape == Shape::capsule) check("height", collider.height, 2 * collider.radius, 2 * max_size);
    if (collider.shape == Shape::box) check("size", collider.size, min_size, max_size);
    return check("friction", collider.friction, 0, 100)("restitution", collider.restitution, 0, 1).status();
}

Status check_numbers(const Body& body) {
    RangeCheck check;
    check("mass", body.mass, 1 / physics_limit);
    if (body.inertia != vec3(0)) check("inertia", body.inertia, 1 / physics_limit);
    check("gravity", body.gravity, -1000, 1000)("damping", body.damping, 0)("spin_damping", body.spin_damping, 0);
    check("spin", body.spin)("force", body.force)("torque", body.torque);
    check("impulse", body.impulse)("angular_impulse", body.angular_impulse);
    return check("memory", body.memory.moved)("memory", body.memory.turned)("memory", body.memory.rested, 0).status();
}

const char* doubt_about(const Collider& collider, const WorldFrame& frame, bool has_mesh) {
    if (has_mesh && collider.shape != Shape::mesh)
        return "Collider: its shape is not mesh, so its CollisionMesh is ignored";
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
    if (const auto* mesh = world.try_get<CollisionMesh>(entity); mesh && cause.empty()) {
        if (const Status status = mesh->shoal_validate(); !status) cause = "CollisionMesh: " + status.error().message;
    }
    return cause.empty() ? "" : concat({"entity ", entity.index, ":", entity.generation, ": ", cause});
}

}  // namespace detail

Status Collider::shoal_validate(const World& world, Entity owner) const {
    if (Status sizes = detail::check_sizes(*this); !sizes) return sizes;
    if (shape == Shape::mesh && !world.has<CollisionMesh>(owner)) return Error{"a mesh shape needs a CollisionMesh"};
    return detail::check_transform(world, owner);
}

Status CollisionMesh::shoal_validate() const {
    using detail::concat;
    if (indices.empty() || indices.size() % 3 != 0 || indices.size() > 3 * max_triangles) {
        return Error{concat({"indices must have three numbers for each of 1 to ", max_triangles, " triangles, not ",
                             indices.size(), " numbers"})};
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] < vertices.size()) continue;
        return Error{concat({"indices[", i, "] is ", indices[i], ", but there are ", vertices.size(), " vertices"})};
    }
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const Status status = detail::RangeCheck()("", vertices[i], -detail::max_size, detail::max_size).status();
        if (!status) return Error{concat({"vertices[", i, "]", status.error().message})};
    }
    return {};
}

Status Body::shoal_validate(const World& world, Entity owner) const {
    if (Status numbers = detail::check_numbers(*this); !numbers) return numbers;
    if (world.has<Parent>(owner)) return Error{"a body cannot have a parent: tie the two with a Joint"};
    const auto* collider = world.try_get<Collider>(owner);
    if (!kinematic && collider && collider->shape >= Shape::plane) {
        return Error{"a plane or a mesh cannot be dynamic: make it kinematic, or remove its Body"};
    }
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
    if (culprit) return Error{detail::describe_fault(world, culprit, detail::Fault::left_out)};
    culprit = detail::first_with(world, detail::cause_of_doubt);
    if (culprit) return Error{detail::describe_fault(world, culprit, detail::Fault::doubtful)};
    return {};
}

}  // namespace shoal
