#include <shoal/assets/color.hpp>

namespace shoal {

vec3 srgb_to_linear(vec3 color) {
    color = glm::max(color, 0.0F);
    return glm::mix(glm::pow((color + 0.055F) / 1.055F, vec3(2.4F)), color / 12.92F,
                    glm::lessThan(color, vec3(0.04045F)));
}

vec3 linear_to_srgb(vec3 light) {
    light = glm::max(light, 0.0F);
    // Written so that 1 gives exactly 1.
    const vec3 bright = 1.0F + 1.055F * (glm::pow(light, vec3(1 / 2.4F)) - 1.0F);
    return glm::mix(bright, 12.92F * light, glm::lessThan(light, vec3(0.0031308F)));
}

}  // namespace shoal
