#include <shoal/visual/lights.hpp>

#include <cmath>

namespace shoal {

Status PointLight::shoal_validate() const {
    if (!glm::all(glm::lessThanEqual(glm::abs(color - 0.5F), vec3(0.5F))))
        return Error{"its color's parts must be from 0 to 1"};
    if (!(intensity >= 0 && std::isfinite(intensity)))
        return Error{detail::concat({"intensity must be finite, and 0 or more, not ", intensity})};
    if (!(range >= 0 && std::isfinite(range)))
        return Error{detail::concat({"range must be finite, and 0 or more, not ", range})};
    return {};
}

Status SpotLight::shoal_validate() const {
    if (!(inner_angle >= 0 && inner_angle <= outer_angle && outer_angle <= 1.571F))
        return Error{"its angles are in radians, and must rise from 0 over inner_angle and outer_angle to 1.57"};
    return PointLight{color, intensity, range}.shoal_validate();
}

Status DirectionalLight::shoal_validate() const { return PointLight{color, intensity}.shoal_validate(); }

}  // namespace shoal
