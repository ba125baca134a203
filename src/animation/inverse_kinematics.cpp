#include "animation/inverse_kinematics.hpp"

#include <shoal/core/detail/per_thread.hpp>
#include <shoal/math/affine.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include "animation/layers.hpp"

namespace shoal::detail {
namespace {

/// `hint` without its part along the unit vector `axis`, at length 1; or any such vector, if there is nothing left.
vec3 across(vec3 axis, vec3 hint) {
    const vec3 left = hint - axis * glm::dot(hint, axis);
    if (glm::dot(left, left) > 1e-10F * glm::dot(hint, hint)) return math::normalize_or(left, vec3(0));
    return math::normalize_or(glm::cross(axis, std::abs(axis.x) < 0.7F ? vec3(1, 0, 0) : vec3(0, 1, 0)), vec3(0, 0, 1));
}

/// A share of the shortest turn from one direction to another, of at most `max_angle`, about a pivot.
mat4x3 swing(vec3 pivot, vec3 from, vec3 to, float share = 1, float max_angle = math::pi) {
    from = math::normalize_or(from, vec3(0));
    to = math::normalize_or(to, from);
    if (from == vec3(0)) return mat4x3(1);
    const vec3 normal = glm::cross(from, to);
    const float angle = std::min(math::atan2(glm::length(normal), glm::dot(from, to)), max_angle) * share;
    const quat turn = math::angle_axis(angle, across(from, normal));
    return BoneTransform{pivot - turn * pivot, turn}.matrix();
}

bool is_finite(vec3 point) { return std::isfinite(glm::dot(point, point)); }

void solve_look_at(const LookAtIk& look, vec3 target, const Skeleton& skeleton, std::uint32_t bone,
                   std::span<mat4x3> bones) {
    const vec3 own_forward = mat3(math::inverse_or_identity(rest_matrix(skeleton, bone))) * look.forward;
    const vec3 origin = bones[bone][3];
    const float max_angle = look.max_angle > 0 ? look.max_angle : 0;
    move_subtree(skeleton, bone,
                 swing(origin, mat3(bones[bone]) * own_forward, target - origin, unit_weight(look.weight), max_angle),
                 bones);
}

void solve_two_bones(const TwoBoneIk& reach, vec3 target, const Skeleton& skeleton, std::uint32_t end,
                     std::span<mat4x3> bones) {
    const std::uint32_t middle = skeleton.bones[end].parent;
    const std::uint32_t upper = middle == Skeleton::no_bone ? middle : skeleton.bones[middle].parent;
    if (upper == Skeleton::no_bone) return;
    const mat4x3 animated = bones[end];
    const vec3 root = bones[upper][3];
    const vec3 bend = bones[middle][3] - root;
    const float first = glm::length(bend);
    const float second = glm::distance(bones[middle][3], animated[3]);
    const float weight = unit_weight(reach.weight);
    const vec3 wanted = glm::mix(animated[3], target, weight) - root;
    const float length = std::clamp(glm::length(wanted), std::abs(first - second), first + second);
    if (!(length > 0)) return;

    // The law of cosines puts the middle joint on a circle round the line to the target, and the pole says where on it.
    const vec3 along = math::normalize_or(wanted, math::normalize_or(animated[3] - root, vec3(0, 1, 0)));
    const mat3 carried(swing(vec3(0), animated[3] - root, along));
    vec3 side = across(along, carried * bend);
    if (reach.pole != vec3(0)) side = across(along, glm::mix(side, across(along, reach.pole), weight));
    const float ahead = (first * first - second * second + length * length) / (2 * length);
    const vec3 knee = along * ahead + side * std::sqrt(std::max(first * first - ahead * ahead, 0.0F));

    move_subtree(skeleton, upper, swing(root, bend, knee), bones);
    const vec3 pivot = bones[middle][3];
    move_subtree(skeleton, middle, swing(pivot, bones[end][3] - pivot, root + along * length - pivot), bones);
    const mat4x3 upright(animated[0], animated[1], animated[2], bones[end][3]);
    move_subtree(skeleton, end, math::compose(upright, math::inverse_or_identity(bones[end])), bones);
}

}  // namespace

void move_subtree(const Skeleton& skeleton, std::uint32_t top, const mat4x3& change, std::span<mat4x3> bones) {
    auto& is_under = per_thread<std::vector<std::uint8_t>>([] {});
    is_under.assign(bones.size(), 0);
    for (std::size_t bone = top; bone < bones.size(); ++bone) {
        const std::uint32_t parent = skeleton.bones[bone].parent;
        if (bone != top && (parent == Skeleton::no_bone || is_under[parent] == 0)) continue;
        is_under[bone] = 1;
        bones[bone] = math::compose(change, bones[bone]);
    }
}

mat4x3 rest_matrix(const Skeleton& skeleton, std::uint32_t bone) {
    return skeleton.chain_matrix(bone, [&](std::uint32_t each) { return skeleton.bones[each].rest; });
}

void solve_ik(const Animator& animator, const Skeleton& skeleton, std::span<mat4x3> bones) {
    const auto solve_each = [&](const auto& constraints, const auto& solve) {
        for (const auto& constraint : constraints) {
            const vec3 target = animator.world_to_model * vec4(constraint.target, 1);
            if (!(constraint.weight > 0) || !is_finite(target)) continue;
            if (const Result<std::uint32_t> bone = skeleton.find_bone(constraint.bone))
                solve(constraint, target, skeleton, *bone, bones);
        }
    };
    solve_each(animator.look_at, solve_look_at);
    solve_each(animator.reach, solve_two_bones);
}

}  // namespace shoal::detail
