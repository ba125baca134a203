#include "assets/animation/pose_error.hpp"

#include <shoal/math/affine.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr float max_coordinate = 1e15F;
/// Half the side of a bone's probe, as a share of the model's size.
constexpr float probe_reach = 0.02F;

/// The length of the longest vector that a matrix makes of any point in a box.
float longest_image(const mat4x3& matrix, const Bounds& box) {
    const vec3 middle = matrix * vec4(box.center(), 1);
    const vec3 half = box.sides() / 2.0F;
    float most = 0;
    for (const float x : {-half.x, half.x}) {
        for (const float y : {-half.y, half.y}) {
            for (const float z : {-half.z, half.z}) {
                const vec3 corner = middle + matrix[0] * x + matrix[1] * y + matrix[2] * z;
                most = std::max(most, glm::dot(corner, corner));
            }
        }
    }
    return std::sqrt(most);
}

/// A bound on how much a matrix stretches any vector (its spectral norm), which is exact for a rotation and a scale.
float most_stretch(const mat4x3& matrix) {
    const mat3 gram = glm::transpose(mat3(matrix)) * mat3(matrix);
    const vec3 sums = glm::abs(gram[0]) + glm::abs(gram[1]) + glm::abs(gram[2]);
    return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

}  // namespace

void require_near(vec3 point) {
    if (glm::all(glm::lessThanEqual(glm::abs(point), vec3(max_coordinate)))) return;
    refuse({"a vertex comes to lie more than ", max_coordinate, " from the origin"});
}

PoseErrorBound::PoseErrorBound(const Model& model, Budget& work)
    : skin_(model.skin),
      work_(work),
      boxes_(skin_.joints.size()),
      target_reaches_(model.skeleton.morph_weights.size()) {
    const MeshSkin::Influence* influence = skin_.influences.data();
    for (const MeshSkin::Vertex& vertex : skin_.vertices) {
        for (const auto* const end = influence + vertex.influence_count; influence != end; ++influence) {
            boxes_[influence->joint].bounds.include(vertex.position);
            boxes_[influence->joint].is_morphed |= vertex.morph_count > 0;
        }
    }
    for (const MeshSkin::MorphDelta& delta : skin_.morph_deltas) {
        require_near(delta.position);
        target_reaches_[delta.target] = std::max(target_reaches_[delta.target], glm::length(delta.position));
    }
    const float reach = probe_reach * model.mesh.bounds().size();
    for (const mat4x3& rest : model.skeleton.rest_pose().bones) {
        probe_binds_.push_back(math::inverse_or_identity(rest));
        boxes_.push_back({Bounds::around(rest[3], vec3(reach))});
    }
}

void PoseErrorBound::pose(const SkeletonPose& bones, PosedSkin& out) const {
    out.matrices.resize(boxes_.size());
    skin_.make_palette(bones, out.matrices);
    for (std::size_t bone = 0; bone < probe_binds_.size(); ++bone) {
        require_near(bones.bones[bone][3]);
        out.matrices[skin_.joints.size() + bone] = math::compose(bones.bones[bone], probe_binds_[bone]);
    }
    out.morph_weights = bones.morph_weights;
}

float PoseErrorBound::morph_reach(const auto& weight_of) const {
    float sum = 0;
    for (std::size_t target = 0; target < target_reaches_.size(); ++target)
        sum += std::abs(weight_of(target)) * target_reaches_[target];
    return sum;
}

std::vector<Bounds> PoseErrorBound::morphed_boxes(std::span<const float> morph_weights) const {
    std::vector<Bounds> boxes(skin_.joints.size());
    const MeshSkin::Influence* influence = skin_.influences.data();
    const MeshSkin::MorphDelta* delta = skin_.morph_deltas.data();
    for (const MeshSkin::Vertex& vertex : skin_.vertices) {
        vec3 position = vertex.position;
        for (const auto* const end = delta + vertex.morph_count; delta != end; ++delta)
            position += morph_weights[delta->target] * delta->position;
        for (const auto* const end = influence + vertex.influence_count; influence != end; ++influence)
            boxes[influence->joint].include(position);
    }
    return boxes;
}

Bounds PoseErrorBound::bounds(const PosedSkin& posed) {
    // The reach of the morph targets would give a box several times too large, so their vertices are visited after all.
    if (boxes_by_weights_.first != posed.morph_weights || boxes_by_weights_.second.empty()) {
        work_.spend(skin_.influences.size() + skin_.morph_deltas.size());
        boxes_by_weights_ = {posed.morph_weights, morphed_boxes(posed.morph_weights)};
    }
    Bounds all;
    for (std::size_t joint = 0; joint < skin_.joints.size(); ++joint) {
        if (boxes_[joint].is_empty()) continue;
        const Bounds& box = boxes_by_weights_.second[joint];
        const mat4x3& matrix = posed.matrices[joint];
        const vec3 half = box.sides() / 2.0F;
        const Bounds moved =
            Bounds::around(matrix * vec4(box.center(), 1),
                           glm::abs(matrix[0]) * half.x + glm::abs(matrix[1]) * half.y + glm::abs(matrix[2]) * half.z);
        require_near(moved.low);
        require_near(moved.high);
        all = all.merged(moved);
    }
    return all;
}

float PoseErrorBound::distance(const PosedSkin& exact, const PosedSkin& other) const {
    const float reach = morph_reach([&](std::size_t i) { return exact.morph_weights[i]; });
    const float missed = morph_reach([&](std::size_t i) { return exact.morph_weights[i] - other.morph_weights[i]; });
    float most = 0;
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        if (boxes_[i].is_empty()) continue;
        const mat4x3 off = exact.matrices[i] - other.matrices[i];
        const float by_morphs =
            boxes_[i].is_morphed ? most_stretch(off) * reach + most_stretch(other.matrices[i]) * missed : 0;
        most = std::max(most, longest_image(off, boxes_[i].bounds) + by_morphs);
    }
    return most;
}

float PoseErrorBound::distance_to_blend(const PosedSkin& exact, const PosedSkin& from, const PosedSkin& to,
                                        float share) const {
    PosedSkin blend = exact;  // Only the skin is drawn from such a blend, so the probes stay exact.
    for (std::size_t i = 0; i < blend.morph_weights.size(); ++i)
        blend.morph_weights[i] = glm::mix(from.morph_weights[i], to.morph_weights[i], share);
    // Where a matrix and a weight both change, blending the vertices differs from blending those two by their product.
    const float change = morph_reach([&](std::size_t i) { return to.morph_weights[i] - from.morph_weights[i]; });
    float product = 0;
    for (std::size_t i = 0; i < skin_.joints.size(); ++i) {
        const mat4x3 step = to.matrices[i] - from.matrices[i];
        blend.matrices[i] = from.matrices[i] + step * share;
        if (boxes_[i].is_morphed) product = std::max(product, most_stretch(step) * change);
    }
    return distance(exact, blend) + share * (1 - share) * product;
}

bool PoseErrorBound::changes_winding(const PosedSkin& posed) const {
    for (std::size_t i = 0; i < skin_.joints.size(); ++i) {
        const double volume = glm::determinant(glm::dmat3(posed.matrices[i]));
        if (!boxes_[i].is_empty() && (skin_.joints[i].is_mirrored ? volume > 0 : volume < 0)) return true;
    }
    return false;
}

}  // namespace shoal::detail
