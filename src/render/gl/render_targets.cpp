#include "render/gl/render_targets.hpp"

#include <algorithm>

namespace shoal::detail {

Status SceneTarget::resize(ivec2 size, int samples) {
    if (size == size_ && samples == samples_) return {};
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
    const auto attach = [&](GLuint framebuffer, GLenum point, GLuint storage, GLenum format, int count) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, count > 1 ? std::min(count, most_samples) : 0, format, size.x,
                                         size.y);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
    };
    attach(resolved_, GL_COLOR_ATTACHMENT0, storage_[0], GL_RGBA8, 1);
    attach(multisampled_, GL_COLOR_ATTACHMENT0, storage_[1], GL_RGBA8, samples);
    attach(multisampled_, GL_DEPTH_ATTACHMENT, storage_[2], GL_DEPTH_COMPONENT24, samples);
    const bool complete =
        glGetError() == GL_NO_ERROR && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    size_ = complete ? size : ivec2(0);
    samples_ = samples;
    if (!complete) return Error{concat({"the graphics driver cannot draw ", size.x, " by ", size.y, " pixels"})};
    return {};
}

void SceneTarget::bind(bool resolved) const {
    glBindFramebuffer(GL_FRAMEBUFFER, resolved ? resolved_ : multisampled_);
    // These belong to the framebuffer, but a user's pass may take them for plain state.
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
}

void SceneTarget::bind_copy(glm::ivec4 viewport) {
    const ivec2 size(viewport.z, viewport.w);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
    glBindTexture(GL_TEXTURE_2D, copy_);
    if (std::exchange(copy_size_, size) == size) {
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, viewport.x, viewport.y, size.x, size.y);
    } else {
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, viewport.x, viewport.y, size.x, size.y, 0);
    }
    gl::set_sampling(GL_LINEAR, GL_LINEAR);
}

void SceneTarget::resolve() const { blit(multisampled_, resolved_); }

void SceneTarget::copy_to_window() const { blit(resolved_, 0); }

void SceneTarget::read(std::uint8_t* pixels) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size_.x, size_.y, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

void SceneTarget::blit(GLuint from, GLuint to) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl::PassState().apply();
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void ShadowMap::begin(int size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    if (std::exchange(size_, size) != size) {
        gl::bind(gl::Unit::shadows, GL_TEXTURE_2D, depths_);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, size, size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                     nullptr);
        gl::set_sampling(GL_LINEAR, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths_, 0);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    gl::bind(gl::Unit::shadows, GL_TEXTURE_2D, 0);
    glViewport(0, 0, size, size);
    gl::PassState().apply();
    glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace shoal::detail
