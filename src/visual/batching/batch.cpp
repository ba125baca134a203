#include "visual/batching/batch.hpp"

#include <algorithm>

#include "visual/lod/lod_selection.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t pages_per_job = 16;
/// A batch may always keep this many unused slots without counting as fragmented.
constexpr std::size_t spare_slots = 16'384;

/// How much further than any of its model's clips a live pose may reach before culling could cut it off.
constexpr float reach_of_live_poses = 2;

/// Packs a colour as RGBA8, with red in the lowest byte. A NaN counts as 0.
std::uint32_t pack_color(vec4 color) {
    std::uint32_t packed = 0;
    for (int i = 3; i >= 0; --i)
        packed = packed << 8 | static_cast<std::uint32_t>(std::lrint(std::min(std::max(0.0F, color[i]), 1.0F) * 255));
    return packed;
}

}  // namespace

Batch::Batch(Look look, GpuDevice& device, bool wants_poses)
    : look_(std::move(look)),
      device_(device),
      wants_poses_(wants_poses),
      matrices_(device, look_.max_glide),
      list_(device) {}

InstancePage& Batch::add_page(std::size_t capacity) {
    SHOAL_REQUIRE(capacity <= max_page_rows, "a page cannot have ", capacity, " rows");
    pages_.push_back({static_cast<std::uint32_t>(slots_), static_cast<std::uint32_t>(capacity),
                      static_cast<std::uint32_t>(pages_.size())});
    list_.add_page();
    slots_ += (capacity + slot_alignment - 1) / slot_alignment * slot_alignment;
    return pages_.back();
}

void Batch::submit(InstancePage& page, const PageRows& rows, std::uint64_t frame) {
    page.rows = rows;
    page.rows.rearranged |= std::exchange(page.submitted_in, frame) + 1 != frame;
    page.rows.moved |= page.rows.rearranged;
    page.rows.attributes_changed |= page.rows.rearranged;
    page.dirty = {};
    submitted_.push_back(&page);
    submitted_slots_ += page.capacity + slot_alignment;
}

void Batch::begin(const BatchingContext& context, Resources resources, std::vector<PageJob>& jobs) {
    previous_.swap(live_);
    live_.swap(submitted_);
    submitted_.clear();
    const std::size_t needed = std::exchange(submitted_slots_, 0);
    frames_wasting_ = slots_ > 4 * needed + spare_slots ? frames_wasting_ + 1 : 0;
    could_fit_ = needed <= device_.max_instances();
    if (!fits()) live_.clear();
    const bool has_new_geometry = set_resources(std::move(resources));
    if (has_new_geometry) {
        for (InstancePage* page : live_)
            page->rows.rearranged = page->rows.moved = page->rows.attributes_changed = true;
    }
    rebuilds_list_ = live_ != previous_;
    moved_ = std::ranges::any_of(live_, [](const InstancePage* page) { return page->rows.moved; });
    grow_buffers();
    matrices_.begin(context, live_, moved_, previous_.empty());

    const auto needs_work = [&](const InstancePage* page) {
        return page->rows.attributes_changed || page->rows.playbacks || matrices_.needs_entity_ids(context, *page);
    };
    if (!(moved_ || has_poses_ || context.view_changed || rebuilds_list_ || std::ranges::any_of(live_, needs_work)))
        return;
    const std::size_t pages = has_poses_ ? 1 : pages_per_job;
    for (std::size_t first = 0; first < live_.size(); first += pages)
        jobs.push_back({this, std::span(live_).subspan(first, std::min(pages, live_.size() - first))});
}

/// Takes this frame's assets, and returns whether the geometry is another than before.
bool Batch::set_resources(Resources resources) {
    const bool is_new = resources.geometry != resources_.geometry;
    resources_ = std::move(resources);
    if (!is_new) return false;
    const LodGeometry& geometry = *resources_.geometry;
    const bool faces_camera = geometry.sheet && geometry.sheet->faces_camera;
    has_poses_ = wants_poses_ && geometry.skin;
    poses_.forget_all();
    const float reach = has_poses_ ? reach_of_live_poses : 1;
    shape_ = {.center = geometry.center,
              .radius = reach * geometry.radius + std::max(0.0F, look_.margin),
              .splits_mirrored = !geometry.sheet};
    for (const DrawGeometry::Lod& lod : std::span(geometry.lods).subspan(1))
        shape_.lod_thresholds.push_back(reach * lod.max_pixels);
    is_translucent_ = false;
    for (const Model::Part& part : geometry.source->model.parts) {
        is_translucent_ |= effective_blend(look_, part.material) == Blend::mix;
        shape_.casts_shadow |=
            look_.casts_shadow && !faces_camera && writes_depth(effective_blend(look_, part.material));
    }
    return true;
}

void Batch::grow_buffers() {
    if (!moved_) return;
    if (slots_ > capacity_) {
        capacity_ = std::min(std::max(slots_, capacity_ + capacity_ / 2), device_.max_instances());
        matrices_.grow(capacity_);
        list_.grow(capacity_);
    }
    const auto any_has = [&](auto PageRows::* array) {
        return std::ranges::any_of(live_, [&](const InstancePage* page) { return page->rows.*array != nullptr; });
    };
    tints_.reserve(device_, capacity_, any_has(&PageRows::tints));
    values_.reserve(device_, capacity_, any_has(&PageRows::values));
    animation_.reserve(
        device_, capacity_,
        has_poses_ || (!resources_.geometry->source->model.clips.empty() && any_has(&PageRows::playbacks)));
}

