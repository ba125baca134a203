#include "visual/batch.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::size_t pages_in_a_run = 8;
/// A batch may always keep this many unused slots without counting as fragmented.
constexpr std::size_t spare_slots = 16'384;

/// Packs a colour as RGBA8, with red in the lowest byte. A NaN counts as 0.
std::uint32_t pack_color(vec4 color) {
    std::uint32_t packed = 0;
    for (int i = 3; i >= 0; --i)
        packed = packed << 8 | static_cast<std::uint32_t>(std::lrint(std::min(std::max(0.0F, color[i]), 1.0F) * 255));
    return packed;
}

}  // namespace

Blend blend_of(const Look& look, const Material& material) {
    if (look.blend != Blend::automatic) return look.blend;
    if (look.color.a < 1 || material.alpha == Material::Alpha::blend) return Blend::mix;
    return material.alpha == Material::Alpha::cutout ? Blend::cutout : Blend::automatic;
}

Batch::Batch(Look look, Card& card)
    : look_(std::move(look)), card_(card), matrices_(card, look_.max_glide), list_(card) {}

Page& Batch::add_page(std::size_t capacity) {
    SHOAL_REQUIRE(capacity <= max_page_rows, "a page cannot have ", capacity, " rows");
    pages_.push_back({static_cast<std::uint32_t>(slots_), static_cast<std::uint32_t>(capacity)});
    slots_ += (capacity + slot_alignment - 1) / slot_alignment * slot_alignment;
    return pages_.back();
}

void Batch::offer(Page& page, const PageRows& rows, std::uint64_t frame) {
    page.rows = rows;
    page.rows.rearranged |= std::exchange(page.offered_in, frame) + 1 != frame;
    page.rows.moved |= page.rows.rearranged;
    page.rows.restyled |= page.rows.rearranged;
    page.unsent = {};
    offered_.push_back(&page);
}

void Batch::begin(const Shot& shot, Resources resources, std::vector<PageRun>& runs) {
    earlier_.swap(live_);
    live_.swap(offered_);
    offered_.clear();
    std::size_t needed = 0;
    for (const Page* page : live_) needed += page->capacity + slot_alignment;
    frames_wasting_ = slots_ > 4 * needed + spare_slots ? frames_wasting_ + 1 : 0;
    could_fit_ = needed <= card_.max_slots();
    if (!fits()) live_.clear();
    const bool is_remodelled = take(std::move(resources));
    if (is_remodelled) {
        for (Page* page : live_) page->rows.rearranged = page->rows.moved = page->rows.restyled = true;
    }
    relists_ = live_ != earlier_;
    moved_ = std::ranges::any_of(live_, [](const Page* page) { return page->rows.moved; });
    make_room();
    matrices_.begin(shot, live_, moved_, earlier_.empty());

    const auto needs_work = [&](const Page* page) {
        return page->rows.restyled || page->rows.playbacks || matrices_.would_meet(shot, *page);
    };
    if (!(moved_ || shot.view_changed || relists_ || std::ranges::any_of(live_, needs_work))) return;
    for (std::size_t first = 0; first < live_.size(); first += pages_in_a_run)
        runs.push_back({this, std::span(live_).subspan(first, std::min(pages_in_a_run, live_.size() - first))});
}

/// Takes this frame's assets, and returns whether the geometry is another than before.
bool Batch::take(Resources resources) {
    const bool is_new = resources.geometry != resources_.geometry;
    resources_ = std::move(resources);
    if (!is_new) return false;
    const Geometry& geometry = *resources_.geometry;
    const bool faces_camera = geometry.source->sheet && geometry.source->sheet->faces_camera;
    silhouette_ = {.center = geometry.center,
                   .radius = geometry.radius + std::max(0.0F, look_.margin),
                   .has_sides = !geometry.source->sheet};
    for (const Geometry::Level& level : std::span(geometry.levels).subspan(1))
        silhouette_.level_pixels.push_back(level.pixels);
    shadow_level_ = 0;
    mixes_ = false;
    for (const Model::Part& part : geometry.source->model.parts) {
        mixes_ |= blend_of(look_, part.material) == Blend::mix;
        silhouette_.casts_shadow |= look_.casts_shadow && !faces_camera && is_solid(blend_of(look_, part.material));
    }
    return true;
}

