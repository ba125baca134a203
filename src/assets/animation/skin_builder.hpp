#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <map>
#include <unordered_map>

#include "assets/animation/rig.hpp"

namespace shoal::detail {

/// The part of a rig that makes one model.
struct ModelNodes {
    /// Every node that the model's meshes, skins and animations need, with parents first.
    std::vector<std::uint32_t> hierarchy;
    /// The nodes whose meshes the model has.
    std::vector<std::uint32_t> meshes;
    /// From the space of the top nodes' parent to the model's.
    mat4x3 to_model{1};
    /// Whether the model is the mesh of one node, in that node's own space.
    bool is_bare_mesh = false;
};

/// Gives a model its skeleton, and then its vertices and their skin, one primitive after another. Only the nodes that
/// can move become bones, and the rest are folded into fixed matrices, so a large scene with one moving door has one
/// bone. Bad input is thrown as a Refusal.
class SkinBuilder {
public:
    /// All the arguments must outlive the builder.
    SkinBuilder(Model& model, const Rig& rig, const ModelNodes& nodes, std::span<const Animation> animations,
                Budget& memory);

    /// Whether a primitive of a node is mirrored at rest, so that its triangles must be wound the other way. A skin is
    /// judged by its first joint.
    bool mirrors(std::uint32_t node, bool is_skinned) const;

    /// Adds a primitive of a node to the skin, and sets the positions and normals of its vertices at rest, and their
    /// tangents if `map_vertices` has any.
    void add(std::uint32_t node, Submesh submesh, std::span<Vertex> vertices, std::span<MapVertex> map_vertices);

    /// The bone that a track moves, or for one of morph weights, the first of those.
    std::uint32_t target_of(const KeyframeTrack& track) const;

private:
    /// Where a node is: at a fixed offset from a bone, or from the model.
    struct Placement {
        std::uint32_t bone = Skeleton::no_bone;
        mat4x3 offset{1};
        std::uint32_t first_weight = 0;
    };

    void place(std::uint32_t index, bool is_bone, const ModelNodes& nodes);
    mat4x3 at_rest(std::uint32_t bone, const mat4x3& offset) const;
    std::uint32_t add_joint(std::uint32_t bone, const mat4x3& inverse_bind, std::optional<bool> is_mirrored = {});
    std::uint32_t first_joint_of(std::uint32_t skin);
    std::uint32_t rigid_joint(std::uint32_t node, Submesh& submesh);
    void add_vertices(const Submesh& submesh, std::uint32_t first_joint, std::uint32_t first_weight);

    Skeleton& skeleton_;
    MeshSkin& skin_;
    const Rig& rig_;
    Budget& memory_;
    std::unordered_map<std::uint32_t, Placement> placements_;
    SkeletonPose rest_;
    /// The palette of the rest pose, for the joints so far.
    std::vector<mat4x3> palette_;
    /// A model that cannot move keeps no skin.
    bool can_move_ = false;
    /// The first joint of each of the rig's skins, and the one joint of the rigid parts on each bone.
    std::map<std::uint32_t, std::uint32_t> skin_joints_;
    std::map<std::uint32_t, std::uint32_t> rigid_joints_;
};

}  // namespace shoal::detail
