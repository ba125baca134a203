#include <shoal/visual/draw_list.hpp>

#include <algorithm>

#include "visual/batching/batcher.hpp"
#include "visual/batching/caster_lists.hpp"

namespace shoal {
namespace {

using detail::Batch;

/// For each LOD, mirrored and not, a draw for the picture and one for each cascade; and the sorted draw.
constexpr std::size_t max_draws_per_item = 2 * Assets::max_levels * (1 + TierFeatures::max_cascades) + 1;

InstanceBuffers buffers_of(const Batch& batch) {
    return {.indices = &batch.slots().buffer(),
            .matrices = &batch.matrices().current(),
            .previous_matrices = &batch.matrices().previous(),
            .previous_offsets = batch.matrices().slot_offsets(),
            .tints = batch.tints(),
            .values = batch.values(),
            .animation = batch.animation()};
}

/// Appends the draws of a batch for the picture, or for a cascade, and returns them.
std::span<const InstancedDraw> add_draws_by_lod(std::vector<InstancedDraw>& draws, const Batch& batch,
                                                std::optional<int> cascade = {}, int finest = 0) {
    const std::size_t first = draws.size();
    for (const bool mirrored : {false, true}) {
        for (int lod = 0; lod < detail::bins::lod_count; ++lod) {
            const DrawRange range =
                cascade ? batch.slots().shadow_casters(mirrored, lod, *cascade) : batch.slots().visible(mirrored, lod);
            if (range.count > 0) draws.push_back({range, std::max(lod, finest), mirrored});
        }
    }
    return std::span(draws).subspan(first);
}

auto add_casters(std::vector<InstancedDraw>& draws, const Batch& batch, const RenderView& view) {
    decltype(DrawItem::shadow_casters) casters;
    for (std::size_t index = 0; index < std::max<std::size_t>(view.cascades.size(), 1); ++index) {
        const float texel = view.cascades.empty() ? 0 : view.cascades[index].texel;
        casters.at(index) = add_draws_by_lod(draws, batch, static_cast<int>(index), batch.shadow_lod(texel));
    }
    return casters;
}

std::span<const InstancedDraw> add_sorted_draw(std::vector<InstancedDraw>& draws, const Batch& batch) {
    if (batch.slots().sorted().count == 0) return {};
    draws.push_back({.instances = batch.slots().sorted()});
    return std::span(draws).last(1);
}

}  // namespace

Blend effective_blend(const Look& look, const Material& material) {
    if (look.blend != Blend::automatic) return look.blend;
    if (look.color.a < 1 || material.alpha == Material::Alpha::blend) return Blend::mix;
    return material.alpha == Material::Alpha::cutout ? Blend::cutout : Blend::automatic;
}

DrawList::DrawList(GpuDevice& device)
    : batcher_(std::make_unique<detail::Batcher>(device)), casters_(std::make_unique<detail::CasterLists>(device)) {}

DrawList::~DrawList() = default;

void DrawList::update(const World& world, const RenderView& view, float lag,
                      std::span<const ImmediateInstances> immediate) {
    for (const ImmediateInstances& some : immediate) {
        SHOAL_REQUIRE(some.look && some.tints.size() == some.matrices.size(),
                      "ImmediateInstances need a Look, and a tint for each matrix");
    }
    // The items go first, or their references would keep the batcher from freeing unused geometry.
    items_.clear();
    draws_.clear();
    casters_->clear();
    batcher_->update(world, view, lag, immediate);

    // The items hold spans of the draws, which therefore must not be reallocated.
    draws_.reserve(max_draws_per_item * batcher_->batches().size());
    for (const Batch* batch : batcher_->batches()) {
        items_.push_back({.look = &batch->look(),
                          .geometry = batch->resources().geometry,
                          .texture = batch->resources().texture,
                          .shader = batch->resources().shader,
                          .buffers = buffers_of(*batch),
                          .live_poses = batch->live_poses(),
                          .interpolation = batch->matrices().blend_factor(),
                          .max_interpolated_distance = batch->matrices().max_interpolated_distance(),
                          .visible = add_draws_by_lod(draws_, *batch),
                          .shadow_casters = add_casters(draws_, *batch, view),
                          .back_to_front = add_sorted_draw(draws_, *batch),
                          .mean_depth = batch->slots().mean_depth(),
                          .has_mirrored = batch->slots().has_mirrored()});
    }
}

ShadowCasters DrawList::cull_casters(const ShadowView& face, vec4 bounds) {
    return items_.empty() ? ShadowCasters()
                          : casters_->cull(batcher_->context(), batcher_->batches(), items_, face, bounds);
}

std::size_t DrawList::uploaded_bytes() const { return batcher_->uploaded_bytes(); }

std::span<const std::string> DrawList::problems() const { return batcher_->problems(); }

}  // namespace shoal
