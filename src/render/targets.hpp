#pragma once

#include "render/gl.hpp"

// What the renderer draws into.
namespace shoal::detail {

/// A multisampled picture, and a plain one to resolve it to. A window and a screenshot both come from the second, so
/// they have the same pixels.
class Picture {
public:
    /// Remakes both if the size or the samples are new.
    Status resize(ivec2 size, int samples);
    void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, drawn_); }
    /// Leaves the plain one bound, to be drawn over.
    void resolve() const;
    void copy_to_window() const;
    /// Three bytes a pixel, from the bottom row up.
    void read(std::uint8_t* pixels) const;

    ivec2 size() const { return size_; }

private:
    void blit(GLuint from, GLuint to) const;

    ivec2 size_{0};
    int samples_ = 0;
    gl::Framebuffer drawn_;
    gl::Framebuffer resolved_;
    gl::Renderbuffer storage_[3];
};

/// Depths as the sun sees them.
class ShadowMap {
public:
    /// Binds and clears it.
    void begin(int size);
    /// Offers it to shaders.
    void end() const { gl::bind(gl::Unit::shadows, GL_TEXTURE_2D, depths_); }

private:
    int size_ = 0;
    gl::Framebuffer framebuffer_;
    gl::Texture depths_;
};

}  // namespace shoal::detail