void Batch::make_room() {
    if (!moved_) return;
    if (slots_ > room_) {
        room_ = std::min(std::max(slots_, room_ + room_ / 2), card_.max_slots());
        matrices_.grow(room_);
        list_.grow(room_);
    }
    const auto any_has = [&](auto PageRows::* array) {
        return std::ranges::any_of(live_, [&](const Page* page) { return page->rows.*array != nullptr; });
    };
    tints_.reserve(card_, room_, any_has(&PageRows::tints));
    values_.reserve(card_, room_, any_has(&PageRows::values));
    poses_.reserve(card_, room_, !resources_.geometry->source->model.clips.empty() && any_has(&PageRows::playbacks));
}

void Batch::cull(const Shot& shot, PageRun& run) {
    for (Page* page : run.pages) {
        run.rebinned |= cull_page(shot, *page);
        matrices_.trace_origins(shot, *page);
        update_mirrors(shot, *page);
        for (std::size_t bin = 0; bin < bins::count; ++bin) run.cursors[bin] += page->counts[bin];
    }
    finish_copies();
}

/// Culls a page if it or the view has changed. Returns whether any instance is in another bin now.
bool Batch::cull_page(const Shot& shot, Page& page) {
    LocalToWorld* const copy = matrices_.place_for(page);
    const bool must_read = page.rows.moved || copy;
    if (!must_read && !shot.view_changed) return false;

    std::array<std::uint8_t, max_page_rows> found;
    if (const auto bin = must_read ? std::nullopt : cull_extent(shot.view, silhouette_, page.extent)) {
        if (bin == page.only_bin) return false;
        found.fill(*bin);
    } else {
        page.extent = cull_instances(shot.simd, shot.view, silhouette_, page.rows.matrices, found.data(), copy);
    }
    return list_.set_bins(page, found.data());
}

void Batch::update_mirrors(const Shot& shot, Page& page) {
    const PageRows& rows = page.rows;
    if (rows.tints && rows.restyled)
        tints_.update(page, [&](std::size_t row, std::uint32_t /*old*/) { return pack_color(rows.tints[row].color); });
    if (rows.values && rows.restyled)
        values_.update(page, [&](std::size_t row, vec4 /*old*/) { return rows.values[row].values; });
    if (!rows.playbacks || !poses_.buffer() || page.only_bin == bins::hidden) return;
    const Timetable& timetable = resources_.geometry->timetable;
    poses_.update(page, [&](std::size_t row, const Pose& old) {
        return list_.is_hidden(page.first_slot + row) ? old : timetable.pose_of(rows.playbacks[row], shot.lag_seconds);
    });
}

void Batch::plan(const Shot& shot, std::span<PageRun> runs) {
    for (const Page* page : relists_ ? PageSpan(earlier_) : PageSpan()) {
        if (page->offered_in != shot.frame) matrices_.forget(*page);
    }
    if (!runs.empty() && shot.view.has_shadows()) choose_shadow_level(shot.view);
    relists_ |= std::ranges::any_of(runs, &PageRun::rebinned);
    if (relists_) list_.plan(runs, mixes_);
}

void Batch::choose_shadow_level(const View& view) {
    float radius = 0;
    for (const Page* page : live_) radius = std::max(radius, page->extent.most_radius);
    shadow_level_ = silhouette_.level_for(2 * radius, view.shadow_texel);
}

void Batch::list(Shot& shot, PageRun& run) {
    for (Page* page : run.pages) matrices_.remember(shot, *page);
    if (relists_) list_.fill(shot.simd, run);
}

std::size_t Batch::finish(const Shot& shot) {
    std::size_t sent = matrices_.finish(live_);
    sent += tints_.send(live_) + values_.send(live_) + poses_.send(live_);
    if (relists_) sent += list_.send();
    if (mixes_ && (relists_ || moved_ || shot.view_changed)) sent += list_.sort(shot.view, silhouette_, live_);
    return sent;
}

}  // namespace shoal::detail
