#pragma once

#include <shoal/visual/draw_list.hpp>

#include "visual/batching/batch.hpp"

namespace shoal::detail {

/// Lists the shadow casters of each batch that matter to one face round a point or spot light. All lists of a frame
/// share one GPU buffer.
class CasterLists {
public:
    explicit CasterLists(GpuDevice& device) : buffer_(device.create_buffer(BufferUse::slots)) {}

    /// Gives up the lists of the last frame.
    void clear() {
        used_ = 0;
        bounds_.reset();
    }

    /// Culls the casters of `batches`, whose items are `items`. `bounds` is the sphere that the light reaches. The
    /// result lasts until the next call.
    ShadowCasters cull(const BatchingContext& context, std::span<const Batch* const> batches,
                       std::span<const DrawItem> items, const ShadowView& face, vec4 bounds);

private:
    /// One page of casters, and for each of its rows `bins::hidden` unless it is in the shadow map's volume.
    struct CulledPage {
        const Batch* batch;
        const InstancePage* page;
        std::array<std::uint8_t, max_page_rows> found = {};
    };

    /// Keeps the pages that have an instance within a light's reach, so that its six faces need not read the others.
    void find_pages(const BatchingContext& context, std::span<const Batch* const> batches, vec4 bounds);
    void cull_pages(const BatchingContext& context, const RenderView& view);
    void list(std::span<const CulledPage> pages, const DrawItem& item);

    std::unique_ptr<GpuBuffer> buffer_;
    std::size_t capacity_ = 0;
    std::size_t used_ = 0;

    /// The light that `pages_` are of.
    std::optional<vec4> bounds_;
    std::vector<CulledPage> pages_;
    /// One batch's slots, by whether they are mirrored and by LOD.
    std::array<std::vector<std::uint32_t>, 2 * bins::lod_count> groups_;
    std::vector<std::uint32_t> slots_;
    std::vector<ShadowCasters::Item> items_;
    std::vector<InstancedDraw> draws_;
};

}  // namespace shoal::detail
