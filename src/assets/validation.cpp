#include <shoal/assets/model.hpp>

#include <algorithm>

namespace shoal {

Status Mesh::validate() const {
    if (indices.empty() || indices.size() % 3 != 0) return Error{"its indices make no whole number of triangles"};
    if (std::ranges::max(indices) >= vertices.size()) return Error{"an index is beyond its vertices"};
    for (const Vertex& vertex : vertices) {
        if (!glm::all(glm::lessThan(glm::abs(vertex.position), vec3(1e18F))))
            return Error{"a vertex is NaN, or too far out"};
    }
    return {};
}

Status Texture::validate() const {
    const auto [shorter, longer] = std::minmax(width, height);
    if (shorter < 1 || longer > max_side) return Error{"a texture's sides are not from 1 to 8192 pixels"};
    if (pixels.size() != std::size_t{4} * shorter * longer) return Error{"a texture's size does not fit its pixels"};
    return {};
}

Status Model::validate() const {
    if (Status valid = mesh.validate(); !valid) return valid;
    for (const Texture& texture : textures) {
        if (Status valid = texture.validate(); !valid) return valid;
    }
    for (const Model::Part& part : parts) {
        if (part.first_index % 3 != 0 || part.index_count % 3 != 0 ||
            std::size_t{part.first_index} + part.index_count > mesh.indices.size())
            return Error{"a part is no run of its triangles"};
        if (part.material.texture >= textures.size()) return Error{"a material's texture is missing"};
    }
    std::size_t frame_count = 0;
    for (const Clip& clip : clips) {
        if (clip.times.empty() || clip.times.front() != 0 || !std::ranges::is_sorted(clip.times))
            return Error{"a clip's times do not rise from 0"};
        if (!glm::all(glm::lessThanEqual(clip.bounds.low, clip.bounds.high))) return Error{"a clip's bounds are empty"};
        if (!(clip.start >= 0 && clip.start <= clip.duration())) return Error{"a clip starts outside its times"};
        frame_count += clip.times.size();
    }
    const std::size_t texels = frame_count * mesh.vertices.size();
    if (texels > detail::BakedFrames::max_texels || frames.positions.size() != texels ||
        frames.normals.size() != texels)
        return Error{"its frames do not fit its clips and vertices"};
    return {};
}

}  // namespace shoal
