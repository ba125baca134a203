#pragma once

#include "render/gl/state.hpp"

namespace shoal::detail {

/// A framebuffer with its storage. With one sample a pixel, that is textures which can be read.
class RenderTarget {
public:
    struct Format {
        ivec2 size{0};
        /// GL_NONE for depths alone.
        GLenum color = GL_RGBA8;
        int samples = 1;
        bool has_depth = false;

        friend bool operator==(const Format&, const Format&) = default;
    };

    /// Reallocates the storage if the format has changed. It may change the bindings of the framebuffer and of unit 0.
    Status resize(const Format& format);
    ivec2 size() const { return format_.size; }
    GLuint color_texture() const { return color_; }
    GLuint depth_texture() const { return depth_; }

    /// Binds the framebuffer for drawing and reading, with a viewport of all of it.
    void bind() const;
    /// Copies the colours or the depths into a target of this size, and resolves any multisampling on the way.
    void copy_to(const RenderTarget& other, GLbitfield what = GL_COLOR_BUFFER_BIT) const;
    /// Copies the colours into the rectangle between two corners of a framebuffer, which may turn them over.
    void copy_to(GLuint framebuffer, ivec2 from, ivec2 to) const;
    GLuint framebuffer() const { return framebuffer_; }

private:
    void attach(GLenum point, GLenum format, GLuint texture, GLuint renderbuffer) const;
    void blit(GLuint framebuffer, ivec2 from, ivec2 to, GLbitfield what) const;

    Format format_;
    gl::Framebuffer framebuffer_;
    gl::Texture color_;
    gl::Texture depth_;
    gl::Renderbuffer color_samples_;
    gl::Renderbuffer depth_samples_;
};

}  // namespace shoal::detail
