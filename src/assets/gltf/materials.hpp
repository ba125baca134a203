#pragma once

#include <shoal/assets/material.hpp>

#include "assets/gltf/gltf_file.hpp"

namespace shoal::detail {

/// Converts one of glTF's linear colours to sRGB.
vec3 to_srgb(vec3 linear);

/// A material of a glTF file, and how its textures are mapped.
struct GltfMaterial {
    Material material;
    /// Which set of texture coordinates the base colour uses: the number after TEXCOORD_.
    int uv_set = 0;
    /// The transform of those coordinates, from KHR_texture_transform.
    glm::mat3x2 uv_transform{1};
    /// The sets that the other maps use, which become `MapVertex::uvs`. There are up to two.
    std::vector<int> map_uv_sets = {};
};

/// Reads a glTF file's materials as they are asked for, and adds their pictures to a set. Bad input is thrown as a
/// Refusal.
class GltfMaterials {
public:
    GltfMaterials(GltfFile& file, TextureSet& pictures, Budget& memory)
        : file_(file), pictures_(pictures), memory_(memory) {}

    /// The material of an index. For -1 it is matte white: glTF has rough metal there, but a mesh that was given no
    /// material is seldom meant to be that.
    const GltfMaterial& operator[](int index);

private:
    /// A material's reference to a texture. Its `map.image` is the index of the file's image.
    struct TextureUse {
        Material::Map map;
        int uv_set = 0;
    };

    GltfMaterial read(const nlohmann::json& source);
    TextureUse read_use(const nlohmann::json& use);
    Material::Map read_map(const nlohmann::json& use, std::vector<int>& uv_sets);
    std::uint32_t add_texture(std::uint32_t image);

    GltfFile& file_;
    TextureSet& pictures_;
    Budget& memory_;
    std::map<int, GltfMaterial> materials_{{-1, {}}};
    /// For each of the file's images that has been read, its index among the textures, or among the images if it
    /// could be read.
    std::map<std::uint32_t, std::uint32_t> texture_indices_;
    std::map<std::uint32_t, std::optional<std::uint32_t>> image_indices_;
};

}  // namespace shoal::detail