void Batch::cull(const BatchingContext& context, PageJob& job) {
    for (InstancePage* page : job.pages) {
        job.rebinned |= cull_page(context, *page);
        matrices_.update_slot_offsets(context, *page);
        update_attributes(*page);
        job.max_radius = std::max(job.max_radius, page->bounds.max_radius);
        for (const auto [bin, count] : list_.counts_of(*page)) job.cursors[bin] += count;
    }
    finish_copies();
}

/// Culls a page if it or the view has changed. Returns whether any instance is in another bin now.
bool Batch::cull_page(const BatchingContext& context, InstancePage& page) {
    LocalToWorld* const copy = matrices_.mapped_destination(page);
    const bool must_read = page.rows.moved || copy;
    if (!must_read && !context.view_changed) return false;

    std::array<std::uint8_t, max_page_rows> found;
    if (const auto bin = must_read ? std::nullopt : cull_whole_page(context.view, shape_, page.bounds)) {
        if (bin == page.only_bin) return false;
        found.fill(*bin);
    } else {
        page.bounds = cull_instances(context.simd, context.view, shape_, page.rows.matrices, found.data(), copy);
    }
    return list_.set_bins(context.simd, page, found.data());
}

void Batch::update_attributes(InstancePage& page) {
    const PageRows& rows = page.rows;
    if (rows.tints && rows.attributes_changed)
        tints_.update(page, [&](std::size_t row, std::uint32_t /*old*/) { return pack_color(rows.tints[row].color); });
    if (rows.values && rows.attributes_changed)
        values_.update(page, [&](std::size_t row, vec4 /*old*/) { return rows.values[row].values; });
    if (has_poses_ || !rows.playbacks || !animation_.buffer() || page.only_bin == bins::hidden) return;
    const KeyframeLookup& keyframes = resources_.geometry->keyframes;
    animation_.update(page, [&](std::size_t row, const AnimationSample& old) {
        return list_.is_hidden(page.first_slot + row) ? old : keyframes.sample(rows.playbacks[row], rows.lag_seconds);
    });
}

void Batch::plan(const BatchingContext& context, std::span<PageJob> jobs) {
    for (const InstancePage* page : rebuilds_list_ ? PageSpan(previous_) : PageSpan()) {
        if (page->submitted_in != context.frame) matrices_.clear_entities(*page);
    }
    if (!jobs.empty()) max_radius_ = std::ranges::max_element(jobs, {}, &PageJob::max_radius)->max_radius;
    rebuilds_list_ |= std::ranges::any_of(jobs, &PageJob::rebinned);
    if (rebuilds_list_) list_.plan(jobs, is_translucent_);
    if (has_poses_) plan_poses(context.glide);
}

/// Gives a pose to each instance that the camera or the sun sees.
void Batch::plan_poses(std::uint64_t glide) {
    poses_.begin(*resources_.geometry->skin);
    std::uint32_t next = 0;
    for (InstancePage* page : live_) {
        page->first_pose = next;
        for (std::size_t row = 0; row < page->rows.matrices.size(); ++row) {
            if (!list_.is_hidden(page->first_slot + row)) next = poses_.add(page->rows.entities[row]) + 1;
        }
    }
    poses_.finish_adding(glide);
}

void Batch::sample_poses(const BatchingContext& context, InstancePage& page) {
    const LodGeometry& geometry = *resources_.geometry;
    std::uint32_t next = page.first_pose;
    animation_.update(page, [&](std::size_t row, const AnimationSample& /*old*/) {
        if (list_.is_hidden(page.first_slot + row))
            return AnimationSample{AnimationSample::rest, AnimationSample::rest, 0, 0};
        poses_.sample(next, context, *geometry.model, *geometry.skin, look_.max_glide > 0 && !page.jumps[row]);
        return AnimationSample{next++, AnimationSample::rest, 0, 0};
    });
}

int Batch::shadow_lod(float texel) const {
    return texel > 0 ? select_lod(shape_.lod_thresholds, 2 * max_radius_, texel) : 0;
}

void Batch::fill_list(BatchingContext& context, PageJob& job) {
    for (InstancePage* page : job.pages) {
        matrices_.record_entities(context, *page);
        if (has_poses_) sample_poses(context, *page);
    }
    if (rebuilds_list_) list_.fill(context.simd, job);
}

std::size_t Batch::finish(const BatchingContext& context) {
    std::size_t uploaded = matrices_.finish(live_);
    uploaded += tints_.upload(live_) + values_.upload(live_) + animation_.upload(live_);
    uploaded += live_.empty() ? 0 : live_poses().size_bytes();
    if (rebuilds_list_) uploaded += list_.upload();
    if (is_translucent_ && (rebuilds_list_ || moved_ || context.view_changed))
        uploaded += list_.sort(context.view, shape_, live_);
    return uploaded;
}

}  // namespace shoal::detail
