#include "hexworld/streamer.hpp"

#include <bit>
#include <climits>

#include "hexworld/lens.hpp"

namespace shoal::detail::hex {
namespace {

// What one call may do. There are enough tasks to keep a thread busy for a frame, and so few that what has become
// nearest never waits long. One edit touches at most eight sections, so it shows in the same frame.
constexpr std::size_t max_tasks = 48;
constexpr int max_remeshed_sections = 8;
constexpr int max_released_chunks = 24;

}  // namespace

Streamer::Streamer(JobSystem& jobs, Archive& archive, ChunkTable& table)
    : jobs_(jobs), archive_(archive), table_(table), demand_(archive), busy_(archive.chunk_count()) {}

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
    collect(Pace::background);
    dispatch(Pace::background);
    // However many stalls a program makes, their chunks must go as fast as they come.
    const std::uint64_t stalls = table_.loads_and_stalls().second;
    release(max_released_chunks + static_cast<int>(stalls - std::exchange(stalls_seen_, stalls)));
}

void Streamer::catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd) {
    simd_ = simd;
    plan(viewpoints);
    collect(Pace::at_once);
    release(INT_MAX);
    for (dispatch(Pace::at_once); !tasks_.empty(); dispatch(Pace::at_once)) collect(Pace::at_once);
}

void Streamer::set_view(const BlockView& view) {
    // By its bits, or a scale that is not a number would be new in every frame.
    if (same_value(schema_of<BlockView>(), &view, &view_)) return;
    view_ = view;
    lens_ = {view, archive_.grid()};
    table_.show(bits_shown_by(view.overlay));
    settled_at_.reset();
}

void Streamer::plan(std::span<const Viewpoint> viewpoints) {
    const Stages::Timer timer(archive_.stages(), Stage::plan);
    if (!demand_.update(viewpoints)) return;
    settled_at_.reset();
    for (Task& task : tasks_)
        task.is_cancelled = demand_.of(task.number) < (task.to_mesh != 0 ? Want::meshed : Want::loaded);
}

void Streamer::collect(Pace pace) {
    if (tasks_.empty()) return;
    const Stages::Timer timer(archive_.stages(), Stage::collect);
    for (auto task = tasks_.begin(); task != tasks_.end();) {
        if (pace == Pace::background && !jobs_.finished(task->job)) {
            ++task;
            continue;
        }
        // If this throws what a generator did, the next call finds a task that did nothing.
        jobs_.wait(task->job);
        take(*task);
        task = tasks_.erase(task);
    }
}

void Streamer::take(Task& task) {
    busy_[task.number] = false;
    settled_at_.reset();
    if (!task.is_done) ++cancelled_;
    Resident* const resident = table_.find(task.number);
    if (task.to_mesh == 0) {
        // A stall may have got there first, and the chunk may have been edited since.
        if (task.is_done && !resident) table_.adopt(task.number, std::move(task.chunks.front()));
    } else if (task.is_done) {
        for (int section = 0; section < section_count; ++section) {
            if ((task.to_mesh >> section & 1) != 0) resident->mesh[section] = std::move(task.mesh[section]);
        }
        note_meshed(*resident, task.to_mesh);
    } else {
        resident->stale |= task.to_mesh;
    }
}

void Streamer::dispatch(Pace pace) {
    if (settled_at_ == table_.edits()) return;
    const Stages::Timer timer(archive_.stages(), Stage::dispatch);
    to_load_ = to_mesh_ = 0;
    int remesh_allowance = max_remeshed_sections;
    for (const int number : demand_.order()) {
        Resident* const resident = table_.find(number);
        const bool has_room = !busy_[number] && tasks_.size() < max_tasks;
        if (!resident) {
            ++to_load_;
            if (has_room) start(tasks_.emplace_back(number), pace);
            continue;
        }
        if (demand_.of(number) != Want::meshed || (resident->stale == 0 && !busy_[number])) continue;

        const int stale = std::popcount(resident->stale);
        const bool is_small = !busy_[number] && stale <= remesh_allowance;
        const std::optional<Surroundings> around = is_small || has_room ? surroundings_of(number) : std::nullopt;
        if (around && is_small) {
            remesh_allowance -= stale;
            remesh(*resident, *around);
            continue;
        }
        ++to_mesh_;
        if (!around) continue;
        Task& task = tasks_.emplace_back(number, std::exchange(resident->stale, 0));
        task.chunks.reserve(around->chunks.size());
        for (const Sections* chunk : around->chunks) task.chunks.push_back(*chunk);
        start(task, pace);
    }
    if (to_load_ + to_mesh_ == 0) settled_at_ = table_.edits();
}

