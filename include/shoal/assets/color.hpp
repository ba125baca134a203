#pragma once

#include <shoal/math/vector.hpp>

// The sRGB transfer function, which goes on above 1. It is for presentation: its bits differ between platforms.
namespace shoal {

vec3 srgb_to_linear(vec3 color);
vec3 linear_to_srgb(vec3 light);

}  // namespace shoal
