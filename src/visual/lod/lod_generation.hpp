#pragma once

#include "visual/animation/keyframe_lookup.hpp"

namespace shoal::detail {

/// A stretch of indices or of instances.
struct DrawRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// A model with its levels of detail, as the graphics card gets it.
struct LodGeometry {
    struct Level {
        /// It is used while the bounding sphere is at most this many pixels across.
        float pixels = INFINITY;
        /// Of `indices`, for each part of the model.
        std::vector<DrawRange> parts;
        /// How far its vertices are pushed out along their normals.
        float inflation = 0;
    };

    /// Simplifies a model that has no levels of its own.
    explicit LodGeometry(std::shared_ptr<const ModelAsset> asset);

    std::shared_ptr<const ModelAsset> source;
    KeyframeLookup keyframes{*source};
    /// The model's own come first. Made levels use no others, so they share its baked frames.
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    /// The finest first.
    std::vector<Level> levels;
    /// A sphere round every pose.
    vec3 center{0};
    float radius = 0;
};

}  // namespace shoal::detail
