#include "visual/batch.hpp"

#include <algorithm>
#include <numeric>

namespace shoal::detail {
namespace {

constexpr std::size_t pages_in_a_run = 8;
/// So that each page's matrices start on a cache line.
constexpr std::size_t slot_alignment = 4;

/// A batch may always keep this many that it does not need.
constexpr std::size_t spare_slots = 16'384;

/// Red in the lowest byte. A NaN counts as 0.
std::uint32_t pack_color(vec4 color) {
    std::uint32_t packed = 0;
    for (int i = 3; i >= 0; --i)
        packed = packed << 8 | static_cast<std::uint32_t>(std::lrint(std::min(std::max(0.0F, color[i]), 1.0F) * 255));
    return packed;
}

void count_bins(Page& page, std::span<const std::uint8_t> bins) {
    page.counts = {};
    const bool uniform = std::equal(bins.begin() + 1, bins.end(), bins.begin());
    page.only_bin = uniform ? std::optional(bins.front()) : std::nullopt;
    if (uniform) return void(page.counts[bins.front()] = static_cast<std::uint16_t>(bins.size()));
    // In turns, so that a count need not wait for itself.
    std::array<std::array<std::uint16_t, bins::count>, 4> partial{};
    for (std::size_t row = 0; row < bins.size(); ++row) ++partial[row % 4][bins[row]];
    for (std::size_t bin = 0; bin < bins::count; ++bin)
        page.counts[bin] =
            static_cast<std::uint16_t>(partial[0][bin] + partial[1][bin] + partial[2][bin] + partial[3][bin]);
}

}  // namespace

Blend blend_of(const Look& look, const Material& material) {
    if (look.blend != Blend::automatic) return look.blend;
    if (look.color.a < 1 || material.alpha == Material::Alpha::blend) return Blend::mix;
    return material.alpha == Material::Alpha::cutout ? Blend::cutout : Blend::automatic;
}

Batch::Batch(Look look, Card& card)
    : look_(std::move(look)),
      card_(card),
      matrices_{card.make_buffer(), card.make_buffer()},
      list_buffer_(card.make_buffer()) {}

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

void Batch::begin(const Shot& shot, Resources resources, std::vector<Run>& runs) {
    earlier_.swap(live_);
    live_.swap(offered_);
    offered_.clear();
    std::size_t needed = 0;
    for (const Page* page : live_) needed += page->capacity + slot_alignment;
    frames_wasting_ = slots_ > 4 * needed + spare_slots ? frames_wasting_ + 1 : 0;
    could_fit_ = needed <= card_.max_slots();
    if (!fits()) live_.clear();
    sent_ = 0;
    const bool is_remodelled = take(std::move(resources));
    if (is_remodelled) {
        for (Page* page : live_) page->rows.rearranged = page->rows.moved = page->rows.restyled = true;
    }
    relists_ = live_ != earlier_;
    moved_ = std::ranges::any_of(live_, [](const Page* page) { return page->rows.moved; });
    reculls_ = shot.view_changed;

    if (moved_ || shot.ticks != 0)
        glide_ticks_ = moved_ && look_.max_glide > 0 && !earlier_.empty() ? std::max(shot.ticks, 0) : 0;
    glide_ = glide_ticks_ > 0 ? 1 - shot.lag_ticks / static_cast<float>(glide_ticks_) : 1;
    make_room();
    if (moved_) turn_matrices();

    const bool meets_strangers = shot.ticks > 0 && !entities_.empty();
    const auto needs_work = [&](const Page* page) {
        return page->rows.restyled || page->rows.playbacks || (page->strangers && meets_strangers);
    };
    if (!(moved_ || reculls_ || relists_ || std::ranges::any_of(live_, needs_work))) return;
    for (std::size_t first = 0; first < live_.size(); first += pages_in_a_run)
        runs.push_back({this, std::span(live_).subspan(first, std::min(pages_in_a_run, live_.size() - first))});
}

bool Batch::casts_any() const {
    for (int level = 0; level < bins::levels; ++level) {
        if (casting(false, level).count + casting(true, level).count > 0) return true;
    }
    return false;
}

bool Batch::sees_mirrored() const { return starts_[bins::of(true, 0, 0)] != starts_[bins::hidden]; }

/// Returns whether the model is new.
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
    if (live_.empty()) return;
    if (slots_ > room_) {
        room_ = std::min(std::max(slots_, room_ + room_ / 2), card_.max_slots());
        for (const std::unique_ptr<CardBuffer>& buffer : matrices_) buffer->grow(room_ * sizeof(LocalToWorld));
        bins_.resize(room_ + bins::padding, bins::hidden);
        if (look_.max_glide > 0) entities_.resize(room_);
    }
    const auto reserve = [&](auto& mirror, bool needed) {
        if (needed || mirror.buffer()) sent_ += mirror.reserve(card_, room_);
    };
    const auto any_has = [&](auto PageRows::* array) {
        return std::ranges::any_of(live_, [&](const Page* page) { return page->rows.*array != nullptr; });
    };
    reserve(origins_, glide_ticks_ > 0);
    reserve(tints_, moved_ && any_has(&PageRows::tints));
    reserve(values_, moved_ && any_has(&PageRows::values));
    reserve(poses_, moved_ && !resources_.geometry->source->model.clips.empty() && any_has(&PageRows::playbacks));
}

