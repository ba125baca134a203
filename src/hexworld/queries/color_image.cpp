// A ray-cast picture of the blocks.

#include <shoal/core/float_mode.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/hexworld/eye.hpp>

#include <cmath>

#include "hexworld/queries/pinhole.hpp"

namespace shoal {
namespace detail::hex {
namespace {

/// How bright each face of a block is, in the order of HexSide, under a high sun in the south-east.
constexpr float face_brightness[8] = {0.8F, 0.86F, 0.74F, 0.62F, 0.56F, 0.68F, 1, 0.5F};

vec3 sky_towards(vec3 direction) {
    constexpr vec3 horizon(0.8F, 0.88F, 0.95F);
    constexpr vec3 zenith(0.3F, 0.52F, 0.88F);
    return glm::mix(horizon, zenith, std::sqrt(std::max(direction.y, 0.0F)));
}

/// The colour of an opaque block where a ray has met it.
vec3 shaded(const KindDefinition& definition, const Ray& ray, const BlockHit& hit) {
    constexpr float thin_top = 0.25F;
    const float height = ray.origin.y + ray.direction.y * hit.distance - static_cast<float>(hit.cell.y);
    const float under = height < 1 - thin_top ? definition.under.a : 0;
    // Each block is a little lighter or darker than the next, or a plain would show neither its grid nor any motion.
    const std::uint64_t noise = Hasher().add(hit.cell.x).add(hit.cell.y).add(hit.cell.z).value();
    const float tone = 1 - static_cast<float>(noise & 255) * (0.08F / 255);
    return glm::mix(vec3(definition.color), vec3(definition.under), under) *
           (face_brightness[static_cast<int>(hit.side)] * tone);
}

/// The colour that one ray sees, by alpha compositing from front to back. Each translucent kind tints the ray once,
/// however many of its blocks lie on the way, so a thick roof of glass is as clear as a thin one.
vec3 color_along(const HexWorld& world, const Ray& ray, float reach) {
    const vec3 sky = sky_towards(ray.direction);
    KindSet stops = world.kinds().opaque() | world.kinds().translucent();
    vec3 color(0);
    float transmittance = 1;
    while (transmittance > 0) {
        const BlockHit hit = cast_ray(world, ray, reach, stops);
        if (!hit) break;
        const KindDefinition& definition = world.kinds()[hit.block.kind()];
        const float alpha = definition.color.a;
        const float haze = hit.distance / reach;
        const vec3 surface = alpha < 1 ? vec3(definition.color) : shaded(definition, ray, hit);
        color += glm::mix(surface, sky, haze * haze) * (transmittance * alpha);
        transmittance *= 1 - alpha;
        stops.bits &= ~KindSet{hit.block.kind()}.bits;
    }
    return color + sky * transmittance;
}

}  // namespace
}  // namespace detail::hex

void draw_blocks(const HexWorld& world, const EyeView& view, int width, int height, std::span<std::uint8_t> rgb) {
    const DefaultFloatMode float_mode;
    const detail::hex::Pinhole pinhole(view, width, height);
    SHOAL_REQUIRE(rgb.size() == 3 * pinhole.pixels(), "a picture of ", width, " by ", height, " takes ",
                  3 * pinhole.pixels(), " bytes, not ", rgb.size());
    std::size_t byte = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const vec3 color = detail::hex::color_along(world, pinhole.ray(x, y), view.reach);
            for (int channel = 0; channel < 3; ++channel)
                rgb[byte++] = static_cast<std::uint8_t>(std::lround(255 * std::min(color[channel], 1.0F)));
        }
    }
}

}  // namespace shoal
