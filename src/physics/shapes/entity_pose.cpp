#include "physics/shapes/entity_pose.hpp"

#include <shoal/physics/body.hpp>

#include "physics/support/geometry.hpp"
#include "physics/support/value_or_default.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// Two axes whose angle has a larger cosine count as sheared.
constexpr float max_skew = 1e-3F;

mat3 axes_of(const EntityPose& pose) {
    return mat3(LocalToWorld::from(pose.position, pose.rotation, pose.scale).value);
}

/// Decomposes a matrix into a rotation and a scale. The rotation keeps the plane of x and z, so a plane is exact even
/// under shear, and a mirror goes into the scale of y.
WorldFrame decompose(vec3 position, const mat3& axes) {
    vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (!(min_component(scale) > 0)) return {{position, no_rotation, scale}};
    const mat3 unit(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
    const vec3 up = glm::normalize(glm::cross(unit[2], unit[0]));
    if (glm::dot(up, unit[1]) < 0) scale.y = -scale.y;
    WorldFrame frame{{position, glm::quat_cast(mat3(unit[0], up, glm::cross(unit[0], up))), scale}};
    const vec3 skew(glm::dot(unit[0], unit[1]), glm::dot(unit[1], unit[2]), glm::dot(unit[2], unit[0]));
    if (max_component(abs_of(skew)) > max_skew) frame.sheared_axes = axes;
    return frame;
}

WorldFrame compose(const WorldFrame& parent, const EntityPose& local) {
    const EntityPose& above = parent.pose;
    const bool scale_commutes =
        (above.scale.x == above.scale.y && above.scale.y == above.scale.z) || local.rotation == no_rotation;
    const EntityPose by_parts{above.position + above.rotation * (above.scale * local.position),
                              above.rotation * local.rotation, above.scale * local.scale};
    if (scale_commutes && !parent.sheared_axes) return {by_parts};
    const mat3 axes = parent.sheared_axes.value_or(axes_of(above));
    WorldFrame frame = decompose(above.position + axes * local.position, axes * axes_of(local));
    if (!is_valid(frame.pose)) frame = {by_parts, axes * axes_of(local)};
    return frame;
}

/// The frame of a root that only its LocalToWorld places. Of a matrix that is flat, it keeps just the origin.
WorldFrame frame_of_matrix(const mat4x3& matrix) {
    const WorldFrame frame = decompose(matrix[3], mat3(matrix));
    if (is_valid(frame.pose)) return frame;
    return {.pose = {within_limit(matrix[3]) ? matrix[3] : vec3(0)}, .has_unusable_matrix = true};
}

}  // namespace

WorldFrame WorldFrame::of(Entity entity, const LocalFrame& local, const WorldFrame* parent) {
    WorldFrame frame = parent                                       ? compose(*parent, local.pose)
                       : (local.flags & LocalFrame::by_matrix) != 0 ? frame_of_matrix(local.matrix)
                                                                    : WorldFrame{local.pose};
    if (parent) frame.has_unusable_matrix = parent->has_unusable_matrix;
    frame.body = (local.flags & LocalFrame::has_body) != 0 ? entity : parent ? parent->body : Entity();
    if ((local.flags & LocalFrame::has_matrix) != 0) {
        frame.drawn_elsewhere = frame.misplaces_children = parent && parent->misplaces_children;
    } else {
        const EntityPose& pose = frame.pose;
        frame.misplaces_children = pose.position != vec3(0) || pose.rotation != no_rotation || pose.scale != vec3(1);
    }
    return frame;
}

PoseResolver::PoseResolver(const World& world) : world_(world) {}

LocalFrame PoseResolver::local_frame(Entity entity) const {
    const auto* const position = world_.try_get<Position>(entity);
    const auto* const rotation = world_.try_get<Rotation>(entity);
    const auto* const scale = world_.try_get<Scale>(entity);
    LocalFrame local{
        value_or_default(world_.try_get<Parent>(entity)).entity,
        {value_or_default(position).value, value_or_default(rotation).value, value_or_default(scale).value}};
    if (world_.has<Body>(entity)) local.flags |= LocalFrame::has_body;
    if (!world_.has<LocalToWorld>(entity)) return local;
    local.flags |= LocalFrame::has_matrix;
    if (position || rotation || scale || local.parent) return local;
    local.flags |= LocalFrame::by_matrix;
    local.matrix = world_.get<LocalToWorld>(entity).value;
    return local;
}

WorldFrame PoseResolver::frame_of(Entity entity, bool in_root) const {
    // The descendants of the root that lead to the entity. A hierarchy of usual depth stays off the heap.
    Buffer<Entity, 16> path;
    for (const Parent* link = nullptr; (link = world_.try_get<Parent>(entity)) != nullptr; entity = link->entity)
        path.push_back(entity);
    WorldFrame frame = WorldFrame::of(entity, local_frame(entity), nullptr);
    if (in_root) frame = {{.scale = frame.pose.scale}};
    for (std::size_t i = path.size(); i-- > 0;) frame = WorldFrame::of(path[i], local_frame(path[i]), &frame);
    return frame;
}

}  // namespace shoal::detail
