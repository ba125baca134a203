#include "render/lighting/shadow_maps.hpp"

namespace shoal::detail {

void ShadowMaps::reserve(int size, int layers) {
    if (size == size_ && layers <= layers_) return;
    size_ = size;
    layers_ = layers;
    bind_as_texture();
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, static_cast<GLint>(format_), size, size, layers, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, nullptr);
    gl::set_sampling(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_TEXTURE_2D_ARRAY);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void ShadowMaps::bind_layer(int layer) const {
    gl::bind(unit_, GL_TEXTURE_2D_ARRAY, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depths_, 0, layer);
    const GLenum no_colors = GL_NONE;
    glDrawBuffers(1, &no_colors);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, size_, size_);
}

}  // namespace shoal::detail
