#include "render/lighting/sky_lighting.hpp"

#include <shoal/assets/color.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/sky_light.hpp>

#include <algorithm>

#include "render/lighting/prefiltering.hpp"

namespace shoal::detail {
namespace {

constexpr int sky_cube_side = 128;
constexpr int sky_cube_levels = 6;

/// As `shoal_sky` of common.glsl, in linear light.
vec3 sky_gradient(const Environment& environment, vec3 direction) {
    const float level = 1 - std::abs(direction.y);
    return srgb_to_linear(
        glm::mix(direction.y > 0 ? environment.above : environment.below, environment.horizon, level * level * level));
}

void upload_light(GLenum target, int level, ivec2 size, const vec3* texels) {
    glTexImage2D(target, level, GL_RGB9_E5, size.x, size.y, 0, GL_RGB, GL_FLOAT, texels);
}

/// Uploads a panorama to the bound texture, with as many of its pixels as the driver takes.
void upload_panorama(const HdrImage& image) {
    const int step = (std::max(image.width, image.height) - 1) / gl::max_texture_side() + 1;
    std::vector<vec3> fewer;
    for (int y = 0; step > 1 && y < image.height; y += step) {
        for (int x = 0; x < image.width; x += step) fewer.push_back(image.pixels[std::size_t{1} * y * image.width + x]);
    }
    upload_light(GL_TEXTURE_2D, 0, (ivec2(image.width, image.height) + step - 1) / step,
                 (step > 1 ? fewer : image.pixels).data());
    gl::set_sampling(GL_LINEAR, GL_LINEAR, GL_REPEAT);
}

}  // namespace

gl::Texture SkyLighting::make_dfg() {
    constexpr int side = 32;
    static const std::vector<vec2> table = integrate_ggx(side);
    gl::Texture texture;
    gl::bind(gl::Unit::dfg, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16F, side, side, 0, GL_RG, GL_FLOAT, table.data());
    gl::set_sampling(GL_LINEAR, GL_LINEAR);
    return texture;
}

Status SkyLighting::update(const World& world, const Environment& environment, FrameUniforms& uniforms) {
    const auto* const sky = world.try_singleton<SkyLight>();
    Status status = sky ? sky->shoal_validate() : Status();
    const auto found = sky && status && !sky->image.empty() ? world.singleton<Assets>().hdr_image(sky->image)
                                                            : std::shared_ptr<const HdrImage>();
    if (!found || !*found) {
        image_.reset();
    } else if (!image_ || image_->source != *found) {
        prepare(world, *found);
    }

    if (!sky || !status) {
        const vec4 ambient(srgb_to_linear(environment.ambient), 0);
        uniforms.irradiance = {0.75F * ambient, 0.25F * ambient};
        uniforms.sky = {1, 0, 1, 0};
        return status;
    }
    const auto gradient = [&](vec3 direction) { return sky_gradient(environment, direction); };
    uniforms.irradiance = image_ ? image_->irradiance : irradiance_of(CubeImage::of(8, 1, gradient, world.jobs()));
    for (vec4& factor : uniforms.irradiance) factor *= sky->intensity;
    uniforms.sky = {std::cos(sky->rotation), std::sin(sky->rotation), sky->intensity, sky_cube_levels - 1};
    is_background_ = sky->is_background;
    return found ? Status() : found.error();
}

void SkyLighting::prepare(const World& world, std::shared_ptr<const HdrImage> source) {
    const HdrImage& image = *source;
    const auto light = [&](vec3 direction) { return sample_panorama(image, direction); };
    // Enough samples to meet every pixel, since one of them may be the sun.
    const int samples = std::clamp(image.width / (3 * sky_cube_side), 1, 12);
    CubeImage cube = CubeImage::of(sky_cube_side, samples, light, world.jobs());
    const PrefilteredImage& made = image_.emplace(PrefilteredImage{std::move(source), irradiance_of(cube)});

    gl::bind(gl::Unit::sky, GL_TEXTURE_CUBE_MAP, made.cube);
    for (int level = 0; const CubeImage& each : prefilter(std::move(cube), sky_cube_levels, world.jobs())) {
        for (GLenum face = 0; face < 6; ++face) {
            upload_light(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, ivec2(each.side),
                         &each.texels[each.texels.size() / 6 * face]);
        }
        ++level;
    }
    gl::set_sampling(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, sky_cube_levels - 1);
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, made.panorama);
    upload_panorama(image);
}

void SkyLighting::bind() const {
    gl::bind(gl::Unit::dfg, GL_TEXTURE_2D, dfg_);
    if (image_) gl::bind(gl::Unit::sky, GL_TEXTURE_CUBE_MAP, image_->cube);
}

}  // namespace shoal::detail
