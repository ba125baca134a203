#pragma once

#include <shoal/visual/assets.hpp>

#include <bitset>
#include <map>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// Selects a variant (permutation) of surface.glsl: each feature defines one macro.
class ShaderFeatures {
public:
    enum Feature : std::uint8_t {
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
        shadowed,
        fogged,
        count
    };

    ShaderFeatures& set(Feature feature, bool on) {
        bits_[feature] = on;
        return *this;
    }
    bool has(Feature feature) const { return bits_[feature]; }
    unsigned long key() const { return bits_.to_ulong(); }

private:
    std::bitset<count> bits_;
};

/// The compiled variants of surface.glsl. Each is compiled when it is first needed.
class ShaderVariants {
public:
    /// Returns the variant with these features and the user's `shader`, which may be null. The result lasts until the
    /// next call.
    const Result<gl::Program>& find(ShaderFeatures features, const std::shared_ptr<const Shader>& shader);

private:
    using Variants = std::map<unsigned long, Result<gl::Program>>;

    /// The compiled variants for each user-supplied Shader. An entry is dropped once its Shader is destroyed.
    std::map<std::weak_ptr<const Shader>, Variants, std::owner_less<>> with_shader_;
    Variants without_shader_;
};

}  // namespace shoal::detail
