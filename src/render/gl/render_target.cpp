#include "render/gl/render_target.hpp"

#include <algorithm>

namespace shoal::detail {

Status RenderTarget::resize(const Format& format) {
    if (format == format_) return {};
    *this = RenderTarget();
    const Error refused{concat({"the graphics driver cannot draw ", format.size.x, " by ", format.size.y, " pixels"})};
    if (std::max(format.size.x, format.size.y) > std::min(gl::max_texture_side(), gl::limit(GL_MAX_RENDERBUFFER_SIZE)))
        return refused;
    format_ = format;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    if (format.color != GL_NONE) attach(GL_COLOR_ATTACHMENT0, format.color, color_, color_samples_);
    if (format.has_depth) attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, depth_, depth_samples_);
    bind();
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return {};
    format_ = {};
    return refused;
}

void RenderTarget::attach(GLenum point, GLenum format, GLuint texture, GLuint renderbuffer) const {
    const ivec2 size = format_.size;
    if (format_.samples > 1) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, format_.samples, format, size.x, size.y);
        return glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    }
    const bool is_depth = point == GL_DEPTH_ATTACHMENT;
    const GLenum type = is_depth ? GL_UNSIGNED_INT : format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_HALF_FLOAT;
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0,
                 is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, type, nullptr);
    gl::set_sampling(is_depth ? GL_NEAREST : GL_LINEAR, is_depth ? GL_NEAREST : GL_LINEAR);
    glBindTexture(GL_TEXTURE_2D, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture, 0);
}

void RenderTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    // These belong to the framebuffer, but a user's pass may take them for plain state.
    const GLenum buffer = format_.color == GL_NONE ? GL_NONE : GL_COLOR_ATTACHMENT0;
    glDrawBuffers(1, &buffer);
    glReadBuffer(buffer);
    glViewport(0, 0, format_.size.x, format_.size.y);
}

void RenderTarget::copy_to(const RenderTarget& other, GLbitfield what) const {
    blit(other.framebuffer_, ivec2(0), format_.size, what);
}

void RenderTarget::copy_to(GLuint framebuffer, ivec2 from, ivec2 to) const {
    blit(framebuffer, from, to, GL_COLOR_BUFFER_BIT);
}

void RenderTarget::blit(GLuint framebuffer, ivec2 from, ivec2 to, GLbitfield what) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl::PassState().apply();
    glBlitFramebuffer(0, 0, format_.size.x, format_.size.y, from.x, from.y, to.x, to.y, what, GL_NEAREST);
}

}  // namespace shoal::detail