void Batch::turn_matrices() {
    std::swap(matrices_[0], matrices_[1]);
    std::size_t unsent = 0;
    for (Page* page : live_) {
        if (page->rows.moved) page->copies = 0;
        page->unsent.matrices = page->copies < 2;
        if (page->unsent.matrices) ++page->copies;
        unsent += page->unsent.matrices ? 1 : 0;
    }
    // All threads can fill a new buffer, with no wait for the card. One in use is patched by this thread alone.
    if (unsent * 4 < live_.size() * 3) return;
    for (Page* page : live_) page->unsent.matrices = true;
    rewritten_ = reinterpret_cast<LocalToWorld*>(matrices_[0]->begin_rewrite());
}

void Batch::cull(const Shot& shot, Run& run) {
    for (Page* page : run.pages) {
        run.rebinned |= cull_page(shot, *page);
        // Rows that are new to a page may have the origins of those that were there before.
        page->displaced |= page->rows.rearranged;
        if (moved_ && glide_ticks_ > 0) trace_origins(shot, *page);
        update_mirrors(shot, *page);
        for (std::size_t bin = 0; bin < bins::count; ++bin) run.cursors[bin] += page->counts[bin];
    }
    if (rewritten_) finish_copies();
}

/// Returns whether an instance is in another bin now.
bool Batch::cull_page(const Shot& shot, Page& page) {
    const PageRows& rows = page.rows;
    if (!rows.moved && !reculls_ && !rewritten_) return false;

    std::array<std::uint8_t, max_page_rows> found;
    const std::span kept = std::span(bins_).subspan(page.first_slot, rows.matrices.size());
    if (const auto bin = rows.moved || rewritten_ ? std::nullopt : cull_extent(shot.view, silhouette_, page.extent)) {
        if (bin == page.only_bin) return false;
        found.fill(*bin);
    } else {
        page.extent = cull_instances(shot.simd, shot.view, silhouette_, rows.matrices, found.data(),
                                     rewritten_ ? rewritten_ + page.first_slot : nullptr);
    }
    if (!rows.rearranged && std::equal(kept.begin(), kept.end(), found.begin())) return false;
    std::copy_n(found.begin(), kept.size(), kept.begin());
    count_bins(page, kept);
    return true;
}

void Batch::trace_origins(const Shot& shot, Page& page) {
    if (!page.displaced && !(page.strangers && page.rows.moved)) return;
    page.displaced = false;
    page.unsent.origins = origins_.update(page.first_slot, page.rows.matrices.size(), [&](std::size_t row, auto) {
        const Entity entity = page.rows.entities[row];
        const std::size_t slot = page.first_slot + row;
        if (entities_[slot] == entity) return 0;
        page.displaced = true;
        const std::size_t earlier = shot.slot_of[entity.index];
        return earlier < entities_.size() && entities_[earlier] == entity ? static_cast<std::int32_t>(earlier - slot)
                                                                          : no_origin;
    });
}

