#include "visual/batching/batcher.hpp"

#include <shoal/app/time.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/visual/local_objects.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

/// A batch keeps memory that it does not need for this many frames.
constexpr std::uint64_t frames_kept = 300;
constexpr std::size_t immediate_page_rows = 256;

static_assert(untyped::chunk_rows <= max_page_rows && immediate_page_rows <= max_page_rows);

/// Reads the column of one component in an archetype's chunks. The archetype may lack the component.
template <class T>
class ColumnOf {
public:
    explicit ColumnOf(const untyped::ArchetypeView& archetype) : column_(archetype.column_of(type_info<T>)) {}

    const T* in(const untyped::ChunkView& chunk) const {
        return column_ ? static_cast<const T*>(chunk.column(*column_).at(0)) : nullptr;
    }
    bool written(const untyped::ChunkView& chunk, Checkpoint since) const {
        return column_ && chunk.written(*column_) > since;
    }

private:
    std::optional<std::size_t> column_;
};

}  // namespace

void Batcher::update(const World& world, const RenderView& view, float lag,
                     std::span<const ImmediateInstances> immediate) {
    release_unused();
    begin_frame(world, view, lag);
    gather(world, {.since = std::exchange(seen_until_, world.checkpoint()),
                   .history = &world.singleton<TransformHistory>(),
                   .lag_seconds = context_.lag_ticks * world.singleton<Time>().dt});
    if (const auto* const locals = world.try_singleton<LocalObjects>())
        gather(locals->world(), {.since = std::exchange(locals_seen_until_, locals->world().checkpoint())});
    for (const ImmediateInstances& some : immediate) gather(some);

    problems_.clear();
    jobs_.clear();
    for (const std::unique_ptr<Entry>& entry : entries_) {
        Batch& batch = entry->batch;
        const bool is_used = entry->used_in == context_.frame;
        batch.begin(context_, is_used ? resolve(world.singleton<Assets>(), batch.look()) : batch.resources(), jobs_);
        if (is_used && !batch.fits())
            problems_.push_back(
                concat({"the graphics driver has room for ", device_.max_instances(), " instances of a Look"}));
    }
    const auto each_job = [&](auto work) {
        world.jobs().parallel_for(jobs_.size(), 1, [&](std::size_t index, std::size_t /*end*/) { work(jobs_[index]); });
    };
    each_job([&](PageJob& job) { job.batch->cull(context_, job); });
    auto next = jobs_.begin();
    for (const std::unique_ptr<Entry>& entry : entries_) {
        const auto first = next;
        while (next != jobs_.end() && next->batch == &entry->batch) ++next;
        entry->batch.plan(context_, {first, next});
    }
    each_job([&](PageJob& job) { job.batch->fill_list(context_, job); });

    shown_.clear();
    uploaded_bytes_ = 0;
    for (const std::unique_ptr<Entry>& entry : entries_) {
        uploaded_bytes_ += entry->batch.finish(context_);
        if (!entry->batch.is_empty()) shown_.push_back(&entry->batch);
    }
}

void Batcher::begin_frame(const World& world, const RenderView& view, float lag) {
    const Time& time = world.singleton<Time>();
    const std::uint64_t passed = tick_ ? time.tick - *tick_ : UINT64_MAX;
    tick_ = time.tick;
    ++context_.frame;
    context_.world = &world;
    context_.poses = world.try_singleton<PoseSource>();
    context_.view_changed = !(std::exchange(context_.view, view) == view);
    context_.simd = world.singleton<SimdTarget>();
    context_.ticks = passed <= max_interpolated_ticks ? static_cast<int>(passed) : -1;
    if (context_.ticks != 0) {
        ++context_.glide;
        context_.glide_ticks = context_.ticks;
    }
    context_.lag_ticks = time.tick > 0 ? lag : 0;
    const auto& history = world.singleton<TransformHistory>();
    context_.is_corrected = std::exchange(rollbacks_seen_, history.rollback_count()) != history.rollback_count();
    have_errors_faded_ = std::exchange(fades_seen_, history.fade_count()) != history.fade_count();
    context_.slot_of.resize(std::max(context_.slot_of.size(), untyped::index_count(world)));
}

/// Returns an archetype's pages in a batch. A new archetype takes over the pages of one that was not drawn in the last
/// frame, and may have been freed. If the old one comes back, all its chunks count as rearranged, so no page is taken
/// to hold what it does not.
std::vector<InstancePage*>& Batcher::pages_of(Entry& entry, const untyped::ArchetypeView& archetype) const {
    const auto [place, is_new] = entry.lists.try_emplace(archetype.id());
    PageList& list = place->second;
    if (is_new) {
        list.used_in = context_.frame;  // So that the new list is not itself taken for idle.
        const auto idle = std::ranges::find_if(
            entry.lists, [&](const auto& each) { return each.second.used_in + 1 < context_.frame; });
        if (idle != entry.lists.end()) list = std::move(entry.lists.extract(idle).mapped());
    }
    list.used_in = context_.frame;
    return list.pages;
}

void Batcher::gather(const World& world, const Source& source) {
    constexpr untyped::Term drawn[] = {{untyped::Term::Kind::with, &type_info<Look>},
                                       {untyped::Term::Kind::with, &type_info<LocalToWorld>}};
    untyped::Query(world, drawn).each_archetype([&](const untyped::ArchetypeView& archetype) {
        gather(archetype, source);
    });
}

