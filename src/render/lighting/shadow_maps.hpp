#pragma once

#include "render/gl/state.hpp"

namespace shoal::detail {

/// Shadow maps of one size, as the layers of a depth texture.
class ShadowMaps {
public:
    /// `format` is GL_DEPTH_COMPONENT16 or 24.
    ShadowMaps(gl::Unit unit, GLenum format) : unit_(unit), format_(format) {}

    /// Makes room for at least so many maps.
    void reserve(int size, int layers);
    /// Binds one map as the framebuffer, with its viewport.
    void bind_layer(int layer) const;
    void bind_as_texture() const { gl::bind(unit_, GL_TEXTURE_2D_ARRAY, depths_); }

private:
    gl::Unit unit_;
    GLenum format_;
    int size_ = 0;
    int layers_ = 0;
    gl::Framebuffer framebuffer_;
    gl::Texture depths_;
};

}  // namespace shoal::detail