void Streamer::release(int most) {
    const Stages::Timer timer(archive_.stages(), Stage::release);
    const auto is_spare = [&](Resident& resident) {
        if (demand_.of(resident.number) != Want::nothing || busy_[resident.number]) return false;
        resident.grace = std::max(resident.grace - 1, 0);
        return resident.grace == 0;
    };
    released_ += table_.release(is_spare, most);
}

std::optional<Surroundings> Streamer::surroundings_of(int number) const {
    Surroundings around{archive_.place_of(number)};
    for (int i = 0; i < 9; ++i) {
        const Resident* const next = table_.find(archive_.number_of(around.place + ivec2(i % 3, i / 3) - 1));
        if (!next) return {};
        around.chunks[i] = &next->sections;
    }
    return around;
}

void Streamer::remesh(Resident& resident, const Surroundings& around) {
    const Stages::Timer timer(archive_.stages(), Stage::remesh);
    mesh_sections(around, resident.stale, archive_.kinds(), lens_, simd_, resident.mesh);
    note_meshed(resident, std::exchange(resident.stale, 0));
}

void Streamer::note_meshed(Resident& resident, SectionSet sections) {
    resident.mesh_serial = ++mesh_serial_;
    for (int section = 0; section < section_count; ++section) {
        if ((sections >> section & 1) != 0) resident.section_serials[section] = mesh_serial_;
    }
}

void Streamer::start(Task& task, Pace pace) {
    busy_[task.number] = true;
    const auto work = [this, &task, view = view_, simd = simd_] { run(task, view, simd); };
    task.job = pace == Pace::background ? jobs_.schedule_background(work) : jobs_.schedule(work);
}

void Streamer::run(Task& task, const BlockView& view, SimdTarget simd) const {
    if (task.is_cancelled) return;
    if (task.to_mesh == 0) {
        task.chunks.push_back(archive_.load(task.number));
    } else {
        const Stages::Timer timer(archive_.stages(), Stage::mesh);
        Surroundings around{archive_.place_of(task.number)};
        for (std::size_t i = 0; i < around.chunks.size(); ++i) around.chunks[i] = &task.chunks[i];
        mesh_sections(around, task.to_mesh, archive_.kinds(), {view, archive_.grid()}, simd, task.mesh);
        task.chunks.clear();
    }
    task.is_done = true;
}

ChunkStatus Streamer::status_of(int number) const {
    const Resident* const chunk = table_.find(number);
    const Want want = demand_.of(number);
    if (busy_[number]) return ChunkStatus::in_job;
    if (!chunk) return want >= Want::loaded ? ChunkStatus::queued : ChunkStatus::absent;
    if (!chunk->is_saved()) return ChunkStatus::unsaved;
    if (want < Want::loaded) return ChunkStatus::lingering;
    return want == Want::meshed && chunk->stale == 0 ? ChunkStatus::meshed : ChunkStatus::loaded;
}

StreamStats Streamer::stats() const {
    const auto [loaded, stalls] = table_.loads_and_stalls();
    StreamStats stats{.to_load = to_load_,
                      .to_mesh = to_mesh_,
                      .jobs = tasks_.size(),
                      .to_save = table_.unsaved().size(),
                      .loaded = loaded,
                      .released = released_,
                      .canceled = cancelled_,
                      .stalls = stalls,
                      .stages = archive_.stages().times()};
    table_.each([&](const Resident& resident) {
        ++stats.chunks;
        stats.meshed += resident.mesh_serial != 0 ? 1 : 0;
        stats.bytes += sizeof resident;
        for (const Section& section : resident.sections)
            stats.bytes += section.blocks() ? Section::volume * sizeof(Block) : 0;
        for (const SectionMesh& mesh : resident.mesh) stats.bytes += mesh.faces.size() * sizeof(BlockFace);
    });
    return stats;
}

}  // namespace shoal::detail::hex
