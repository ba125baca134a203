#include <shoal/assets/pose_layout.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/math/affine.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>

namespace shoal {
namespace {

/// The item whose name is exactly `name`, or else the first that is like it.
template <class Item>
const Item* find_named(const std::vector<Item>& items, std::string_view name) {
    auto found = std::ranges::find(items, name, &Item::name);
    if (found == items.end()) {
        const std::string wanted = normalize_name(name);
        found = std::ranges::find(items, wanted, [](const Item& item) { return normalize_name(item.name); });
    }
    return name.empty() || found == items.end() ? nullptr : &*found;
}

}  // namespace

BoneTransform BoneTransform::from(const mat4x3& matrix) {
    const auto length = [&](int axis) { return static_cast<float>(glm::length(glm::dvec3(matrix[axis]))); };
    // An axis that is scaled to nothing has no direction, and takes one from the other two.
    const vec3 x = math::normalize_or(matrix[0], vec3(0));
    const vec3 y = math::normalize_or(matrix[1], vec3(0));
    const vec3 z = math::normalize_or(matrix[2], glm::cross(x, y));
    return {matrix[3],
            math::look_rotation(z, y == vec3(0) ? glm::cross(z, x) : y),
            {math::mirrors(matrix) ? -length(0) : length(0), length(1), length(2)}};
}

mat4x3 BoneTransform::matrix() const { return LocalToWorld::from(translation, rotation, scale).value; }

mat4x3 Skeleton::Bone::to_parent(const BoneTransform& transform) const {
    return offset ? math::compose(*offset, transform.matrix()) : transform.matrix();
}

mat4x3 Skeleton::chain_matrix(std::uint32_t bone, FunctionRef<BoneTransform(std::uint32_t)> transform_of) const {
    mat4x3 matrix(1);
    for (; bone != no_bone; bone = bones[bone].parent)
        matrix = math::compose(bones[bone].to_parent(transform_of(bone)), matrix);
    return matrix;
}

Result<std::uint32_t> Skeleton::find_bone(std::string_view name) const {
    if (const Bone* const bone = find_named(bones, name)) return static_cast<std::uint32_t>(bone - bones.data());
    std::vector<std::string_view> names;
    for (const Bone& bone : bones) names.push_back(bone.name);
    return unknown_name("bone", name, names);
}

Result<Skeleton::Socket> Skeleton::find_socket(std::string_view name) const {
    const Bone* const bone = find_named(bones, name);
    const Socket* const socket = find_named(sockets, name);
    if (socket && (!bone || (socket->name == name && bone->name != name))) return *socket;
    if (bone) return Socket{bone->name, static_cast<std::uint32_t>(bone - bones.data())};
    std::vector<std::string_view> names;
    for (const Bone& each : bones) names.push_back(each.name);
    for (const Socket& each : sockets) names.push_back(each.name);
    return unknown_name("bone", name, names);
}

SkeletonPose Skeleton::rest_pose() const {
    const DefaultFloatMode float_mode;
    const PoseLayout layout(*this);
    const std::vector<float> row = layout.rest_row(*this);
    SkeletonPose pose;
    layout.pose_between(*this, row.data(), row.data(), 0, pose);
    return pose;
}

std::vector<float> PoseLayout::rest_row(const Skeleton& skeleton) const {
    std::vector<float> row(size);
    write_rest(skeleton, row.data());
    return row;
}

void PoseLayout::write_rest(const Skeleton& skeleton, float* row) const {
    for (std::size_t bone = 0; bone < stride; ++bone)
        set(row, bone, bone < skeleton.bones.size() ? skeleton.bones[bone].rest : BoneTransform());
    std::fill(std::ranges::copy(skeleton.morph_weights, row + first_morph()).out, row + size, 0.0F);
}

BoneTransform PoseLayout::between(const float* from, const float* to, float share, std::size_t bone) const {
    const BoneTransform a = get(from, bone);
    const BoneTransform b = get(to, bone);
    const quat turn =
        a.rotation + ((glm::dot(a.rotation, b.rotation) < 0 ? -b.rotation : b.rotation) - a.rotation) * share;
    return {a.translation + (b.translation - a.translation) * share, glm::normalize(turn),
            a.scale + (b.scale - a.scale) * share};
}

void PoseLayout::pose_between(const Skeleton& skeleton, const float* from, const float* to, float share,
                              SkeletonPose& pose) const {
    pose.bones.clear();
    for (const Skeleton::Bone& bone : skeleton.bones) {
        const mat4x3 local = bone.to_parent(between(from, to, share, pose.bones.size()));
        pose.bones.push_back(bone.parent == Skeleton::no_bone ? local : math::compose(pose.bones[bone.parent], local));
    }
    pose.morph_weights.clear();
    for (std::size_t at = first_morph(); at < first_morph() + skeleton.morph_weights.size(); ++at)
        pose.morph_weights.push_back(from[at] + (to[at] - from[at]) * share);
}

}  // namespace shoal
