#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>
#include <shoal/visual/quality.hpp>

namespace shoal {

/// Singleton: the sky, the light and the fog.
struct Environment {
    static constexpr bool shoal_transient = true;

    /// The colours of the sky straight up, at the horizon and straight down. The fog has the colour of the sky behind
    /// it.
    vec3 above{0.24F, 0.48F, 0.82F};
    vec3 horizon{0.74F, 0.84F, 0.92F};
    vec3 below{0.36F, 0.42F, 0.5F};
    /// The ambient light. A surface that faces down gets half as much. A SkyLight takes its place.
    vec3 ambient{0.62F, 0.65F, 0.72F};
    /// The sun. The brightest DirectionalLight takes its place.
    vec3 sun_color{0.92F, 0.87F, 0.76F};
    vec3 towards_sun{0.4F, 0.75F, 0.5F};
    /// The radius of the sun's disc in the sky, in radians.
    float sun_size = 0.02F;
    /// Shadows fall within this many times the camera's distance of its target, or within `shadow_radius` units if that
    /// is more. With 0 for both there are none.
    float shadow_reach = 1.5F;
    float shadow_radius = 0;
    /// Things fade from `fog_start` beyond the camera's target, and are half gone `fog_depth` after that. A depth of 0
    /// means no fog.
    float fog_start = 0;
    float fog_depth = 0;
};
SHOAL_REFLECT(Environment, above, horizon, below, ambient, sun_color, towards_sun, sun_size, shadow_reach,
              shadow_radius, fog_start, fog_depth);

}  // namespace shoal
