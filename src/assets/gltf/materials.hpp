#pragma once

#include <shoal/assets/model.hpp>

#include "assets/gltf/gltf_file.hpp"

namespace shoal::detail {

/// Converts one of glTF's linear colours to sRGB.
vec3 to_srgb(vec3 linear);

/// A material of a glTF file, and how its texture is mapped.
struct GltfMaterial {
    Material material;
    /// Which set of texture coordinates the material uses: the number after TEXCOORD_.
    int uv_set = 0;
    /// The transform of those coordinates, from KHR_texture_transform.
    glm::mat3x2 uv_transform{1};
};

/// Reads a glTF file's materials as they are asked for, and adds their textures to a list. Bad input is thrown as a
/// Refusal.
class GltfMaterials {
public:
    GltfMaterials(GltfFile& file, std::vector<Texture>& textures, Budget& memory)
        : file_(file), textures_(textures), memory_(memory) {}

    /// The material of an index, or glTF's default material for -1.
    const GltfMaterial& operator[](int index);

private:
    GltfMaterial read(const tinygltf::Material& source);
    std::uint32_t add_texture(int image);

    GltfFile& file_;
    std::vector<Texture>& textures_;
    Budget& memory_;
    std::map<int, GltfMaterial> materials_{{-1, {}}};
    /// For each glTF image that has been decoded, its index in `textures_`.
    std::map<int, std::uint32_t> texture_indices_;
};

}  // namespace shoal::detail