void Batcher::gather(const untyped::ArchetypeView& archetype, const Source& source) {
    const Checkpoint since = source.since;
    const std::shared_ptr<const void> shared = archetype.shared_value(type_info<Look>);
    const bool wants_poses = source.history && context_.poses && archetype.column_of(*context_.poses->component);
    Entry*& entry = by_shared_[wants_poses ? 1 : 0][shared.get()];
    if (!entry) {
        Look look = *static_cast<const Look*>(shared.get());
        if (!source.history) look.max_glide = 0;
        entry = entries_.emplace_back(new Entry(look, device_, shared, wants_poses)).get();
    }
    entry->used_in = context_.frame;
    std::vector<InstancePage*>& pages = pages_of(*entry, archetype);
    while (pages.size() < archetype.chunk_count()) pages.push_back(&entry->batch.add_page(untyped::chunk_rows));

    const ColumnOf<LocalToWorld> matrices(archetype);
    const ColumnOf<Tint> tints(archetype);
    const ColumnOf<ShaderValues> values(archetype);
    const ColumnOf<Playback> playbacks(archetype);
    for (std::size_t index = 0; index < archetype.chunk_count(); ++index) {
        const untyped::ChunkView chunk = archetype.chunk(index);
        entry->batch.submit(*pages[index],
                            {.matrices = {matrices.in(chunk), chunk.size()},
                             .entities = chunk.entities().data(),
                             .tints = tints.in(chunk),
                             .values = values.in(chunk),
                             .playbacks = playbacks.in(chunk),
                             .lag_seconds = source.lag_seconds,
                             .rearranged = chunk.rearranged() > since,
                             .moved = matrices.written(chunk, since),
                             .attributes_changed = tints.written(chunk, since) || values.written(chunk, since)},
                            context_.frame);
        if (source.history) smooth(*pages[index], *source.history);
    }
}

/// Gives a page that has just been submitted its entities' visual errors, and marks the rows that jump.
void Batcher::smooth(InstancePage& page, const TransformHistory& history) const {
    PageRows& rows = page.rows;
    rows.moved |= have_errors_faded_ && !page.smoothed.empty();
    page.jumps.reset();
    if (rows.moved) page.smoothed.clear();
    const std::size_t count = rows.moved && history.affects_drawing() ? rows.matrices.size() : 0;
    for (std::size_t row = 0; row < count; ++row) {
        const TransformHistory::Track* const track = history.find(rows.entities[row]);
        if (!track) continue;
        page.jumps[row] = history.has_jumped(*track);
        const VisualError* const error = history.error_of(*track);
        if (!error) continue;
        if (page.smoothed.empty()) page.smoothed.assign(rows.matrices.begin(), rows.matrices.end());
        page.smoothed[row].value = error->applied_to(rows.matrices[row].value);
    }
    if (!page.smoothed.empty()) rows.matrices = page.smoothed;
}

void Batcher::gather(const ImmediateInstances& immediate) {
    Look look = *immediate.look;
    look.max_glide = 0;
    auto found = std::ranges::find_if(entries_, [&](const std::unique_ptr<Entry>& entry) {
        return !entry->shared && entry->used_in != context_.frame && entry->batch.look() == look;
    });
    if (found == entries_.end()) found = entries_.insert(found, std::make_unique<Entry>(look, device_, nullptr));
    Entry& entry = **found;
    entry.used_in = context_.frame;
    std::vector<InstancePage*>& pages = entry.lists[0].pages;
    for (std::size_t first = 0; first < immediate.matrices.size(); first += immediate_page_rows) {
        if (first == pages.size() * immediate_page_rows) pages.push_back(&entry.batch.add_page(immediate_page_rows));
        entry.batch.submit(*pages[first / immediate_page_rows],
                           {.matrices = immediate.matrices.subspan(first).first(
                                std::min(immediate_page_rows, immediate.matrices.size() - first)),
                            .tints = &immediate.tints[first]},
                           context_.frame);
    }
}

void Batcher::release_unused() {
    std::erase_if(entries_, [&](const std::unique_ptr<Entry>& entry) {
        // Immediate instances may have another Look in every frame, so their batches are not kept.
        const bool is_idle = context_.frame - entry->used_in > (entry->shared ? frames_kept : 0);
        if (!is_idle && !entry->batch.is_fragmented(frames_kept)) return false;
        by_shared_[entry->wants_poses ? 1 : 0].erase(entry->shared.get());
        return true;
    });
    std::erase_if(geometries_, [](const auto& each) {
        // No batch uses the geometry, and no Assets hold its model.
        return each.second.use_count() == 1 && each.second->source.use_count() == 1;
    });
}

Batch::Resources Batcher::resolve(const Assets& assets, const Look& look) {
    const auto or_complain = [&]<class T>(const Result<std::shared_ptr<const T>>& found) {
        if (!found && std::ranges::count(problems_, found.error().message) == 0)
            problems_.push_back(found.error().message);
        return found ? *found : nullptr;
    };
    Batch::Resources resources;
    if (!look.texture.empty()) resources.texture = or_complain(assets.texture(look.texture));
    if (!look.shader.empty()) resources.shader = or_complain(AssetsAccess::shader(assets, look.shader));

    std::shared_ptr<const ModelAsset> asset = or_complain(AssetsAccess::model(assets, look.model));
    if (!asset) asset = placeholder_;
    std::shared_ptr<const LodGeometry>& known = geometries_[asset.get()];
    if (!known) known = std::make_shared<LodGeometry>(std::move(asset));
    resources.geometry = known;
    return resources;
}

}  // namespace shoal::detail
