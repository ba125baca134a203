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

/// The GPU's copies of meshes and textures. Each is uploaded when it is first bound, and freed when its source is gone.
class GpuAssetCache {
public:
    /// The vertex attribute of surface.glsl that takes each instance's slot.
    static constexpr GLuint slot_location = 4;

    /// Binds an item's vertex array, and the textures that deform it: its skin and poses, or its frames of vertices.
    void bind(const DrawItem& item);

    /// Binds a texture, whose copy is kept while `owner` lives. `premultiply` multiplies the colours by their alpha, so
    /// that those of transparent texels do not bleed into their neighbours. `coarsest_level` is the last mipmap to use.
    void bind(const std::shared_ptr<const void>& owner, const Texture& texture, const Material& material,
              bool premultiply, int coarsest_level);

    /// Frees the copies whose source has been destroyed, and gives up this frame's live poses.
    void end_frame();

private:
    struct GpuMesh {
        explicit GpuMesh(const DrawGeometry& geometry);

        gl::Vertices vertices{3, 3, 4, 2};
        gl::Buffer indices;
        /// The vertex animation texture (VAT), and the two of SkinTextures. Each is made when it is first needed.
        std::optional<gl::Texture> frames;
        std::optional<gl::Texture> skin;
        std::optional<gl::Texture> poses;
    };

    /// The GPU objects that live as long as one geometry or texture.
    struct Copies {
        std::optional<GpuMesh> mesh;
        std::map<std::pair<const Texture*, bool>, gl::Texture> textures;
    };

    void bind_live_poses(std::span<const vec4> texels);

    /// The textures for live poses, and for those that are in use in this frame, the texels that each has.
    std::deque<gl::Texture> live_textures_;
    std::vector<const vec4*> live_sources_;
    std::map<std::weak_ptr<const void>, Copies, std::owner_less<>> by_owner_;
};

}  // namespace shoal::detail
