#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

// Punctual lights, in the units of glTF's KHR_lights_punctual. An entity's LocalToWorld places one, and its scale does
// not count. Colours are sRGB. Like a Look, a light is saved but not hashed.
namespace shoal {

/// A light that shines from its entity's origin in all directions.
struct PointLight {
    static constexpr bool shoal_transient = true;

    vec3 color{1};
    /// In candela.
    float intensity = 1;
    /// The distance at which the light has ended, or 0 for no limit.
    float range = 0;
    /// Whether it casts shadows, while it is among the few such lights that are nearest to the camera.
    bool casts_shadow = false;

    Status shoal_validate() const;
};
SHOAL_REFLECT(PointLight, color, intensity, range, casts_shadow);

/// A light that shines in a cone along its entity's -z.
struct SpotLight {
    static constexpr bool shoal_transient = true;

    vec3 color{1};
    /// In candela.
    float intensity = 1;
    /// The distance at which the light has ended, or 0 for no limit.
    float range = 0;
    /// The angles from the cone's axis at which the light begins to fade and has ended, in radians, up to a right
    /// angle.
    float inner_angle = 0;
    float outer_angle = 0.7853982F;
    /// As for a PointLight.
    bool casts_shadow = false;

    Status shoal_validate() const;
};
SHOAL_REFLECT(SpotLight, color, intensity, range, inner_angle, outer_angle, casts_shadow);

/// A light that shines along its entity's -z from infinitely far away. The brightest is the sun, in place of the
/// Environment's, and casts shadows.
struct DirectionalLight {
    static constexpr bool shoal_transient = true;

    vec3 color{1};
    /// In lux.
    float intensity = 1;

    Status shoal_validate() const;
};
SHOAL_REFLECT(DirectionalLight, color, intensity);

}  // namespace shoal