void Batch::update_mirrors(const Shot& shot, Page& page) {
    const PageRows& rows = page.rows;
    const std::size_t count = rows.matrices.size();
    if (rows.tints && rows.restyled) {
        page.unsent.tints = tints_.update(page.first_slot, count,
                                          [&](std::size_t row, auto) { return pack_color(rows.tints[row].color); });
    }
    if (rows.values && rows.restyled) {
        page.unsent.values =
            values_.update(page.first_slot, count, [&](std::size_t row, auto) { return rows.values[row].values; });
    }
    if (rows.playbacks && poses_.buffer() && page.only_bin != bins::hidden) {
        const Timetable& timetable = resources_.geometry->timetable;
        page.unsent.poses = poses_.update(page.first_slot, count, [&](std::size_t row, const Pose& old) {
            const bool hidden = bins_[page.first_slot + row] == bins::hidden;
            return hidden ? old : timetable.pose_of(rows.playbacks[row], shot.lag_seconds);
        });
    }
}

void Batch::plan(const Shot& shot, std::span<Run> runs) {
    if (!entities_.empty() && relists_) {
        for (const Page* page : earlier_) {
            if (page->offered_in != shot.frame) std::fill_n(&entities_[page->first_slot], page->capacity, Entity());
        }
    }
    if (!runs.empty() && shot.view.has_shadows()) choose_shadow_level(shot.view);
    relists_ |= std::ranges::any_of(runs, &Run::rebinned);
    if (!relists_) return;
    std::uint32_t total = 0;
    for (std::size_t bin = 0; bin < bins::hidden; ++bin) {
        starts_[bin] = total;
        for (Run& run : runs) total += std::exchange(run.cursors[bin], total);
    }
    starts_[bins::hidden] = total;
    const std::size_t needed = (mixes_ ? 2 : 1) * std::size_t{total};  // The sorted ones follow.
    if (needed <= list_.size()) return;
    list_.resize(needed + needed / 4);
    list_buffer_->grow(list_.size() * sizeof(std::uint32_t));
}

void Batch::choose_shadow_level(const View& view) {
    float radius = 0;
    for (const Page* page : live_) radius = std::max(radius, page->extent.most_radius);
    shadow_level_ = static_cast<int>(std::ranges::count_if(
        silhouette_.level_pixels, [&](float pixels) { return 2 * radius <= pixels * view.shadow_texel; }));
}

void Batch::list(Shot& shot, Run& run) {
    for (Page* page : run.pages) {
        if (!entities_.empty()) remember_entities(shot, *page);
    }
    if (!relists_) return;

    for (const Page* page : run.pages) {
        const std::span found = std::span(bins_).subspan(page->first_slot, page->rows.matrices.size());
        for (std::uint8_t bin = 0; bin < bins::hidden; ++bin) {
            if (page->counts[bin] == 0) continue;
            std::uint32_t* const out = &list_[std::exchange(run.cursors[bin], run.cursors[bin] + page->counts[bin])];
            page->only_bin ? std::iota(out, out + found.size(), page->first_slot)
                           : list_slots(shot.simd, found, bin, page->first_slot, out);
        }
    }
}

void Batch::remember_entities(Shot& shot, Page& page) {
    if (!page.rows.rearranged && !(page.strangers && shot.ticks > 0)) return;
    // An entity that has come between ticks has no true matrix yet, and must not glide from the one that it has.
    page.strangers = shot.ticks <= 0;
    const std::size_t known = page.strangers ? 0 : page.rows.matrices.size();
    for (std::uint32_t row = 0; row < known; ++row) {
        const Entity entity = page.rows.entities[row];
        if (std::exchange(entities_[page.first_slot + row], entity) != entity)
            shot.slot_of[entity.index] = page.first_slot + row;
    }
    std::fill_n(entities_.begin() + static_cast<std::ptrdiff_t>(page.first_slot + known), page.capacity - known,
                Entity());
}

