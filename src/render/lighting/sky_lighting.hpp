#pragma once

#include <shoal/assets/hdr_image.hpp>
#include <shoal/visual/environment.hpp>

#include <memory>

#include "render/frame_uniforms.hpp"

namespace shoal {
class World;
}

namespace shoal::detail {

/// The light that comes from all round: the Environment's ambient light, its sky colours, or an HDR image.
class SkyLighting {
public:
    /// Follows the world's SkyLight, and fills in the uniforms. The error is that of a missing image.
    Status update(const World& world, const Environment& environment, FrameUniforms& uniforms);

    bool has_image() const { return image_.has_value(); }
    /// Whether the image is the background, and that as a panorama.
    bool shows_image() const { return image_ && is_background_; }
    GLuint panorama() const { return image_ ? GLuint{image_->panorama} : 0; }

    /// Binds u_sky and u_dfg.
    void bind() const;

private:
    struct PrefilteredImage {
        std::shared_ptr<const HdrImage> source;
        std::array<vec4, 9> irradiance = {};
        gl::Texture cube = {};
        gl::Texture panorama = {};
    };

    void prepare(const World& world, std::shared_ptr<const HdrImage> source);

    std::optional<PrefilteredImage> image_;
    bool is_background_ = false;
    gl::Texture dfg_ = make_dfg();

    static gl::Texture make_dfg();
};

}  // namespace shoal::detail
