#include "assets/validation.hpp"

#include <algorithm>

namespace shoal::detail {

std::string_view fault_of(const Mesh& mesh) {
    if (mesh.indices.empty() || mesh.indices.size() % 3 != 0) return "its indices make no whole number of triangles";
    if (std::ranges::max(mesh.indices) >= mesh.vertices.size()) return "an index is beyond its vertices";
    for (const Vertex& vertex : mesh.vertices) {
        if (!glm::all(glm::lessThan(glm::abs(vertex.position), vec3(1e18F)))) return "a vertex is NaN, or too far out";
    }
    return {};
}

std::string_view fault_of(const Texture& texture) {
    const auto [shorter, longer] = std::minmax(texture.width, texture.height);
    if (shorter < 1 || longer > Texture::max_side) return "a texture's sides are not from 1 to 8192 pixels";
    if (texture.pixels.size() != std::size_t{4} * shorter * longer) return "a texture's size does not fit its pixels";
    return {};
}

std::string_view fault_of(const Model& model) {
    if (const std::string_view fault = fault_of(model.mesh); !fault.empty()) return fault;
    for (const Texture& texture : model.textures) {
        if (const std::string_view fault = fault_of(texture); !fault.empty()) return fault;
    }
    for (const Model::Part& part : model.parts) {
        if (part.first_index % 3 != 0 || part.index_count % 3 != 0 ||
            std::size_t{part.first_index} + part.index_count > model.mesh.indices.size())
            return "a part is no run of its triangles";
        if (part.material.texture >= model.textures.size()) return "a material's texture is missing";
    }
    std::size_t frames = 0;
    for (const Clip& clip : model.clips) {
        if (clip.times.empty() || clip.times.front() != 0 || !std::ranges::is_sorted(clip.times))
            return "a clip's times do not rise from 0";
        if (!glm::all(glm::lessThanEqual(clip.bounds.low, clip.bounds.high))) return "a clip's bounds are empty";
        if (!(clip.start >= 0 && clip.start <= clip.duration())) return "a clip starts outside its times";
        frames += clip.times.size();
    }
    const std::size_t texels = frames * model.mesh.vertices.size();
    if (texels > BakedFrames::max_texels || model.frames.positions.size() != texels || model.frames.normals.size() != texels)
        return "its frames do not fit its clips and vertices";
    return {};
}

}  // namespace shoal::detail
