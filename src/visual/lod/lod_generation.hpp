#pragma once

#include <shoal/visual/draw_list.hpp>

#include "visual/animation/keyframe_lookup.hpp"
#include "visual/model_asset.hpp"

namespace shoal::detail {

/// A model's DrawGeometry, with what culling and animation need besides. It is made when the model is first drawn.
struct LodGeometry : DrawGeometry {
    /// Takes the asset's levels of detail, or generates them by mesh simplification if it has none.
    explicit LodGeometry(std::shared_ptr<const ModelAsset> asset);

    /// Owns what `model` and `sheet` point to.
    std::shared_ptr<const ModelAsset> source;
    KeyframeLookup keyframes{*source};
    /// The bounding sphere in model space, round every pose.
    vec3 center{0};
    float radius = 0;
};

}  // namespace shoal::detail
