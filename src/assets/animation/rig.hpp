#pragma once

#include <shoal/assets/model.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

// What a glTF file says of nodes, skins and animations, before it is baked.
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

    /// The floats in one value: 3 for a translation.
    std::size_t width() const { return values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1); }

    /// Interpolates the property at a time. `out` has the `width` of one value. A rotation comes out with length 1.
    void sample(float time, JumpSide side, std::span<float> out) const;
};

/// A named set of tracks that play together. Baking turns it into a Clip.
struct Animation {
    std::string name;
    std::vector<KeyframeTrack> tracks = {};
    std::vector<Clip::Marker> markers = {};
    /// For a piece of a larger animation, the `key_times` of the whole, so that all pieces keep in step.
    std::optional<std::pair<float, float>> whole = {};

    /// The times of the first key and of the last.
    std::pair<float, float> key_times() const;
};

/// Normalises a quaternion in glTF's order. Files round theirs, and a cubic curve leaves the unit sphere between keys.
quat unit_rotation(std::span<const float> xyzw);

/// The node hierarchy and the skins.
struct Rig {
    /// A node of the file, or an instance that EXT_mesh_gpu_instancing makes of one, which is a child of that.
    struct Node {
        /// The index of the node in the file, or for an instance, that of its parent.
        std::uint32_t source = 0;
        std::string name = {};
        std::optional<std::uint32_t> parent = {};
        std::vector<std::uint32_t> children = {};
        /// The node's local transform, if the file gives it as a matrix and not as `transform`.
        std::optional<mat4x3> matrix = {};
        BoneTransform transform = {};
        std::optional<std::uint32_t> mesh = {};
        std::optional<std::uint32_t> skin = {};
        /// The weight of each morph target (blend shape) of the node's mesh. An instance has those of its parent.
        std::vector<float> weights = {};

        mat4x3 local() const { return matrix ? *matrix : transform.matrix(); }
    };

    struct Joint {
        std::uint32_t node;
        mat4x3 inverse_bind;
    };

    /// These nodes and their descendants, depth first.
    std::vector<std::uint32_t> subtrees(std::span<const std::uint32_t> tops) const;

    std::vector<Node> nodes;
    /// The nodes that have no parent.
    std::vector<std::uint32_t> roots;
    std::vector<std::vector<Joint>> skins;
};

/// The vertices of one glTF primitive, as the file has them.
struct Submesh {
    /// Positions and normals for each vertex. Either array may be empty.
    struct VertexArrays {
        std::vector<vec3> positions;
        std::vector<vec3> normals;
    };

    /// The vertices before morphing and skinning. With no normals, each three vertices are a flat triangle.
    VertexArrays base;
    /// The offsets that each morph target adds to `base`.
    std::vector<VertexArrays> targets;
    /// Empty unless a material's maps need them, and the file has them.
    std::vector<vec4> tangents;
    /// The weights on the joints of the node's skin: the same number for each vertex, adding up to 1. Empty for a rigid
    /// primitive.
    std::vector<MeshSkin::Influence> influences;
};

}  // namespace shoal::detail
