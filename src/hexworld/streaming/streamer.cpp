#include "hexworld/streaming/streamer.hpp"

#include <bit>
#include <climits>

#include "hexworld/meshing/view_filter.hpp"

namespace shoal::detail::hex {
namespace {

// The budget of one call. There are enough tasks to keep a thread busy for a frame, and so few that a chunk that has
// become the nearest never waits long. One edit touches at most eight sections, so it shows in the same frame.
constexpr std::size_t max_tasks = 48;
constexpr int max_remeshed_sections = 8;
constexpr int max_released_chunks = 24;

}  // namespace

Streamer::Streamer(JobSystem& jobs, ChunkStore& store, ChunkCache& cache)
    : jobs_(jobs), store_(store), cache_(cache), demand_(store), busy_(store.chunk_count()) {}

Streamer::~Streamer() {
    for (Task& task : tasks_) task.is_cancelled = true;
    for (const Task& task : tasks_) {
        try {
            jobs_.wait(task.job);
        } catch (...) {  // NOLINT(bugprone-empty-catch): a generator has failed at a chunk that nobody needs any more.
        }
    }
}

void Streamer::update(std::span<const Viewpoint> viewpoints, SimdTarget simd) {
    simd_ = simd;
    plan(viewpoints);
    collect(Mode::background);
    dispatch(Mode::background);
    // However many stalls a program makes, their chunks must go as fast as they come.
    const std::uint64_t stalls = cache_.loads_and_stalls().second;
    release(max_released_chunks + static_cast<int>(stalls - std::exchange(stalls_seen_, stalls)));
}

void Streamer::catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd) {
    simd_ = simd;
    plan(viewpoints);
    collect(Mode::blocking);
    release(INT_MAX);
    for (dispatch(Mode::blocking); !tasks_.empty(); dispatch(Mode::blocking)) collect(Mode::blocking);
}

void Streamer::set_view(const BlockView& view) {
    // Views are compared by their bits, or one with a NaN in its scale would count as new in every frame.
    if (same_value(schema_of<BlockView>(), &view, &view_)) return;
    view_ = view;
    filter_ = {view, store_.grid()};
    cache_.set_overlay_bits(bits_shown_by(view.overlay));
    settled_at_.reset();
}

void Streamer::plan(std::span<const Viewpoint> viewpoints) {
    const StageProfiler::Timer timer(store_.profiler(), Stage::plan);
    if (!demand_.update(viewpoints)) return;
    settled_at_.reset();
    for (Task& task : tasks_)
        task.is_cancelled = demand_.of(task.index) < (task.to_mesh != 0 ? ChunkNeed::meshed : ChunkNeed::loaded);
}

void Streamer::collect(Mode mode) {
    if (tasks_.empty()) return;
    const StageProfiler::Timer timer(store_.profiler(), Stage::collect);
    for (auto task = tasks_.begin(); task != tasks_.end();) {
        if (mode == Mode::background && !jobs_.finished(task->job)) {
            ++task;
            continue;
        }
        // If `wait` rethrows a generator's exception, the next call finds a task that did nothing.
        jobs_.wait(task->job);
        take_result(*task);
        task = tasks_.erase(task);
    }
}

void Streamer::take_result(Task& task) {
    busy_[task.index] = false;
    settled_at_.reset();
    if (!task.is_done) ++cancelled_;
    ResidentChunk* const resident = cache_.find(task.index);
    if (task.to_mesh == 0) {
        // A stall may have got there first, and the chunk may have been edited since.
        if (task.is_done && !resident) cache_.insert(task.index, std::move(task.chunks.front()));
    } else if (task.is_done) {
        for (int section = 0; section < section_count; ++section) {
            if ((task.to_mesh >> section & 1) != 0) resident->mesh[section] = std::move(task.mesh[section]);
        }
        note_meshed(*resident, task.to_mesh);
    } else {
        resident->stale_meshes |= task.to_mesh;
    }
}

void Streamer::dispatch(Mode mode) {
    if (settled_at_ == cache_.edits()) return;
    const StageProfiler::Timer timer(store_.profiler(), Stage::dispatch);
    to_load_ = to_mesh_ = 0;
    int remesh_allowance = max_remeshed_sections;
    for (const int index : demand_.order()) {
        ResidentChunk* const resident = cache_.find(index);
        const bool has_room = !busy_[index] && tasks_.size() < max_tasks;
        if (!resident) {
            ++to_load_;
            if (has_room) start(tasks_.emplace_back(index), mode);
            continue;
        }
        if (demand_.of(index) != ChunkNeed::meshed || (resident->stale_meshes == 0 && !busy_[index])) continue;

        const int stale = std::popcount(resident->stale_meshes);
        const bool is_small = !busy_[index] && stale <= remesh_allowance;
        const std::optional<ChunkNeighborhood> around = is_small || has_room ? neighborhood_of(index) : std::nullopt;
        if (around && is_small) {
            remesh_allowance -= stale;
            remesh(*resident, *around);
            continue;
        }
        ++to_mesh_;
        if (!around) continue;
        Task& task = tasks_.emplace_back(index, std::exchange(resident->stale_meshes, 0));
        task.chunks.reserve(around->chunks.size());
        for (const Sections* chunk : around->chunks) task.chunks.push_back(*chunk);
        start(task, mode);
    }
    if (to_load_ + to_mesh_ == 0) settled_at_ = cache_.edits();
}

