#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/core/result.hpp>

#include <optional>
#include <span>
#include <string>

namespace shoal {

/// A picture for a surface: rows from the top, four bytes a pixel (red, green and blue in sRGB, then alpha).
struct Texture {
    static constexpr int max_side = 8192;

    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels = {};

    /// Checks that each side is from 1 to `max_side`, and that `pixels` has that size.
    Status validate() const;
};

/// How a surface looks. Its colour, its texture and the colours of its vertices are multiplied.
struct Material {
    /// The alpha mode: alpha is ignored, makes a hole where it is under `cutoff`, or says how much of the surface
    /// shows.
    enum class Alpha : std::uint8_t { opaque, cutout, blend };

    /// The wrap mode: what lies beyond an edge of the texture.
    enum class Wrap : std::uint8_t { repeat, mirror, clamp };

    std::string name = {};
    vec4 color{1};
    /// The base colour texture, as an index among the model's `textures`.
    std::optional<std::uint32_t> texture = {};
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    /// Whether the texture is magnified with linear filtering, and not nearest.
    bool smooth = true;
    Alpha alpha = Alpha::opaque;
    float cutoff = 0.5F;
    bool two_sided = false;
    bool lit = true;
};

/// An animation clip of a model, baked into keyframes of all its vertices.
struct Clip {
    std::string name;
    /// The time of each frame, in seconds from 0. Frames are as far apart as the motion allows. At a jump, two frames
    /// have one time.
    std::vector<float> times;
    /// The time of the clip's first key. Until then the model stands still, which a loop may want to skip.
    float start = 0;
    /// The box round every vertex in every frame.
    Bounds bounds;
    /// The baking error: the furthest that a vertex was found from where the glTF puts it.
    float error = 0;

    float duration() const { return times.back(); }
};

/// One vertex in one baked frame. Its 16 bytes make one texel of a vertex animation texture (VAT).
struct BakedVertex {
    vec3 position;
    /// Signed normalised: 127 stands for 1. The w is 0.
    glm::i8vec4 normal;
};

namespace detail {

/// A model's baked frames, quantised: a position and a normal for each vertex, frame after frame, and clip after clip.
struct BakedFrames {
    /// The most vertices of all frames together. In rows of 4096 they fit the smallest texture limit that OpenGL 4.1
    /// allows.
    static constexpr std::size_t max_texels = std::size_t{4096} * 16'384;

    /// Each position is 16-bit fixed point, from the low to the high corner of its clip's bounds.
    std::vector<glm::u16vec4> positions;
    std::vector<glm::i8vec4> normals;
};

}  // namespace detail

/// A whole scene of a glTF file as one mesh, with its clips baked.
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
    detail::BakedFrames frames;

    /// The index of a clip, by its name in any letter case. The error suggests the nearest name.
    Result<std::size_t> find_clip(std::string_view name) const;

    /// The mesh at a time in a clip, blended between two frames on the CPU. A time outside the clip is clamped to it.
    Mesh pose(std::size_t clip, float seconds) const;

    /// The number of vertices in all frames of all clips together.
    std::size_t baked_vertex_count() const { return frames.positions.size(); }
    /// For a renderer: writes every vertex of every frame, frame after frame and clip after clip. `out` must have room
    /// for `baked_vertex_count()`.
    void unpack_frames(std::span<BakedVertex> out) const;

    /// Checks what drawing and posing rely on: the mesh, the textures, and that parts, clips and frames fit them.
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

/// Reads a PNG or JPEG file.
Result<Texture> load_texture(std::string_view path);

/// Writes a baked model, which needs no other file. The old file is replaced by a whole one or not at all.
Status save_model(const Model& model, std::string_view path);

}  // namespace shoal
