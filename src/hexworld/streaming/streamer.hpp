#pragma once

#include <list>

#include "hexworld/streaming/chunk_cache.hpp"
#include "hexworld/streaming/chunk_demand.hpp"

namespace shoal::detail::hex {

/// Chunk streaming: loads, meshes and evicts chunks until the cache matches the observers' demand, a little in each
/// call. Its jobs work on copies and touch nothing that a frame does, so neither ever waits for the other.
class Streamer {
public:
    Streamer(JobSystem& jobs, ChunkStore& store, ChunkCache& cache);
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;
    ~Streamer();

    /// Does one frame's share of streaming, and leaves the slow work to background jobs.
    void update(std::span<const Viewpoint> viewpoints, SimdTarget simd);
    /// Streams on every thread until no chunk or mesh is missing.
    void catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd);

    /// Sets the overlay and cut-away of the meshes. A view that differs from the last invalidates them all.
    void set_view(const BlockView& view);

    const BlockView& view() const { return view_; }
    const ViewFilter& filter() const { return filter_; }
    const ChunkDemand& demand() const { return demand_; }
    StreamStats stats() const;
    ChunkStatus status_of(int index) const;

private:
    /// One job's work: the loading of a chunk, or the meshing of some of its sections.
    struct Task {
        explicit Task(int chunk, SectionSet sections = 0) : index(chunk), to_mesh(sections) {}

        int index;
        /// The sections to mesh, or 0 if the task loads the chunk.
        SectionSet to_mesh;
        JobHandle job;
        std::atomic<bool> is_cancelled{false};
        bool is_done = false;
        /// The chunk that the task has loaded, or copies of the nine that it meshes from.
        std::vector<Sections> chunks;
        ChunkMesh mesh;
    };

    /// Whether tasks run as background jobs, or as ordinary jobs that the caller waits for.
    enum class Mode : std::uint8_t { background, blocking };

    /// Updates the demand, and cancels the tasks that it no longer needs.
    void plan(std::span<const Viewpoint> viewpoints);
    /// Takes the results of finished tasks. When blocking, it waits for every task.
    void collect(Mode mode);
    /// Moves a finished task's chunk or meshes into the cache.
    void take_result(Task& task);
    /// Starts tasks for what is missing, nearest first, and meshes small edits on the spot.
    void dispatch(Mode mode);
    /// Evicts up to `most` chunks that no observer needs.
    void release(int most);

    /// A chunk with the eight round it, or nothing unless all nine are in memory.
    std::optional<ChunkNeighborhood> neighborhood_of(int index) const;
    void remesh(ResidentChunk& resident, const ChunkNeighborhood& around);
    void note_meshed(ResidentChunk& resident, SectionSet sections);
    void start(Task& task, Mode mode);
    void run(Task& task, const BlockView& view, SimdTarget simd) const;

    JobSystem& jobs_;
    ChunkStore& store_;
    ChunkCache& cache_;
    ChunkDemand demand_;
    SimdTarget simd_;
    BlockView view_;
    ViewFilter filter_;
    std::list<Task> tasks_;
    /// Whether each chunk has a task. A chunk has at most one, and is not released meanwhile, so no result is ever out
    /// of date.
    std::vector<bool> busy_;

    std::size_t to_load_ = 0;
    std::size_t to_mesh_ = 0;
    /// The count of edits at which `dispatch` last found nothing missing. It has nothing to do until that count
    /// changes, or this is reset.
    std::optional<std::uint64_t> settled_at_;
    std::uint64_t mesh_version_ = 0;
    std::uint64_t stalls_seen_ = 0;
    std::uint64_t released_ = 0;
    std::uint64_t cancelled_ = 0;
};

}  // namespace shoal::detail::hex