void Streamer::release(int most) {
    const StageProfiler::Timer timer(store_.profiler(), Stage::release);
    const auto should_evict = [&](ResidentChunk& resident) {
        if (demand_.of(resident.index) != ChunkNeed::nothing || busy_[resident.index]) return false;
        resident.grace_frames = std::max(resident.grace_frames - 1, 0);
        return resident.grace_frames == 0;
    };
    released_ += cache_.evict(should_evict, most);
}

std::optional<ChunkNeighborhood> Streamer::neighborhood_of(int index) const {
    ChunkNeighborhood around{store_.chunk_at_index(index)};
    for (int i = 0; i < 9; ++i) {
        const ResidentChunk* const next = cache_.find(store_.chunk_index(around.place + ivec2(i % 3, i / 3) - 1));
        if (!next) return {};
        around.chunks[i] = &next->sections;
    }
    return around;
}

void Streamer::remesh(ResidentChunk& resident, const ChunkNeighborhood& around) {
    const StageProfiler::Timer timer(store_.profiler(), Stage::remesh);
    mesh_sections(around, resident.stale_meshes, store_.kinds(), filter_, simd_, resident.mesh);
    note_meshed(resident, std::exchange(resident.stale_meshes, 0));
}

void Streamer::note_meshed(ResidentChunk& resident, SectionSet sections) {
    resident.mesh_version = ++mesh_version_;
    for (int section = 0; section < section_count; ++section) {
        if ((sections >> section & 1) != 0) resident.section_versions[section] = mesh_version_;
    }
}

void Streamer::start(Task& task, Mode mode) {
    busy_[task.index] = true;
    const auto work = [this, &task, view = view_, simd = simd_] { run(task, view, simd); };
    task.job = mode == Mode::background ? jobs_.schedule_background(work) : jobs_.schedule(work);
}

void Streamer::run(Task& task, const BlockView& view, SimdTarget simd) const {
    if (task.is_cancelled) return;
    if (task.to_mesh == 0) {
        task.chunks.push_back(store_.load(task.index));
    } else {
        const StageProfiler::Timer timer(store_.profiler(), Stage::mesh);
        ChunkNeighborhood around{store_.chunk_at_index(task.index)};
        for (std::size_t i = 0; i < around.chunks.size(); ++i) around.chunks[i] = &task.chunks[i];
        mesh_sections(around, task.to_mesh, store_.kinds(), {view, store_.grid()}, simd, task.mesh);
        task.chunks.clear();
    }
    task.is_done = true;
}

ChunkStatus Streamer::status_of(int index) const {
    const ResidentChunk* const chunk = cache_.find(index);
    const ChunkNeed need = demand_.of(index);
    if (busy_[index]) return ChunkStatus::in_job;
    if (!chunk) return need >= ChunkNeed::loaded ? ChunkStatus::queued : ChunkStatus::absent;
    if (!chunk->is_saved()) return ChunkStatus::unsaved;
    if (need < ChunkNeed::loaded) return ChunkStatus::lingering;
    return need == ChunkNeed::meshed && chunk->stale_meshes == 0 ? ChunkStatus::meshed : ChunkStatus::loaded;
}

StreamStats Streamer::stats() const {
    const auto [loaded, stalls] = cache_.loads_and_stalls();
    StreamStats stats{.to_load = to_load_,
                      .to_mesh = to_mesh_,
                      .jobs = tasks_.size(),
                      .to_save = cache_.unsaved().size(),
                      .loaded = loaded,
                      .released = released_,
                      .canceled = cancelled_,
                      .stalls = stalls,
                      .stages = store_.profiler().times()};
    cache_.each([&](const ResidentChunk& resident) {
        ++stats.chunks;
        stats.meshed += resident.mesh_version != 0 ? 1 : 0;
        stats.bytes += sizeof resident;
        for (const Section& section : resident.sections) stats.bytes += section.is_uniform() ? 0 : Section::byte_count;
        for (const SectionMesh& mesh : resident.mesh) stats.bytes += mesh.faces.size() * sizeof(BlockFace);
    });
    return stats;
}

}  // namespace shoal::detail::hex