std::size_t Batch::finish(const Shot& shot) {
    for (const Page* page : live_) {
        if (!page->unsent.matrices) continue;
        sent_ += page->rows.matrices.size_bytes();
        if (!rewritten_)
            matrices_[0]->write(page->first_slot * sizeof(LocalToWorld), std::as_bytes(page->rows.matrices));
    }
    if (std::exchange(rewritten_, nullptr)) matrices_[0]->end_rewrite();
    send_unsent(origins_, &Page::Unsent::origins);
    send_unsent(tints_, &Page::Unsent::tints);
    send_unsent(values_, &Page::Unsent::values);
    send_unsent(poses_, &Page::Unsent::poses);

    const auto send_list = [&](Range range) {
        const auto bytes = std::as_bytes(std::span(list_).subspan(range.first, range.count));
        if (!bytes.empty()) list_buffer_->write(range.first * sizeof(std::uint32_t), bytes);
        sent_ += bytes.size();
    };
    if (relists_) send_list({0, starts_[bins::hidden]});
    if (!mixes_) sorted_range_ = {};
    if (!mixes_ || !(relists_ || moved_ || reculls_)) return sent_;

    if (const std::optional<float> depth = only_depth(shot.view)) {
        sorted_range_ = seen(false, 0);
        mean_depth_ = *depth;
        return sent_;
    }
    sort_by_depth(shot.view);
    const Range before =
        std::exchange(sorted_range_, {starts_[bins::hidden], static_cast<std::uint32_t>(sorted_.size())});
    const auto kept = list_.begin() + sorted_range_.first;
    if (relists_ || before.first != sorted_range_.first || !std::equal(sorted_.begin(), sorted_.end(), kept)) {
        std::ranges::copy(sorted_, kept);
        send_list(sorted_range_);
    }
    return sent_;
}

template <class T>
void Batch::send_unsent(Mirror<T>& mirror, bool Page::Unsent::* unsent) {
    if (!mirror.buffer()) return;
    std::size_t first = 0;
    std::size_t end = 0;
    for (const Page* page : live_) {
        if (!(page->unsent.*unsent)) continue;
        const bool joins = first < end && page->first_slot >= end && page->first_slot < end + slot_alignment;
        if (!joins && first < end) sent_ += mirror.send(first, end - first);
        if (!joins) first = page->first_slot;
        end = page->first_slot + page->rows.matrices.size();
    }
    if (first < end) sent_ += mirror.send(first, end - first);
}

/// As in a flat game, where there is then nothing to sort.
std::optional<float> Batch::only_depth(const View& view) const {
    if (live_.empty() || !silhouette_.level_pixels.empty()) return std::nullopt;
    Bounds all;
    for (const Page* page : live_) {
        if (!page->extent.plain) return std::nullopt;
        all.include(page->extent.centers.low);
        all.include(page->extent.centers.high);
    }
    if (glm::dot(glm::abs(view.forward), all.high - all.low) != 0) return std::nullopt;
    return glm::dot(all.low - view.eye, view.forward);
}

void Batch::sort_by_depth(const View& view) {
    by_depth_.clear();
    double sum = 0;
    for (const Page* page : live_) {
        std::uint32_t slot = page->first_slot;
        for (const LocalToWorld& matrix : page->rows.matrices) {
            if (bins::is_seen(bins_[slot])) {
                const float depth = glm::dot(matrix.value * vec4(silhouette_.center, 1) - view.eye, view.forward);
                by_depth_.add(slot, depth);
                sum += depth;
            }
            ++slot;
        }
    }
    sorted_.resize(by_depth_.size());
    by_depth_.sort_into(sorted_);
    mean_depth_ = sorted_.empty() ? 0 : static_cast<float>(sum / static_cast<double>(sorted_.size()));
}

}  // namespace shoal::detail
