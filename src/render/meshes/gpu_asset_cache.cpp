#include "render/meshes/gpu_asset_cache.hpp"

namespace shoal::detail {
namespace {

/// The width of a vertex animation texture, in texels. surface.glsl has the same number.
constexpr std::size_t frame_row = 4096;

/// Fills the bound texture with a model's baked frames. A position and its normal share one texel, unquantised, which
/// halves the vertex shader's reads, and spares it the bounds of each clip.
void upload_frames(const Model& model) {
    const std::size_t rows = (model.baked_vertex_count() + frame_row - 1) / frame_row;
    std::vector<BakedVertex> texels(rows * frame_row);
    model.unpack_frames(texels);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, frame_row, static_cast<GLsizei>(rows), 0, GL_RGBA_INTEGER,
                 GL_UNSIGNED_INT, texels.data());
    gl::set_sampling(GL_NEAREST, GL_NEAREST);
}

void upload_pixels(const Texture& texture, bool premultiply) {
    std::vector<std::uint8_t> pixels = texture.pixels;
    for (std::size_t i = 0; i < pixels.size() && premultiply; ++i) {
        if (i % 4 != 3) pixels[i] = static_cast<std::uint8_t>((pixels[i] * pixels[i | 3] + 127) / 255);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture.width, texture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
}

GLint wrap_of(Material::Wrap wrap) {
    return wrap == Material::Wrap::repeat   ? GL_REPEAT
           : wrap == Material::Wrap::mirror ? GL_MIRRORED_REPEAT
                                            : GL_CLAMP_TO_EDGE;
}

}  // namespace

GpuAssetCache::GpuMesh::GpuMesh(const DrawGeometry& geometry) {
    vertices.fill(std::span(geometry.vertices), GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(geometry.indices).size_bytes()),
                 geometry.indices.data(), GL_STATIC_DRAW);
    glEnableVertexAttribArray(slot_location);
    glVertexAttribDivisor(slot_location, 1);
    gl::bind(gl::Unit::frames, GL_TEXTURE_2D, frames);
    if (geometry.model->baked_vertex_count() > 0) upload_frames(*geometry.model);
}

void GpuAssetCache::bind(const std::shared_ptr<const DrawGeometry>& geometry) {
    std::optional<GpuMesh>& kept = by_owner_[geometry].mesh;
    const GpuMesh& mesh = kept ? *kept : kept.emplace(*geometry);
    mesh.vertices.bind();
    gl::bind(gl::Unit::frames, GL_TEXTURE_2D, mesh.frames);
}

void GpuAssetCache::bind(const std::shared_ptr<const void>& owner, const Texture& texture, const Material& material,
                         bool premultiply, int coarsest_level) {
    const auto [entry, is_new] = by_owner_[owner].textures.try_emplace({&texture, premultiply});
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, entry->second);
    if (is_new) upload_pixels(texture, premultiply);
    gl::set_sampling(GL_LINEAR_MIPMAP_LINEAR, material.smooth ? GL_LINEAR : GL_NEAREST, wrap_of(material.wrap_u),
                     wrap_of(material.wrap_v));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, coarsest_level);
}

void GpuAssetCache::drop_unused() {
    std::erase_if(by_owner_, [](const auto& each) { return each.first.expired(); });
}

}  // namespace shoal::detail
