#pragma once

#include "render/gl/render_target.hpp"

namespace shoal::detail {

/// The framebuffers through which one camera's picture goes. The scene is drawn into the first, resolved if that is
/// multisampled, and tone-mapped if it is HDR. Where a step is not needed, the two targets round it are one.
class CameraTargets {
public:
    /// Prepares for a picture. It ends in `window` if that is not null, and must then have the window's size.
    Status resize(ivec2 size, int samples, bool is_hdr, RenderTarget* window);

    const RenderTarget& scene() const { return scene_ ? *scene_ : output(); }
    const RenderTarget& output() const { return window_ ? *window_ : output_; }

    /// Copies the scene's depths so far, and returns their texture, or 0 if there is no room. It binds the scene again.
    GLuint copy_depths();
    /// Resolves the scene, and returns the target that has it then: for HDR one of its own, and else the output.
    const RenderTarget& resolve() const;
    /// Copies the output into a texture, which it binds to the active unit.
    void bind_copy();
    /// Copies the output into a texture with mipmaps, whose first row is the top one as in a Texture.
    Status publish();
    /// That texture, or 0 if there has been none.
    GLuint published() const { return published_.size().x > 0 ? published_.color_texture() : 0; }

private:
    RenderTarget* window_ = nullptr;
    bool is_hdr_ = false;
    std::optional<RenderTarget> scene_;
    std::optional<RenderTarget> resolved_;
    RenderTarget output_;
    /// These have no storage until something asks for them.
    RenderTarget depths_;
    RenderTarget published_;
    gl::Texture copy_;
    ivec2 copy_size_{0};
};

}  // namespace shoal::detail
