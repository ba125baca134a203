#pragma once

#include <shoal/visual/draw_list.hpp>

#include <map>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// The GPU's copies of meshes and textures. Each is uploaded when it is first bound, and freed when its source is gone.
class GpuAssetCache {
public:
    /// The vertex attribute of surface.glsl that takes each instance's slot.
    static constexpr GLuint slot_location = 4;

    /// Binds a geometry's vertex array and its vertex animation texture.
    void bind(const std::shared_ptr<const DrawGeometry>& geometry);

    /// Binds a texture, whose copy is kept while `owner` lives. `premultiply` multiplies the colours by their alpha, so
    /// that those of transparent texels do not bleed into their neighbours. `coarsest_level` is the last mipmap to use.
    void bind(const std::shared_ptr<const void>& owner, const Texture& texture, const Material& material,
              bool premultiply, int coarsest_level);

    /// Frees the copies whose source has been destroyed.
    void drop_unused();

private:
    struct GpuMesh {
        explicit GpuMesh(const DrawGeometry& geometry);

        gl::Vertices vertices{3, 3, 4, 2};
        gl::Buffer indices;
        /// The vertex animation texture (VAT): the baked frames of all the model's clips.
        gl::Texture frames;
    };

    /// The GPU objects that live as long as one geometry or texture.
    struct Copies {
        std::optional<GpuMesh> mesh;
        std::map<std::pair<const Texture*, bool>, gl::Texture> textures;
    };

    std::map<std::weak_ptr<const void>, Copies, std::owner_less<>> by_owner_;
};

}  // namespace shoal::detail
