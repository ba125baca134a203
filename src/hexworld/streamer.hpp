#pragma once

#include <list>

#include "hexworld/chunk_table.hpp"
#include "hexworld/demand.hpp"

namespace shoal::detail::hex {

/// Brings the table into line with the demand, a little in each call. A job works on copies and touches nothing that a
/// frame does, so neither ever waits for the other.
class Streamer {
public:
    Streamer(JobSystem& jobs, Archive& archive, ChunkTable& table);
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;
    ~Streamer();

    void update(std::span<const Viewpoint> viewpoints, SimdTarget simd);
    void catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd);

    void set_view(const BlockView& view);

    const BlockView& view() const { return view_; }
    const Lens& lens() const { return lens_; }
    const Demand& demand() const { return demand_; }
    bool is_busy_with(int number) const { return busy_[number]; }
    StreamStats stats() const;
    ChunkStatus status_of(int number) const;

private:
    /// The loading of a chunk, or the meshing of some of its sections.
    struct Task {
        explicit Task(int chunk, SectionSet sections = 0) : number(chunk), to_mesh(sections) {}

        int number;
        SectionSet to_mesh;
        JobHandle job;
        std::atomic<bool> is_cancelled{false};
        bool is_done = false;
        /// The chunk that it has loaded, or the nine that it meshes from.
        std::vector<Sections> chunks;
        ChunkMesh mesh;
    };

    enum class Pace : std::uint8_t { background, at_once };

    void plan(std::span<const Viewpoint> viewpoints);
    void collect(Pace pace);
    void take(Task& task);
    void dispatch(Pace pace);
    void release(int most);

    /// Nothing unless all nine are in memory.
    std::optional<Surroundings> surroundings_of(int number) const;
    void remesh(Resident& resident, const Surroundings& around);
    void note_meshed(Resident& resident, SectionSet sections);
    void start(Task& task, Pace pace);
    void run(Task& task, const BlockView& view, SimdTarget simd) const;

    JobSystem& jobs_;
    Archive& archive_;
    ChunkTable& table_;
    Demand demand_;
    SimdTarget simd_;
    BlockView view_;
    Lens lens_;
    std::list<Task> tasks_;
    /// Whether a chunk has a task. It has at most one, and is not released meanwhile, so no result is ever out of date.
    std::vector<bool> busy_;

    std::size_t to_load_ = 0;
    std::size_t to_mesh_ = 0;
    /// While nothing is missing: the count of edits at which that was so.
    std::optional<std::uint64_t> settled_at_;
    std::uint64_t mesh_serial_ = 0;
    std::uint64_t stalls_seen_ = 0;
    std::uint64_t released_ = 0;
    std::uint64_t cancelled_ = 0;
};

}  // namespace shoal::detail::hex
