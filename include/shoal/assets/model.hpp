#pragma once

#include <shoal/assets/material.hpp>
#include <shoal/assets/mesh.hpp>
#include <shoal/assets/pose_layout.hpp>
#include <shoal/assets/skin.hpp>
#include <shoal/core/result.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace shoal {

/// An animation clip of a model, baked into keyframes of all its bones and morph weights.
struct Clip {
    /// A named moment, such as a footstep. Playing past it sends an event.
    struct Marker {
        std::string name;
        float time = 0;
    };

    /// A time in a clip, as two frames and how far it is from the first to the second.
    struct Between {
        std::size_t frame = 0;
        std::size_t next = 0;
        float share = 0;
    };

    std::string name;
    /// The time of each frame, in seconds from 0. Frames are as far apart as the motion allows. At a jump, two frames
    /// have one time.
    std::vector<float> times;
    /// The time of the clip's first key. Until then the model stands still, which a loop may want to skip.
    float start = 0;
    /// A box round every vertex in every frame.
    Bounds bounds;
    /// The baking error: a bound on how far a vertex was from where the glTF puts it, at the times that were tried.
    float error = 0;
    std::vector<Marker> markers = {};
    /// The pose of each frame, as a row of `PoseLayout`.
    PoseRows rows = {};

    float duration() const { return times.back(); }

    /// The frames round a time. A time outside the clip is clamped to it.
    Between locate(float seconds) const;
};

/// One vertex in one baked frame. Its 16 bytes make one texel of a vertex animation texture (VAT).
struct BakedVertex {
    vec3 position;
    /// Signed normalised: 127 stands for 1. The w is 0.
    glm::i8vec4 normal;
};

namespace detail {

/// The frames of a baked model of version 1, which has no bones: a quantised position and normal for each vertex, frame
/// after frame, and clip after clip.
struct VertexFrames {
    /// The most vertices of all frames together. In rows of 4096 they fit the smallest texture limit that OpenGL 4.1
    /// allows.
    static constexpr std::size_t max_texels = std::size_t{4096} * 16'384;

    /// Each position is 16-bit fixed point, from the low to the high corner of its clip's bounds.
    std::vector<glm::u16vec4> positions;
    std::vector<glm::i8vec4> normals;
};

}  // namespace detail

/// A whole scene of a glTF file as one mesh, with its skeleton and its baked clips.
struct Model {
    /// A submesh: the triangles of one material.
    struct Part {
        std::uint32_t first_index = 0;
        std::uint32_t index_count = 0;
        Material material;
    };

    /// The mesh in its rest pose.
    Mesh mesh;
    std::vector<Part> parts;
    std::vector<Texture> textures;
    std::vector<Clip> clips;
    /// Warnings from the import: a sentence for each way in which the model may not look as its maker meant.
    std::vector<std::string> notes;
    Skeleton skeleton = {};
    MeshSkin skin = {};
    /// The pictures of the materials' maps, as `TextureSet::images` has them.
    std::vector<std::string> images = {};
    /// One for each vertex if any material has a map, and else none.
    std::vector<MapVertex> map_vertices = {};
    /// If set, it stands for `textures` and `images`. The models of one level share theirs in this way.
    std::shared_ptr<const TextureSet> shared_textures = {};
    detail::VertexFrames vertex_frames = {};

    /// The textures and the images that the materials index.
    std::span<const Texture> all_textures() const { return shared_textures ? shared_textures->textures : textures; }
    std::span<const std::string> all_images() const { return shared_textures ? shared_textures->images : images; }

    /// The index of a clip, by its name in any letter case. The error suggests the nearest name.
    Result<std::size_t> find_clip(std::string_view name) const;

    /// Whether the model has a skin, without which it cannot take a SkeletonPose. A program that adds or removes
    /// vertices loses it, and the maps too.
    bool has_skin() const { return !skin.vertices.empty() && skin.vertices.size() == mesh.vertices.size(); }
    /// Whether the materials' maps count.
    bool has_maps() const { return !map_vertices.empty() && map_vertices.size() == mesh.vertices.size(); }
    /// The bones at a time in a clip. A time outside the clip is clamped to it.
    SkeletonPose skeleton_pose(std::size_t clip, float seconds) const;
    /// The bones in one frame of a clip.
    SkeletonPose frame_pose(std::size_t clip, std::size_t frame) const;

    /// The mesh in a pose, skinned on the CPU. A triangle that the pose mirrors is wound the other way.
    Mesh pose(const SkeletonPose& bones) const;
    /// The mesh at a time in a clip. A time outside the clip is clamped to it.
    Mesh pose(std::size_t clip, float seconds) const;

    /// The number of frames in all clips together.
    std::size_t frame_count() const;
    /// The number of vertices in all those frames.
    std::size_t baked_vertex_count() const { return frame_count() * mesh.vertices.size(); }
    /// For a renderer: writes every vertex of every frame, frame after frame and clip after clip. `out` must have room
    /// for `baked_vertex_count()`.
    void unpack_frames(std::span<BakedVertex> out) const;

    /// The bytes of memory that the model holds, without any `shared_textures`.
    std::size_t memory_bytes() const;

    /// Checks what drawing and posing rely on: the mesh, the textures, and that parts, skin and clips fit them.
    Status validate() const;
};

/// How to read a model.
struct ModelOptions {
    /// How far a baked vertex may be off, as a share of the model's size at rest: from 0.0001 to 1. A larger tolerance
    /// needs fewer frames.
    float tolerance = 0.001F;
    /// The most bytes that a model's files may come to, and also the most memory for what is made of them.
    std::uint64_t max_bytes = std::uint64_t{512} << 20;
};

/// Reads a .gltf or .glb file and bakes its clips, or reads a baked model. The error names the place in the file.
Result<Model> load_model(std::string_view path, const ModelOptions& options = {});

/// Like `load_model`, but from the bytes of a file that needs no other. `name` stands for the file in messages.
Result<Model> parse_model(std::string_view bytes, std::string_view name, const ModelOptions& options = {});

/// Writes a baked model, which needs no other file. The old file is replaced by a whole one or not at all.
Status save_model(const Model& model, std::string_view path);

}  // namespace shoal
