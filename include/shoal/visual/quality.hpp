#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>

namespace shoal {

/// A preset of the graphics settings.
enum class QualityTier : std::uint8_t {
    /// A window on the screen chooses by its frame time. One off screen takes `high`.
    automatic,
    low,
    medium,
    high
};
SHOAL_REFLECT_ENUM(QualityTier, automatic, low, medium, high);

/// What a QualityTier stands for.
struct TierFeatures {
    static constexpr int max_cascades = 3;
    static constexpr int max_shadowed_lights = 4;

    static constexpr TierFeatures of(QualityTier tier) {
        if (tier == QualityTier::low) return {1, 1, 0, 1, false};
        if (tier == QualityTier::medium) return {1, 2, 1, 1, true};
        return {4, max_cascades, max_shadowed_lights, 8, true};
    }

    /// Samples a pixel for multisample anti-aliasing (MSAA).
    int samples;
    /// The sun's shadow maps.
    int cascades;
    /// The point and spot lights that may cast shadows at once.
    int shadowed_lights;
    /// The most samples of anisotropic filtering.
    int anisotropy;
    /// Whether there are bloom, soft particles and shadows of blocks.
    bool has_effects;
};

/// Singleton: the graphics settings, which trade looks for speed.
struct Quality {
    static constexpr bool shoal_transient = true;

    /// Samples a pixel for MSAA: up to 16, or as many as the driver has. With 0 the tier decides.
    int samples = 0;
    /// The side of each of the sun's shadow maps, up to 8192. Those of other lights have a quarter of it. With 0 there
    /// are no shadows.
    int shadow_size = 2048;
    /// The LOD bias: levels of detail are chosen as if things were this many times their size on the screen.
    float detail = 1;
    /// Whether motion is interpolated between ticks. The picture is then up to one tick old.
    bool glide = true;
    QualityTier tier = QualityTier::automatic;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Quality, samples, shadow_size, detail, glide, tier);

}  // namespace shoal
