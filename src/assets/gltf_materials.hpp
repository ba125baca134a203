#pragma once

#include <shoal/assets/model.hpp>

#include "assets/gltf_file.hpp"

namespace shoal::detail {

/// glTF's colours are linear.
vec3 to_srgb(vec3 linear);

/// A material of a glTF file, and how it takes the texture coordinates of a vertex.
struct Surface {
    Material material;
    /// The number after TEXCOORD_.
    int coordinates = 0;
    glm::mat3x2 to_uv{1};
};

/// Reads materials as they are asked for, and adds their textures to a list. A fault is thrown as a Refusal.
class Surfaces {
public:
    Surfaces(GltfFile& file, std::vector<Texture>& textures, Budget& memory)
        : file_(file), textures_(textures), memory_(memory) {}

    /// -1 gives the default.
    const Surface& operator[](int index);

private:
    Surface read(const tinygltf::Material& source);
    std::uint32_t add_texture(int image);

    GltfFile& file_;
    std::vector<Texture>& textures_;
    Budget& memory_;
    std::map<int, Surface> surfaces_{{-1, {}}};
    /// By image.
    std::map<int, std::uint32_t> texture_indices_;
};

}  // namespace shoal::detail
