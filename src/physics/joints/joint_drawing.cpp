#include "physics/joints/joint_drawing.hpp"

#include <shoal/math/rotation.hpp>

#include "physics/joints/joint_frame.hpp"
#include "physics/joints/joint_parts.hpp"
#include "physics/joints/joint_validation.hpp"
#include "physics/solver/joint_table.hpp"

namespace shoal::detail {
namespace {

constexpr vec4 joint_color{1, 0.4F, 1, 1};
constexpr vec4 limit_color{1, 0.7F, 0.3F, 1};
/// The length of a drawn axis, and the radius of a drawn limit.
constexpr float mark_size = 0.2F;

/// Draws the fan that `spoke` sweeps about `axis`, from one angle to another.
void draw_fan(const DebugDraw& lines, vec3 origin, vec3 axis, vec3 spoke, float from, float to) {
    constexpr int steps = 12;
    vec3 last = origin;
    for (int i = 0; i <= steps; ++i) {
        const vec3 next = origin + math::angle_axis(from + (to - from) * static_cast<float>(i) / steps, axis) * spoke;
        lines.line(last, next, limit_color);
        if (i > 0 && i % 3 == 0) lines.line(origin, next, limit_color);
        last = next;
    }
}

/// Draws the axis and the limits of a started joint, at its second anchor.
void draw_limits(const DebugDraw& lines, const Joint& joint, vec3 origin, quat a, quat b) {
    const JointParts parts = JointParts::of(joint);
    if (joint.kind == JointKind::distance || joint.kind == JointKind::weld) return;
    if (joint.kind == JointKind::ball && !parts.cone && !parts.limits) return;
    const vec3 axis = glm::normalize(joint.axis), across = perpendicular_to(axis);
    const quat neutral = neutral_rotation(joint, b);
    lines.line(origin, origin + a * axis * mark_size, joint_color);
    if (parts.cone) {
        const vec3 rim = neutral * math::angle_axis(joint.cone, across) * axis * mark_size;
        draw_fan(lines, origin, neutral * axis, rim, 0, 2 * math::pi);
    }
    if (!parts.limits) return;
    if (joint.kind == JointKind::slider)
        return lines.line(origin + neutral * axis * joint.low, origin + neutral * axis * joint.high, limit_color);
    const vec2 range =
        joint.kind == JointKind::ball ? vec2(joint.twist_low, joint.twist_high) : vec2(joint.low, joint.high);
    const quat untwisted = a * math::angle_axis(-twist_of(glm::conjugate(neutral) * a, axis), axis);
    draw_fan(lines, origin, a * axis, untwisted * across * (mark_size / 2), range.x, range.y);
    lines.line(origin, origin + a * across * mark_size, joint_color);
}

}  // namespace

void mark_joints(const World& world, const DebugDraw& lines, std::size_t most) {
    std::size_t marks = 0;
    world.query<const Joint>().each([&](const Joint& joint) {
        const auto is_gone = [&](Entity end) { return end && !world.enabled(end); };
        if (joint.broken || is_gone(joint.a) || is_gone(joint.b) || ++marks > most) return;
        const EntityPose a = pose_of_end(world, joint.a), b = pose_of_end(world, joint.b);
        const vec3 from = a.position + a.rotation * joint.anchor_a, to = b.position + b.rotation * joint.anchor_b;
        if (joint.a) lines.line(a.position, from, joint_color);
        if (joint.b) lines.line(b.position, to, joint_color);
        lines.line(from, to, joint_color);
        if (is_valid(joint.memory.rest) && check_numbers(joint)) draw_limits(lines, joint, to, a.rotation, b.rotation);
    });
}

void mark_wheels(const World& world, const DebugDraw& lines, std::size_t most) {
    std::size_t marks = 0;
    world.query<const Vehicle>().each([&](Entity entity, const Vehicle& vehicle) {
        if (++marks > most || !vehicle.shoal_validate(world, entity)) return;
        const EntityPose pose = pose_of_end(world, entity);
        for (const Wheel& wheel : vehicle.wheels) {
            const vec3 center = pose.position + pose.rotation * wheel.center();
            const quat rotation = pose.rotation * wheel.rotation();
            lines.line(pose.position + pose.rotation * wheel.position, center, joint_color);
            draw_fan(lines, center, rotation * vec3(1, 0, 0), rotation * vec3(0, wheel.radius, 0), 0, 2 * math::pi);
        }
    });
}

}  // namespace shoal::detail
