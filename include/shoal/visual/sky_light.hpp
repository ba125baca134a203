#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>

#include <string>

namespace shoal {

/// Singleton: image-based lighting. While the world has one, surfaces are lit by the sky that they see, in place of
/// `Environment::ambient`.
struct SkyLight {
    static constexpr bool shoal_transient = true;

    /// The name of an HdrImage in the Assets. With none, the light is that of the Environment's sky colours.
    std::string image = {};
    /// Multiplies the light.
    float intensity = 1;
    /// Turns the image about +y, in radians.
    float rotation = 0;
    /// Whether the image is also drawn behind the scene (a skybox).
    bool is_background = true;

    Status shoal_validate() const;
};
SHOAL_REFLECT(SkyLight, image, intensity, rotation, is_background);

}  // namespace shoal
