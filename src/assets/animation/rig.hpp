#pragma once

#include <shoal/math/vector.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace shoal::detail {

/// At a time when an animation jumps (a step key), whether the pose before or after the jump is meant.
enum class JumpSide : std::uint8_t { before, after };

/// The keyframes of one property of one node: an animation channel of glTF, with its sampler.
struct KeyframeTrack {
    enum class Target : std::uint8_t { translation, rotation, scale, weights };
    enum class Interpolation : std::uint8_t { step, linear, cubic };

    std::uint32_t node = 0;
    Target target = Target::translation;
    Interpolation interpolation = Interpolation::linear;
    /// The time of each keyframe, in seconds. The times never fall.
    std::vector<float> times;
    /// The values of each keyframe. A cubic keyframe has three sets: the in-tangent, the value, and the out-tangent.
    std::vector<float> values;

    /// Interpolates the property at a time. `out` has the size of one value: 3 floats for a translation.
    void sample(float time, JumpSide side, std::span<float> out) const;
};

/// A named set of tracks that play together. Baking turns it into a Clip.
struct Animation {
    std::string name;
    std::vector<KeyframeTrack> tracks;
};

/// All that moves the vertices of a model: its node hierarchy (the skeleton), its skins and its morph targets.
struct Rig {
    struct Node {
        std::optional<std::uint32_t> parent;
        /// The node's local transform, if the file gives it as a matrix and not as translation, rotation and scale.
        std::optional<mat4> matrix;
        vec3 translation{0};
        /// The rotation as a quaternion in glTF's order: x, y, z, w.
        vec4 rotation{0, 0, 0, 1};
        vec3 scale{1};
        /// The weight of each morph target (blend shape) of the node's mesh.
        std::vector<float> weights;
    };

    struct Joint {
        std::uint32_t node;
        mat4 inverse_bind;
    };

    /// The skinning weight of one joint on one vertex.
    struct Influence {
        std::uint32_t joint;
        float weight;
    };

    /// Positions and normals for a run of vertices. Either array may be empty.
    struct VertexArrays {
        std::vector<vec3> positions;
        std::vector<vec3> normals;
    };

    /// A run of the model's vertices: one glTF primitive on one node.
    struct Submesh {
        std::uint32_t node = 0;
        /// The vertices before morphing and skinning. With no normals, each three vertices are a flat triangle.
        VertexArrays base;
        /// The offsets that each morph target adds to `base`.
        std::vector<VertexArrays> targets;
        std::optional<std::uint32_t> skin;
        /// The skinning weights: the same number for each vertex, adding up to 1.
        std::vector<Influence> influences;
    };

    std::vector<Node> nodes;
    /// The indices of all the nodes, with parents before their children.
    std::vector<std::uint32_t> order;
    std::vector<std::vector<Joint>> skins;
    std::vector<Submesh> submeshes;
};

/// Poses a rig on the CPU, by morph targets and linear blend skinning, for baking.
class RigEvaluator {
public:
    /// Starts in the rest pose. The rig must outlive the evaluator.
    explicit RigEvaluator(const Rig& rig);

    /// Samples an animation at a time, and updates the matrices of all nodes and joints.
    void set_pose(const Animation& animation, float time, JumpSide side);

    /// Whether a node or a skin mirrors, which reverses the winding of triangles. A skin is judged by its first joint.
    bool node_mirrors(std::uint32_t node) const { return glm::determinant(mat3(matrices_[node])) < 0; }
    bool skin_mirrors(std::uint32_t skin) const {
        return !palettes_[skin].empty() && glm::determinant(mat3(palettes_[skin].front())) < 0;
    }

    /// A measure of the work in the last `set_pose`, and in a `skin_vertices` after it.
    std::uint64_t cost(const Animation& animation) const;

    /// Computes every vertex in the present pose. Normals are left empty unless they are wanted. A normal is zero where
    /// the surface has shrunk to nothing.
    void skin_vertices(Rig::VertexArrays& out, bool with_normals) const;

private:
    void add_submesh(const Rig::Submesh& submesh, Rig::VertexArrays& out, bool with_normals) const;

    const Rig& rig_;
    std::vector<Rig::Node> nodes_;
    /// The model-space matrix of each node.
    std::vector<mat4> matrices_;
    /// The matrix palette of each skin: one matrix for each joint.
    std::vector<std::vector<mat4>> palettes_;
};

}  // namespace shoal::detail
