#pragma once

#include <shoal/visual/draw_list.hpp>

#include <deque>
#include <map>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// Whether an item's vertices are skinned in the shader, and not read from frames of vertices.
inline bool is_skinned(const DrawItem& item) {
    const SkinTextures* const skin = item.geometry->skin.get();
    return skin && item.buffers.animation && (skin->plays_bones || !item.live_poses.empty());
}

/// How a texture is read.
struct Sampling {
    Material::Wrap wrap_u = Material::Wrap::repeat;
    Material::Wrap wrap_v = Material::Wrap::repeat;
    bool smooth = true;
    /// Whether the colours are multiplied by their alpha, so that those of transparent texels do not bleed into their
    /// neighbours.
    bool is_premultiplied = false;
    int anisotropy = 1;
    /// The last mipmap to use.
    int coarsest_level = 1000;
};

/// The GPU's copies of meshes and textures. Each is uploaded when it is first bound, and freed when its source is gone.
/// An upload changes what texture unit 0 has, so bind that one last.
class GpuAssetCache {
public:
    /// The vertex attribute of surface_vertex.glsl that takes each instance's slot.
    static constexpr GLuint slot_location = 4;

    /// Binds an item's vertex array, and the textures that deform it: its skin and poses, or its frames of vertices.
    /// Returns false if the driver has no room for those.
    bool bind(const DrawItem& item);

    /// Binds a texture, whose copy is kept while `owner` lives. One that is too large for the driver is made smaller.
    void bind(gl::Unit unit, const std::shared_ptr<const void>& owner, const Texture& texture,
              const Sampling& sampling);
    /// Like that, for the bytes of a PNG or a JPEG. The error is why they cannot be decoded.
    Status bind(gl::Unit unit, const std::shared_ptr<const void>& owner, const std::string& file,
                const Sampling& sampling);

    /// Has a camera's picture stand for a texture, until `show_own_pixels`.
    void replace(const Texture& texture, GLuint picture) { pictures_[&texture] = picture; }
    void show_own_pixels() { pictures_.clear(); }

    /// Gives up the live poses of the DrawList's last update.
    void forget_live_poses() { live_sources_.clear(); }
    /// Frees the copies whose source has been destroyed.
    void end_frame();

private:
    struct GpuMesh {
        explicit GpuMesh(const DrawGeometry& geometry);

        gl::Vertices vertices{3, 3, 4, 2};
        gl::Buffer map_vertices;
        gl::Buffer indices;
        /// The vertex animation texture (VAT), and the two of SkinTextures. Each is filled when it is first needed.
        gl::DataTexture frames{4};
        gl::DataTexture skin{4};
        gl::DataTexture poses{4};
    };

    /// The GPU objects that live as long as one geometry or texture.
    struct Copies {
        std::optional<GpuMesh> mesh;
        std::map<std::pair<const void*, bool>, Result<gl::Texture>> textures;
    };

    bool bind_live_poses(std::span<const vec4> texels);
    void bind(gl::Unit unit, GLuint texture, const Sampling& sampling) const;

    /// The textures for live poses, and for those that are in use, the texels that each has.
    std::deque<gl::DataTexture> live_textures_;
    std::vector<const vec4*> live_sources_;
    /// The most of them that a camera of this frame has used.
    std::size_t most_live_ = 0;
    std::map<std::weak_ptr<const void>, Copies, std::owner_less<>> by_owner_;
    std::map<const Texture*, GLuint> pictures_;
    int max_anisotropy_ = gl::max_anisotropy();
};

}  // namespace shoal::detail
