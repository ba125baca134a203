#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

/// Reads a PNG or JPEG file.
Result<Texture> load_texture(std::string_view path);

/// Like `load_texture`, but from the bytes of a file, such as one of a model's `images`.
Result<Texture> parse_texture(std::string_view bytes);

/// How a surface looks, by glTF's metallic-roughness model. Its colour, its texture and the colours of its vertices are
/// multiplied.
struct Material {
    /// The alpha mode: alpha is ignored, makes a hole where it is under `cutoff`, or says how much of the surface
    /// shows.
    enum class Alpha : std::uint8_t { opaque, cutout, blend };

    /// The wrap mode: what lies beyond an edge of the texture.
    enum class Wrap : std::uint8_t { repeat, mirror, clamp };

    /// A texture other than that of the base colour, and how it lies on the surface.
    struct Map {
        /// An index among the model's `images`. With none, the material has no such map.
        std::optional<std::uint32_t> image = {};
        Wrap wrap_u = Wrap::repeat;
        Wrap wrap_v = Wrap::repeat;
        bool smooth = true;
        /// Which of a vertex's `MapVertex::uvs` the map uses, and the transform that it applies to those.
        std::uint8_t uv_set = 0;
        glm::mat3x2 uv_transform{1};
    };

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

    /// From 0 to 1. They multiply the blue and the green of `metallic_roughness_map`, which is linear.
    float metallic = 0;
    float roughness = 1;
    /// The light that the surface gives off. It is linear, may be over 1, and multiplies `emissive_map`, which is sRGB.
    vec3 emissive{0};
    /// Multiplies the x and y of `normal_map`, which is linear and in tangent space.
    float normal_scale = 1;
    /// How much of the red of `occlusion_map` counts, from 0 to 1.
    float occlusion_strength = 1;
    Map metallic_roughness_map = {};
    Map normal_map = {};
    Map occlusion_map = {};
    Map emissive_map = {};

    /// The four maps, in the order above.
    std::array<Map*, 4> maps() { return {&metallic_roughness_map, &normal_map, &occlusion_map, &emissive_map}; }
    std::array<const Map*, 4> maps() const {
        return {&metallic_roughness_map, &normal_map, &occlusion_map, &emissive_map};
    }
};

/// What a material's maps need of a vertex.
struct MapVertex {
    /// The tangent at rest, with the sign of the bitangent in w. It is zero where the file has none.
    vec4 tangent{0};
    /// Two sets of texture coordinates, before any transform.
    std::array<vec2, 2> uvs{};
};

/// The pictures of materials.
struct TextureSet {
    /// The base colour textures.
    std::vector<Texture> textures;
    /// The pictures of the other maps, as the bytes of PNG or JPEG files. `parse_texture` decodes one.
    std::vector<std::string> images;
};

}  // namespace shoal
