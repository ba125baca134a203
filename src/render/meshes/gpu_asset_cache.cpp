#include "render/meshes/gpu_asset_cache.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

/// The width of a texture of data, in texels. surface.glsl has the same number.
constexpr std::size_t data_row = 4096;

/// Fills the bound texture with texels of 16 bytes, which are floats if T is a vec4.
template <class T>
void upload_data(std::span<const T> texels) {
    constexpr bool has_floats = std::is_same_v<T, vec4>;
    const GLenum format = has_floats ? GL_RGBA : GL_RGBA_INTEGER;
    const GLenum type = has_floats ? GL_FLOAT : GL_UNSIGNED_INT;
    const auto rows = static_cast<GLsizei>(texels.size() / data_row);
    const auto rest = static_cast<GLsizei>(texels.size() % data_row);
    glTexImage2D(GL_TEXTURE_2D, 0, has_floats ? GL_RGBA32F : GL_RGBA32UI, rows > 0 ? data_row : rest,
                 rows + (rest > 0 ? 1 : 0), 0, format, type, nullptr);
    if (rows > 0) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, data_row, rows, format, type, texels.data());
    if (rest > 0) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, format, type, texels.last(rest).data());
    gl::set_sampling(GL_NEAREST, GL_NEAREST);
}

/// Binds a texture of data, which `upload` fills the first time.
void bind_data(gl::Unit unit, std::optional<gl::Texture>& texture, const auto& upload) {
    const bool is_new = !texture;
    gl::bind(unit, GL_TEXTURE_2D, texture ? *texture : texture.emplace());
    if (is_new) upload();
}

/// Fills the bound texture with a model's baked frames. A position and its normal share one texel, which halves the
/// vertex shader's reads.
void upload_frames(const Model& model) {
    std::vector<BakedVertex> texels(model.baked_vertex_count());
    model.unpack_frames(texels);
    upload_data<BakedVertex>(texels);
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
}

void GpuAssetCache::bind(const DrawItem& item) {
    const DrawGeometry& geometry = *item.geometry;
    std::optional<GpuMesh>& kept = by_owner_[item.geometry].mesh;
    GpuMesh& mesh = kept ? *kept : kept.emplace(geometry);
    mesh.vertices.bind();
    if (!item.buffers.animation || geometry.sheet) return;
    if (!is_skinned(item)) return bind_data(gl::Unit::frames, mesh.frames, [&] { upload_frames(*geometry.model); });
    bind_data(gl::Unit::frames, mesh.skin, [&] { upload_data<glm::uvec4>(geometry.skin->vertices); });
    if (!item.live_poses.empty()) return bind_live_poses(item.live_poses);
    bind_data(gl::Unit::poses, mesh.poses, [&] { upload_data<vec4>(geometry.skin->poses); });
}

void GpuAssetCache::bind_live_poses(std::span<const vec4> texels) {
    const std::size_t index = std::ranges::find(live_sources_, texels.data()) - live_sources_.begin();
    if (index == live_textures_.size()) live_textures_.emplace_back();
    gl::bind(gl::Unit::poses, GL_TEXTURE_2D, live_textures_[index]);
    if (index < live_sources_.size()) return;
    live_sources_.push_back(texels.data());
    upload_data(texels);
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

void GpuAssetCache::end_frame() {
    live_textures_.resize(live_sources_.size());
    live_sources_.clear();
    std::erase_if(by_owner_, [](const auto& each) { return each.first.expired(); });
}

}  // namespace shoal::detail
