#pragma once

#include <shoal/visual/assets.hpp>

#include <bitset>
#include <map>

#include "render/gl.hpp"

namespace shoal::detail {

/// Selects a variant (permutation) of surface.glsl: each feature defines one macro.
class Features {
public:
    enum Feature : std::uint8_t {
        casts,
        glides,
        tinted,
        has_values,
        posed,
        sprite,
        faces_camera,
        textured,
        two_sided,
        sorts_sides,
        cutout,
        mixes,
        adds,
        lit,
        shadowed,
        fogged,
        count
    };

    Features& set(Feature feature, bool on) {
        bits_[feature] = on;
        return *this;
    }
    bool has(Feature feature) const { return bits_[feature]; }
    unsigned long key() const { return bits_.to_ulong(); }

private:
    std::bitset<count> bits_;
};

/// The compiled variants of surface.glsl. Each is compiled when it is first needed.
class SurfacePrograms {
public:
    /// Returns the variant with these features and the user's `shader`, which may be null. The result lasts until the
    /// next call.
    const Result<gl::Program>& find(Features features, const std::shared_ptr<const Shader>& shader);

private:
    using Variants = std::map<unsigned long, Result<gl::Program>>;

    /// The variants with each user's shader. They are dropped once that shader is gone.
    std::map<std::weak_ptr<const Shader>, Variants, std::owner_less<>> users_;
    Variants plain_;
};

}  // namespace shoal::detail
