#include "visual/batching/caster_lists.hpp"

#include <shoal/ecs/world.hpp>
#include <shoal/jobs/job_system.hpp>

#include <algorithm>

namespace shoal::detail {

void CasterLists::find_pages(const BatchingContext& context, std::span<const Batch* const> batches, vec4 bounds) {
    RenderView view;
    view.frustum = CullingVolume::around(bounds);
    pages_.clear();
    for (const Batch* batch : batches) {
        for (const InstancePage* page : batch->shape().casts_shadow ? batch->pages() : PageSpan()) {
            if (page->only_bin != bins::hidden && cull_whole_page(view, {}, page->bounds) != bins::hidden)
                pages_.push_back({batch, page});
        }
    }
    cull_pages(context, view);
    std::erase_if(pages_, [](const CulledPage& each) {
        const std::span found = std::span(each.found).first(each.page->rows.matrices.size());
        return std::cmp_equal(std::ranges::count(found, bins::hidden), found.size());
    });
}

void CasterLists::cull_pages(const BatchingContext& context, const RenderView& view) {
    context.world->jobs().parallel_for(pages_.size(), 16, [&](std::size_t first, std::size_t end) {
        for (CulledPage& each : std::span(pages_).subspan(first, end - first)) {
            const CullingShape sphere{each.batch->shape().center, each.batch->shape().radius};
            cull_instances(context.simd, view, sphere, each.page->rows.matrices, each.found.data(), nullptr);
        }
    });
}

ShadowCasters CasterLists::cull(const BatchingContext& context, std::span<const Batch* const> batches,
                                std::span<const DrawItem> items, const ShadowView& face, vec4 bounds) {
    if (std::exchange(bounds_, bounds) != bounds) find_pages(context, batches, bounds);
    RenderView view;
    view.frustum = face.casters;
    cull_pages(context, view);

    slots_.clear();
    items_.clear();
    draws_.clear();
    draws_.reserve(groups_.size() * batches.size());  // The items hold spans of them.
    auto next = pages_.begin();
    for (std::size_t index = 0; index < batches.size(); ++index) {
        const auto first = next;
        while (next != pages_.end() && next->batch == batches[index]) ++next;
        if (first != next) list({first, next}, items[index]);
    }

    const std::size_t offset = std::exchange(used_, used_ + slots_.size());
    if (used_ > capacity_) buffer_->grow((capacity_ = 2 * used_) * sizeof(std::uint32_t));
    if (!slots_.empty()) buffer_->write(offset * sizeof(std::uint32_t), std::as_bytes(std::span(slots_)));
    return {buffer_.get(), items_};
}

/// An instance keeps the LOD that the camera has chosen, or its shadow would not fit its surface.
void CasterLists::list(std::span<const CulledPage> pages, const DrawItem& item) {
    const Batch& batch = *pages.front().batch;
    for (const auto& [owner, page, found] : pages) {
        for (std::uint32_t row = 0; row < page->rows.matrices.size(); ++row) {
            const std::uint8_t bin = batch.slots().bin_of(page->first_slot + row);
            if (found[row] != bins::hidden && bins::casts(bin))
                groups_[bin / bins::passes_per_lod].push_back(page->first_slot + row);
        }
    }
    const std::size_t first_draw = draws_.size();
    for (int group = 0; group < 2 * bins::lod_count; ++group) {
        std::vector<std::uint32_t>& slots = groups_[group];
        if (slots.empty()) continue;
        const DrawRange range{static_cast<std::uint32_t>(used_ + slots_.size()),
                              static_cast<std::uint32_t>(slots.size())};
        draws_.push_back({range, group % bins::lod_count, group >= bins::lod_count});
        slots_.insert(slots_.end(), slots.begin(), slots.end());
        slots.clear();
    }
    if (draws_.size() > first_draw) items_.push_back({&item, std::span(draws_).subspan(first_draw)});
}

}  // namespace shoal::detail
