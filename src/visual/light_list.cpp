#include <shoal/visual/light_list.hpp>

#include <shoal/assets/color.hpp>
#include <shoal/math.hpp>

#include <algorithm>

#include "visual/shown_components.hpp"

namespace shoal {
namespace {

/// The light of the darkest grey of an 8-bit sRGB display.
constexpr float faintest_light = 1 / (255 * 12.92F);

float brightest_channel(const ShownLight& light) { return std::max({light.light.r, light.light.g, light.light.b}); }

vec3 shining_direction(const mat4x3& matrix) { return -math::normalize_or(matrix[2], {0, 0, 1}); }

}  // namespace

ShownLight ShownLight::of(const PointLight& light, const mat4x3& matrix, float exposure) {
    ShownLight shown{.position = matrix[3],
                     .light = srgb_to_linear(light.color) * (light.intensity / math::pi),
                     .casts_shadow = light.casts_shadow};
    shown.range = light.range > 0 ? light.range : std::sqrt(brightest_channel(shown) * exposure / faintest_light);
    return shown;
}

ShownLight ShownLight::of(const SpotLight& light, const mat4x3& matrix, float exposure) {
    ShownLight shown = of(PointLight{light.color, light.intensity, light.range, light.casts_shadow}, matrix, exposure);
    shown.direction = shining_direction(matrix);
    shown.cos_inner = math::cos(light.inner_angle);
    shown.cos_outer = math::cos(light.outer_angle);
    return shown;
}

vec4 ShownLight::bounds() const {
    if (cos_outer <= 0) return {position, range};
    // A wide cone fits the sphere over its rim. For a narrow one, the sphere must pass through its tip too.
    if (cos_outer < std::sqrt(0.5F))
        return {position + direction * (range * cos_outer), range * std::sqrt(1 - cos_outer * cos_outer)};
    const float radius = range / (2 * cos_outer);
    return {position + direction * radius, radius};
}

struct LightList::Sources {
    detail::ShownComponents<PointLight> points;
    detail::ShownComponents<SpotLight> spots;
    detail::ShownComponents<DirectionalLight> suns;
};

LightList::LightList() : sources_(std::make_unique<Sources>()) {}

LightList::~LightList() = default;

void LightList::update(const World& world, float exposure) {
    punctual_.clear();
    directional_.clear();
    problems_.clear();
    const auto add_punctual = [&](Entity /*entity*/, bool /*is_local*/, const auto& light, const mat4x3& matrix) {
        if (accepts(light.shoal_validate())) add(ShownLight::of(light, matrix, exposure));
    };
    sources_->points.each(world, add_punctual);
    sources_->spots.each(world, add_punctual);
    sources_->suns.each(world, [&](Entity /*entity*/, bool /*is_local*/, const DirectionalLight& light,
                                   const mat4x3& matrix) {
        if (!accepts(light.shoal_validate())) return;
        // One that is dark stays, or the Environment's sun would come back as it fades out.
        ShownLight shown = ShownLight::of(PointLight{light.color, light.intensity}, matrix, exposure);
        shown.direction = shining_direction(matrix);
        directional_.insert(
            std::ranges::upper_bound(directional_, brightest_channel(shown), std::greater(), brightest_channel), shown);
    });
}

void LightList::add(const PointLight& light, vec3 position, float exposure) {
    if (accepts(light.shoal_validate())) add(ShownLight::of(light, LocalToWorld::from(position).value, exposure));
}

bool LightList::accepts(const Status& validity) {
    if (validity) return true;
    std::string problem = "a light is left out: " + validity.error().message;
    if (std::ranges::count(problems_, problem) == 0) problems_.push_back(std::move(problem));
    return false;
}

void LightList::add(const ShownLight& light) {
    if (brightest_channel(light) > 0 && std::isfinite(glm::length(light.position) + light.range))
        punctual_.push_back(light);
}

}  // namespace shoal
