#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/container/detail/refusal.hpp>

namespace shoal::detail {

/// Throws a Refusal for a point that is so far out that sums and squares of such would overflow a float.
void require_near(vec3 point);

/// All that places a model's vertices at one moment.
struct PosedSkin {
    /// The skin's palette, followed by a matrix for each bone's probe.
    std::vector<mat4x3> matrices;
    std::vector<float> morph_weights;
};

/// Bounds where a model's vertices are, and how far apart two poses put them, at a cost that grows with the joints and
/// not with the vertices. A skinned vertex is a weighted mean of where its joints would put it, so it is no further off
/// than the worst corner of the boxes round each joint's vertices. Each bone also has a *probe*, a small box of its
/// own, so that one without vertices is held to the tolerance too.
class PoseErrorBound {
public:
    /// The model must outlive this, and have its skin and its mesh at rest.
    PoseErrorBound(const Model& model, Budget& work);

    void pose(const SkeletonPose& bones, PosedSkin& out) const;

    /// A box round every vertex. It throws a Refusal if that is too far out.
    Bounds bounds(const PosedSkin& posed);
    /// The furthest that a vertex or a probe can be from its place in the other pose.
    float distance(const PosedSkin& exact, const PosedSkin& other) const;
    /// The same for a linear blend of two poses, whether of their matrices and weights or of their vertices.
    float distance_to_blend(const PosedSkin& exact, const PosedSkin& from, const PosedSkin& to, float share) const;
    /// Whether the pose mirrors any joint otherwise than its triangles are wound for.
    bool changes_winding(const PosedSkin& posed) const;

private:
    /// The vertices of a joint, or a probe.
    struct Box {
        Bounds bounds;
        bool is_morphed = false;

        bool is_empty() const { return bounds.low.x > bounds.high.x; }
    };

    /// How far the morph targets can move a vertex, if each has the weight that `weight_of(target)` returns.
    float morph_reach(const auto& weight_of) const;

    /// The box round each joint's vertices, with the morph targets applied.
    std::vector<Bounds> morphed_boxes(std::span<const float> morph_weights) const;

    const MeshSkin& skin_;
    Budget& work_;
    /// The last morph weights that `bounds` has met, and their `morphed_boxes`.
    std::pair<std::vector<float>, std::vector<Bounds>> boxes_by_weights_;
    std::vector<Box> boxes_;
    /// For each bone, the inverse of its matrix at rest.
    std::vector<mat4x3> probe_binds_;
    /// For each morph target, its longest delta.
    std::vector<float> target_reaches_;
};

}  // namespace shoal::detail
