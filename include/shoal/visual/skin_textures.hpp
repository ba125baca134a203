#pragma once

#include <shoal/assets/model.hpp>

// A model's skin and poses as texels of 16 bytes, for a rendering backend that skins in its vertex shader.
namespace shoal {

/// How a model's skin is laid out for the GPU.
struct SkinTextures {
    /// A model's clips are drawn from frames of vertices while those take at most this many bytes, since a vertex then
    /// costs two reads in place of some twenty. Past that they are drawn from frames of bones.
    static constexpr std::size_t max_vertex_frame_bytes = std::size_t{4} << 20;
    static constexpr std::size_t texels_per_vertex = 3;

    /// The model must have a skin, or else all is empty.
    explicit SkinTextures(const Model& model);

    /// Writes the `texels_per_pose` texels of a pose: the three rows of each joint's matrix, and then the morph
    /// weights, four to a texel.
    void write_pose(const MeshSkin& skin, const SkeletonPose& pose, vec4* texels) const;

    /// Three texels for each vertex, and then the lists that they point into.
    /// 1. A BakedVertex in the bind pose, whose normal has a w of -127 if its triangles are wound for a mirror.
    /// 2. Its four heaviest influences, each with the joint in the low half and the weight in 65,535ths in the high.
    /// 3. Where its further influences begin and end, four to a texel; and where its morph deltas do. A delta is two
    ///    texels of floats: the position with the target's index, and the normal.
    std::vector<glm::uvec4> vertices;
    /// Whether any vertex has further influences or morph deltas.
    bool has_lists = false;

    std::size_t texels_per_pose = 0;
    /// The rest pose; and then, if `plays_bones`, each frame of each clip.
    std::vector<vec4> poses;
    /// Whether a Playback is drawn from `poses`, and not from `Model::unpack_frames`.
    bool plays_bones = false;
};

}  // namespace shoal
