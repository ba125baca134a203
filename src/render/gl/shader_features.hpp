#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shoal::detail {

/// Selects a variant (permutation) of a shader: each feature defines one macro. A software driver runs both sides of a
/// branch, so what a picture does not use must not be compiled in.
class ShaderFeatures {
public:
    enum Feature : std::uint8_t {
        // Of a whole picture, for lighting.glsl. The first seven are those of light.
        sun_shadows,
        cascades,
        lights,
        spot_lights,
        light_shadows,
        linear_sky,
        sky_image,
        fogged,
        tone_mapped,
        // Of one draw, for the surface shader and particles.glsl.
        shadow_pass,
        interpolates,
        tinted,
        has_values,
        animated,
        skinned,
        skin_lists,
        sprite,
        billboard,
        textured,
        two_sided,
        mixed_winding,
        cutout,
        alpha_blended,
        additive,
        lit,
        pbr,
        metallic_roughness_map,
        normal_map,
        occlusion_map,
        emissive_map,
        soft,
        trail,
        count
    };

    ShaderFeatures() = default;
    explicit ShaderFeatures(std::uint64_t key) : bits_(key) {}

    ShaderFeatures& set(Feature feature, bool on) {
        bits_ = on ? bits_ | bit(feature) : bits_ & ~bit(feature);
        return *this;
    }
    bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
    std::uint64_t key() const { return bits_; }

    /// These features without those of light.
    ShaderFeatures unlit() const { return ShaderFeatures(bits_ & ~(bit(fogged) - 1)); }

    /// The macros of these features, and then lighting.glsl.
    std::string preamble() const;

private:
    static constexpr std::uint64_t bit(Feature feature) { return std::uint64_t{1} << feature; }

    std::uint64_t bits_ = 0;
};

}  // namespace shoal::detail
