// The rules of the singletons that say how pictures are taken.

#include <shoal/visual/post_effects.hpp>
#include <shoal/visual/sky_light.hpp>
#include <shoal/visual/uniforms.hpp>
#include <shoal/visual/viewports.hpp>

#include <algorithm>
#include <cmath>

namespace shoal {

Status Quality::shoal_validate() const {
    if (samples < 0 || samples > 16) return Error{"samples must be from 0 to 16"};
    if (shadow_size < 0 || shadow_size > 8192) return Error{"shadow_size must be from 0 to 8192"};
    if (!(detail > 0)) return Error{"detail must be over 0"};
    return {};
}

Status SkyLight::shoal_validate() const {
    if (!(intensity >= 0 && intensity <= 1e6F)) return Error{"intensity must be from 0 to 1000000"};
    return std::isfinite(rotation) ? Status() : Error{"rotation must be finite"};
}

Status PostEffects::shoal_validate() const {
    if (!(exposure >= 1e-6F && exposure <= 1e6F))
        return Error{"exposure is a factor, and must be from 0.000001 to 1000000"};
    if (!(bloom >= 0 && bloom <= 10)) return Error{"bloom must be from 0 to 10"};
    return bloom_threshold >= 0 && bloom_threshold <= 1e6F ? Status() : Error{"bloom_threshold must be 0 or more"};
}

Status Viewports::shoal_validate() const {
    const auto fits = [](vec4 area) {
        return glm::all(glm::greaterThanEqual(area, vec4(0))) && area.x + area.z <= 1.001F && area.y + area.w <= 1.001F;
    };
    constexpr const char* wrong = "an area is left, top, width and height, as shares of the window, and must lie in it";
    if (others.size() > max_others) return Error{detail::concat({"there may be ", max_others, " others at most"})};
    if (!fits(main)) return Error{detail::concat({"main: ", wrong})};
    for (std::size_t i = 0; i < others.size(); ++i) {
        const Status valid = fits(others[i].area) ? others[i].camera.shoal_validate() : Error{wrong};
        if (!valid) return Error{detail::concat({"others[", i, "]: ", valid.error().message})};
    }
    return {};
}

void GlobalUniforms::set(Uniform uniform) {
    const auto found = std::ranges::find(uniforms, uniform.name, &Uniform::name);
    (found == uniforms.end() ? uniforms.emplace_back() : *found) = std::move(uniform);
}

}  // namespace shoal
