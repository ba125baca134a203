#pragma once

#include "render/gl/state.hpp"

// The framebuffers that the renderer draws into.
namespace shoal::detail {

/// The off-screen target of the scene: a multisampled framebuffer, and a single-sampled one that it is resolved to. The
/// window and a screenshot both come from the resolved one, so they have the same pixels.
class SceneTarget {
public:
    /// Reallocates both framebuffers if the size or the sample count has changed.
    Status resize(ivec2 size, int samples);
    /// Binds the multisampled framebuffer, or the resolved one, for drawing and reading.
    void bind(bool resolved) const;
    /// Resolves the multisampled framebuffer, and leaves the resolved one bound for drawing.
    void resolve() const;
    void copy_to_window() const;
    /// Copies a viewport of the resolved picture into a texture, which it binds to the active unit.
    void bind_copy(glm::ivec4 viewport);
    /// Reads the resolved picture back: three bytes a pixel, from the bottom row up.
    void read(std::uint8_t* pixels) const;

    ivec2 size() const { return size_; }

private:
    void blit(GLuint from, GLuint to) const;

    ivec2 size_{0};
    int samples_ = 0;
    gl::Framebuffer multisampled_;
    gl::Framebuffer resolved_;
    gl::Renderbuffer storage_[3];
    /// The texture of `bind_copy`. It has no storage until a post-processing pass asks for it.
    gl::Texture copy_;
    ivec2 copy_size_{0};
};

/// The shadow map: a depth texture of the scene as the sun sees it.
class ShadowMap {
public:
    /// Binds the shadow map as the framebuffer, `size` texels a side, and clears it.
    void begin(int size);
    /// Binds the shadow map as the sampler u_shadows.
    void bind_as_texture() const { gl::bind(gl::Unit::shadows, GL_TEXTURE_2D, depths_); }

private:
    int size_ = 0;
    gl::Framebuffer framebuffer_;
    gl::Texture depths_;
};

}  // namespace shoal::detail
