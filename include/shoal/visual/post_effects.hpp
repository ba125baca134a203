#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>

namespace shoal {

/// How light that is brighter than white is brought onto the display.
enum class ToneMapping : std::uint8_t {
    /// Each channel is clipped.
    none,
    /// Leaves light under 0.76 as it is, and eases the rest towards white with its hue kept. It is Khronos's PBR
    /// Neutral
    /// without the toe, which would darken matte surfaces.
    neutral,
    /// A fit of the ACES curve, with more contrast.
    filmic
};
SHOAL_REFLECT_ENUM(ToneMapping, none, neutral, filmic);

/// Singleton: what the camera makes of the scene's light. A world without one shows the light as it is, clipped at
/// white, and pays for none of this. The HUD is left alone.
struct PostEffects {
    static constexpr bool shoal_transient = true;

    /// Multiplies all light, before the rest.
    float exposure = 1;
    ToneMapping tone_mapping = ToneMapping::neutral;
    /// The share of the light over `bloom_threshold` that is spread round it as a glow. The low tier has none.
    float bloom = 0.3F;
    float bloom_threshold = 1;

    Status shoal_validate() const;
};
SHOAL_REFLECT(PostEffects, exposure, tone_mapping, bloom, bloom_threshold);

}  // namespace shoal
