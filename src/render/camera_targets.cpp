#include "render/camera_targets.hpp"

namespace shoal::detail {

Status CameraTargets::resize(ivec2 size, int samples, bool is_hdr, RenderTarget* window) {
    const auto provide = [](std::optional<RenderTarget>& target, bool is_needed, const RenderTarget::Format& format) {
        if (!is_needed) return target.reset(), Status();
        return (target ? *target : target.emplace()).resize(format);
    };
    const GLenum color = is_hdr ? GL_RGBA16F : GL_RGBA8;
    samples = std::clamp(std::min(gl::max_samples(color), gl::max_samples(GL_DEPTH_COMPONENT24)), 1, samples);
    const bool has_own_scene = is_hdr || samples > 1;
    window_ = window;
    for (const Status& made : {(window ? *window : output_).resize({.size = size, .has_depth = !has_own_scene}),
                               provide(scene_, has_own_scene, {size, color, samples, true}),
                               provide(resolved_, is_hdr && samples > 1, {size, color})}) {
        if (!made) return made;
    }
    is_hdr_ = is_hdr;
    return {};
}

GLuint CameraTargets::copy_depths() {
    const bool has_room = static_cast<bool>(depths_.resize({scene().size(), GL_NONE, 1, true}));
    if (has_room) scene().copy_to(depths_, GL_DEPTH_BUFFER_BIT);
    scene().bind();
    return has_room ? depths_.depth_texture() : 0;
}

const RenderTarget& CameraTargets::resolve() const {
    const RenderTarget& resolved = resolved_ ? *resolved_ : is_hdr_ ? scene() : output();
    if (&resolved != &scene()) scene().copy_to(resolved);
    return resolved;
}

void CameraTargets::bind_copy() {
    const ivec2 size = output().size();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, output().framebuffer());
    glBindTexture(GL_TEXTURE_2D, copy_);
    if (std::exchange(copy_size_, size) != size)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, size.x, size.y);
    gl::set_sampling(GL_LINEAR, GL_LINEAR);
}

Status CameraTargets::publish() {
    const ivec2 size = output().size();
    if (Status made = published_.resize({size}); !made) return made;
    output().copy_to(published_.framebuffer(), {0, size.y}, {size.x, 0});
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, published_.color_texture());
    glGenerateMipmap(GL_TEXTURE_2D);
    return {};
}

}  // namespace shoal::detail
