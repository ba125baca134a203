#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/visual/quality.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace shoal {

/// Singleton: statistics of the last frame that was drawn, summed over its cameras.
struct RenderStats {
    static constexpr bool shoal_transient = true;

    /// Draw calls and triangles of meshes, sprites, particles and blocks, in the picture and the shadow maps together.
    std::uint64_t draws = 0;
    std::uint64_t triangles = 0;
    /// Instances that passed culling: for the picture, and for shadow maps.
    std::uint64_t seen = 0;
    std::uint64_t casting = 0;
    /// Bytes that were uploaded to the GPU: instance data, lists of visible instances, particles and block faces.
    std::uint64_t uploaded = 0;
    /// Processor time for culling, batching and filling buffers.
    float batching_ms = 0;
    /// For a HexWorld: the time to upload its new meshes, and the radius round the observer, in chunks, within which
    /// every chunk is drawn.
    float block_upload_ms = 0;
    float block_radius = 0;
    /// A sentence for each name that is not in the Assets, each shader that does not compile, and each report of a
    /// RenderPass. The picture shows them too. A cube stands in for a missing model, and the default shader for a
    /// broken one.
    std::vector<std::string> problems = {};
    /// The point and spot lights that reach into the picture, and the particles that may be alive.
    std::uint64_t lights = 0;
    std::uint64_t particles = 0;
    /// The tier that it was drawn at.
    QualityTier tier = QualityTier::high;
};
SHOAL_REFLECT(RenderStats, draws, triangles, seen, casting, uploaded, batching_ms, block_upload_ms, block_radius,
              problems, lights, particles, tier);

}  // namespace shoal
