#include "assets/animation/rig.hpp"

#include <shoal/math/rotation.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

/// Normalises a quaternion. Files round theirs, and a cubic curve leaves the unit sphere between its keys.
quat unit_rotation(std::span<const float> xyzw) {
    const quat turn(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    const float length = glm::length(turn);
    return length > 0 ? turn / length : no_rotation;
}

std::span<float> property_of(Rig::Node& node, KeyframeTrack::Target target) {
    switch (target) {
        case KeyframeTrack::Target::translation: return {&node.translation.x, 3};
        case KeyframeTrack::Target::rotation: return {&node.rotation.x, 4};
        case KeyframeTrack::Target::scale: return {&node.scale.x, 3};
        case KeyframeTrack::Target::weights: break;
    }
    return node.weights;
}

/// Normalises a vector of any length. A scale of 0.0001 leaves a normal too short to square.
vec3 direction_of(vec3 vector) {
    const vec3 size = glm::abs(vector);
    return math::normalize_or(vector / std::max({size.x, size.y, size.z, FLT_MIN}), vec3(0));
}

/// Transforms a normal by the cofactor matrix: the inverse transpose but for its scale, which even a singular matrix
/// has.
vec3 transform_normal(const mat3& matrix, vec3 normal) {
    const mat3 cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                         glm::cross(matrix[0], matrix[1]));
    return direction_of(cofactors * (glm::dot(cofactors[0], matrix[0]) < 0 ? -normal : normal));
}

}  // namespace

void KeyframeTrack::sample(float time, JumpSide side, std::span<float> out) const {
    const std::size_t width = out.size();
    const auto set_of = [&](std::size_t key, std::size_t which = 1) {
        return std::span(values).subspan((interpolation == Interpolation::cubic ? 3 * key + which : key) * width,
                                         width);
    };
    const std::size_t next =
        (side == JumpSide::after ? std::ranges::upper_bound(times, time) : std::ranges::lower_bound(times, time)) -
        times.begin();
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) {
        std::ranges::copy(set_of(next == 0 ? 0 : next - 1), out.begin());
        return;
    }

    const std::span<const float> from = set_of(next - 1);
    const std::span<const float> to = set_of(next);
    const float span = times[next] - times[next - 1];
    const float t = (time - times[next - 1]) / span;
    if (interpolation == Interpolation::cubic) {
        const float rise = t * t * (3 - 2 * t);
        for (std::size_t i = 0; i < width; ++i) {
            const float bend = (1 - t) * set_of(next - 1, 2)[i] - t * set_of(next, 0)[i];
            out[i] = (1 - rise) * from[i] + rise * to[i] + span * t * (1 - t) * bend;
        }
    } else if (target == Target::rotation) {
        const quat turn = math::slerp(unit_rotation(from), unit_rotation(to), t);
        std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, out.begin());
    } else {
        for (std::size_t i = 0; i < width; ++i) out[i] = (1 - t) * from[i] + t * to[i];
    }
}

RigEvaluator::RigEvaluator(const Rig& rig) : rig_(rig), matrices_(rig.nodes.size()), palettes_(rig.skins.size()) {
    set_pose({}, 0, JumpSide::after);
}

void RigEvaluator::set_pose(const Animation& animation, float time, JumpSide side) {
    nodes_ = rig_.nodes;
    for (const KeyframeTrack& track : animation.tracks)
        track.sample(time, side, property_of(nodes_[track.node], track.target));
    for (const std::uint32_t index : rig_.order) {
        const Rig::Node& node = nodes_[index];
        const mat4 local =
            node.matrix
                ? *node.matrix
                : mat4(LocalToWorld::from(node.translation, unit_rotation({&node.rotation.x, 4}), node.scale).value);
        matrices_[index] = node.parent ? matrices_[*node.parent] * local : local;
    }
    for (std::size_t skin = 0; skin < palettes_.size(); ++skin) {
        palettes_[skin].clear();
        for (const Rig::Joint& joint : rig_.skins[skin])
            palettes_[skin].push_back(matrices_[joint.node] * joint.inverse_bind);
    }
}

std::uint64_t RigEvaluator::cost(const Animation& animation) const {
    std::uint64_t work = 8 * animation.tracks.size();
    for (const KeyframeTrack& track : animation.tracks) work += nodes_[track.node].weights.size();
    for (const Rig::Node& node : nodes_) work += 4 + node.weights.size();
    for (const std::vector<mat4>& palette : palettes_) work += 1 + palette.size();
    for (const Rig::Submesh& submesh : rig_.submeshes) {
        const std::span<const float> weights = std::span(nodes_[submesh.node].weights).first(submesh.targets.size());
        const std::size_t in_use = weights.size() - std::ranges::count(weights, 0.0F);
        work += submesh.base.positions.size() * (1 + in_use) + submesh.influences.size() + weights.size();
    }
    return work;
}

void RigEvaluator::skin_vertices(Rig::VertexArrays& out, bool with_normals) const {
    out.positions.clear();
    out.normals.clear();
    for (const Rig::Submesh& submesh : rig_.submeshes) add_submesh(submesh, out, with_normals);
}

void RigEvaluator::add_submesh(const Rig::Submesh& submesh, Rig::VertexArrays& out, bool with_normals) const {
    const std::span<const float> weights = nodes_[submesh.node].weights;
    std::vector<std::size_t> in_use;
    for (std::size_t i = 0; i < submesh.targets.size(); ++i) {
        if (weights[i] != 0) in_use.push_back(i);
    }
    const auto morphed = [&](std::vector<vec3> Rig::VertexArrays::* member, std::size_t vertex) {
        vec3 value = (submesh.base.*member)[vertex];
        for (const std::size_t i : in_use) {
            if (const std::vector<vec3>& offsets = submesh.targets[i].*member; !offsets.empty())
                value += weights[i] * offsets[vertex];
        }
        return value;
    };

    const std::size_t count = submesh.base.positions.size();
    const std::size_t influences = submesh.influences.size() / count;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        // The specification says that the node of a skinned mesh does not move it.
        mat4 matrix = submesh.skin ? mat4(0) : matrices_[submesh.node];
        if (submesh.skin) {
            for (const Rig::Influence& each : std::span(submesh.influences).subspan(vertex * influences, influences))
                matrix += each.weight * palettes_[*submesh.skin][each.joint];
        }
        out.positions.emplace_back(matrix * vec4(morphed(&Rig::VertexArrays::positions, vertex), 1));
        if (!with_normals) continue;
        if (!submesh.base.normals.empty()) {
            out.normals.push_back(transform_normal(matrix, morphed(&Rig::VertexArrays::normals, vertex)));
        } else if (vertex % 3 == 2) {
            const std::span<const vec3> corners = std::span(out.positions).last(3);
            out.normals.insert(out.normals.end(), 3,
                               direction_of(glm::cross(corners[1] - corners[0], corners[2] - corners[0])));
        }
    }
}

}  // namespace shoal::detail
