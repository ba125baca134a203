#pragma once

#include <map>

#include "render/gl.hpp"
#include "visual/geometry.hpp"

namespace shoal::detail {

/// Sends each mesh and texture to the card when it is first needed, and drops it when its source is gone.
class Uploads {
public:
    /// The attribute of surface.glsl that takes the slots.
    static constexpr GLuint slot_location = 4;

    /// Binds its vertex array and its baked frames.
    void bind(const std::shared_ptr<const Geometry>& geometry);

    /// Where its alpha counts, the colours are multiplied by it, so that those of hidden pixels do not seep into their
    /// neighbours.
    void bind(const std::shared_ptr<const void>& owner, const Texture& texture, const Material& material,
              bool alpha_counts, int coarsest_level);

    void drop_unused();

private:
    struct CardMesh {
        explicit CardMesh(const Geometry& geometry);

        gl::Vertices vertices{3, 3, 4, 2};
        gl::Buffer indices;
        gl::Texture frames;
    };

    struct Owned {
        std::optional<CardMesh> mesh;
        std::map<std::pair<const Texture*, bool>, gl::Texture> textures;
    };

    std::map<std::weak_ptr<const void>, Owned, std::owner_less<>> by_owner_;
};

}  // namespace shoal::detail
