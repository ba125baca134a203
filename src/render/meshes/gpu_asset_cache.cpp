#include "render/meshes/gpu_asset_cache.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

/// The attributes of surface_vertex.glsl that take a MapVertex.
constexpr GLuint tangent_location = 5;
constexpr GLuint map_uvs_location = 6;

/// Binds a texture of `count` texels, which `fill` fills the first time. Returns false if there is no room for it.
bool bind_data(gl::Unit unit, gl::DataTexture& texture, std::size_t count, const auto& fill) {
    if (texture.size() == 0) {
        if (count > gl::DataTexture::max_size()) return false;
        fill();
    }
    gl::bind(unit, GL_TEXTURE_2D, texture);
    return true;
}

template <class T>
bool bind_data(gl::Unit unit, gl::DataTexture& texture, const std::vector<T>& texels) {
    return bind_data(unit, texture, texels.size(), [&] { texture.assign(std::span(texels)); });
}

/// A position and its normal share one texel, which halves the vertex shader's reads.
void upload_frames(const Model& model, gl::DataTexture& texture) {
    std::vector<BakedVertex> texels(model.baked_vertex_count());
    model.unpack_frames(texels);
    texture.assign(std::span<const BakedVertex>(texels));
}

Texture half_size(const Texture& texture) {
    Texture half{(texture.width + 1) / 2, (texture.height + 1) / 2};
    half.pixels.resize(std::size_t{4} * half.width * half.height);
    for (std::size_t i = 0; i < half.pixels.size(); ++i) {
        const ivec2 corner = 2 * ivec2(i / 4 % half.width, i / 4 / half.width);
        int sum = 2;
        for (const ivec2 step : {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)}) {
            const ivec2 place = glm::min(corner + step, ivec2(texture.width, texture.height) - 1);
            sum += texture.pixels[std::size_t{4} * (place.y * texture.width + place.x) + i % 4];
        }
        half.pixels[i] = static_cast<std::uint8_t>(sum / 4);
    }
    return half;
}

gl::Texture upload_pixels(Texture texture, bool premultiply) {
    std::vector<std::uint8_t>& pixels = texture.pixels;
    for (std::size_t i = 0; i < pixels.size() && premultiply; ++i) {
        if (i % 4 != 3) pixels[i] = static_cast<std::uint8_t>((pixels[i] * pixels[i | 3] + 127) / 255);
    }
    while (std::max(texture.width, texture.height) > gl::max_texture_side()) texture = half_size(texture);
    gl::Texture copy;
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, copy);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture.width, texture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    return copy;
}

GLint wrap_of(Material::Wrap wrap) {
    return wrap == Material::Wrap::repeat   ? GL_REPEAT
           : wrap == Material::Wrap::mirror ? GL_MIRRORED_REPEAT
                                            : GL_CLAMP_TO_EDGE;
}

template <class T>
void fill_buffer(GLenum target, GLuint buffer, const std::vector<T>& items) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(std::span(items).size_bytes()), items.data(), GL_STATIC_DRAW);
}

}  // namespace

GpuAssetCache::GpuMesh::GpuMesh(const DrawGeometry& geometry) {
    vertices.fill(std::span(geometry.vertices), GL_STATIC_DRAW);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, geometry.indices);
    glEnableVertexAttribArray(slot_location);
    glVertexAttribDivisor(slot_location, 1);
    if (!geometry.model->has_maps()) return;
    fill_buffer(GL_ARRAY_BUFFER, map_vertices, geometry.model->map_vertices);
    for (const auto& [location, bytes] : {std::pair(tangent_location, offsetof(MapVertex, tangent)),
                                          std::pair(map_uvs_location, offsetof(MapVertex, uvs))}) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(MapVertex), gl::offset(bytes));
    }
}

bool GpuAssetCache::bind(const DrawItem& item) {
    const DrawGeometry& geometry = *item.geometry;
    std::optional<GpuMesh>& kept = by_owner_[item.geometry].mesh;
    GpuMesh& mesh = kept ? *kept : kept.emplace(geometry);
    mesh.vertices.bind();
    if (!item.buffers.animation || geometry.sheet) return true;
    if (!is_skinned(item)) {
        return bind_data(gl::Unit::frames, mesh.frames, geometry.model->baked_vertex_count(),
                         [&] { upload_frames(*geometry.model, mesh.frames); });
    }
    return bind_data(gl::Unit::frames, mesh.skin, geometry.skin->vertices) &&
           (item.live_poses.empty() ? bind_data(gl::Unit::poses, mesh.poses, geometry.skin->poses)
                                    : bind_live_poses(item.live_poses));
}

bool GpuAssetCache::bind_live_poses(std::span<const vec4> texels) {
    const std::size_t index = std::ranges::find(live_sources_, texels.data()) - live_sources_.begin();
    if (index == live_sources_.size()) {
        if (texels.size() > gl::DataTexture::max_size()) return false;
        if (index == live_textures_.size()) live_textures_.emplace_back(4);
        live_sources_.push_back(texels.data());
        live_textures_[index].assign(texels);
        most_live_ = std::max(most_live_, live_sources_.size());
    }
    gl::bind(gl::Unit::poses, GL_TEXTURE_2D, live_textures_[index]);
    return true;
}

void GpuAssetCache::bind(gl::Unit unit, const std::shared_ptr<const void>& owner, const Texture& texture,
                         const Sampling& sampling) {
    if (const auto picture = pictures_.find(&texture); picture != pictures_.end())
        return bind(unit, picture->second, sampling);
    auto& textures = by_owner_[owner].textures;
    const std::pair<const void*, bool> key(&texture, sampling.is_premultiplied);
    auto found = textures.find(key);
    if (found == textures.end()) found = textures.emplace(key, upload_pixels(texture, key.second)).first;
    bind(unit, *found->second, sampling);
}

Status GpuAssetCache::bind(gl::Unit unit, const std::shared_ptr<const void>& owner, const std::string& file,
                           const Sampling& sampling) {
    auto& textures = by_owner_[owner].textures;
    const std::pair<const void*, bool> key(&file, false);
    auto found = textures.find(key);
    if (found == textures.end()) {
        Result<Texture> decoded = parse_texture(file);
        found = decoded ? textures.emplace(key, upload_pixels(*std::move(decoded), false)).first
                        : textures.emplace(key, decoded.error()).first;
    }
    if (!found->second) return found->second.error();
    bind(unit, *found->second, sampling);
    return {};
}

void GpuAssetCache::bind(gl::Unit unit, GLuint texture, const Sampling& sampling) const {
    gl::bind(unit, GL_TEXTURE_2D, texture);
    gl::set_sampling(GL_LINEAR_MIPMAP_LINEAR, sampling.smooth ? GL_LINEAR : GL_NEAREST, wrap_of(sampling.wrap_u),
                     wrap_of(sampling.wrap_v));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, sampling.coarsest_level);
    if (max_anisotropy_ == 1) return;
    // Some drivers smooth the pixels of any texture that is filtered anisotropically.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                    sampling.smooth ? std::min(sampling.anisotropy, max_anisotropy_) : 1);
}

void GpuAssetCache::end_frame() {
    while (live_textures_.size() > most_live_) live_textures_.pop_back();
    most_live_ = 0;
    std::erase_if(by_owner_, [](const auto& each) { return each.first.expired(); });
}

}  // namespace shoal::detail
