#include "render/gl/shader_features.hpp"

#include <shoal/core/result.hpp>

namespace shoal::detail {
namespace {

constexpr std::string_view lighting_glsl =
#include "shaders/lighting.glsl.inc"
    ;

// clang-format off
/// The macro of each feature, after "SHOAL_", in the order of ShaderFeatures::Feature.
constexpr std::string_view feature_macros[ShaderFeatures::count] = {
    "SUN_SHADOWS", "CASCADES", "LIGHTS", "SPOT_LIGHTS", "LIGHT_SHADOWS", "LINEAR_SKY", "SKY_IMAGE", "FOGGED",
    "TONE_MAPPED",
    "SHADOW_PASS", "INTERPOLATES", "TINTED", "HAS_VALUES", "ANIMATED", "SKINNED", "SKIN_LISTS", "SPRITE", "BILLBOARD",
    "TEXTURED", "TWO_SIDED", "MIXED_WINDING", "CUTOUT", "ALPHA_BLENDED", "ADDITIVE", "LIT", "PBR",
    "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP", "SOFT", "TRAIL"};
// clang-format on

}  // namespace

std::string ShaderFeatures::preamble() const {
    std::string text;
    for (std::uint8_t feature = 0; feature < count; ++feature) {
        if (has(Feature{feature})) text += concat({"#define SHOAL_", feature_macros[feature], "\n"});
    }
    return text.append(lighting_glsl);
}

}  // namespace shoal::detail
