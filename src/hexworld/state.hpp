#pragma once

#include "hexworld/snapshots/revision_tree.hpp"
#include "hexworld/storage/autosaver.hpp"
#include "hexworld/streaming/streamer.hpp"

namespace shoal::detail::hex {

/// The implementation of a HexWorld: its chunk store, chunk cache, revision tree, autosaver and streamer.
struct State {
    State(JobSystem& its_jobs, std::unique_ptr<ChunkStore> opened, double save_seconds)
        : jobs(its_jobs),
          store(std::move(opened)),
          autosaver(jobs, *store, cache, save_seconds),
          streamer(jobs, *store, cache) {}

    static const State& of(const HexWorld& world) { return *world.state_; }
    static State& of(HexWorld& world) { return *world.state_; }
    /// A weak pointer that expires when the world is closed, and so tells it from a later world at the same address.
    static std::weak_ptr<State> watch(const HexWorld& world) { return world.state_; }

    /// Takes a snapshot (a Moment): the blocks, as a handle into the revision tree, and the world's age.
    HexWorld::Moment mark() {
        HexWorld::Moment moment;
        moment.handle_ = revisions.mark();
        moment.age_ = cache.age();
        return moment;
    }
    bool restore(const HexWorld::Moment& moment) {
        if (!revisions.restore(moment.handle_)) return false;
        cache.set_age(moment.age_);
        return true;
    }

    /// Sets one block, and keeps its old section for any snapshot (Moment) that is held. The cell must be wrapped, and
    /// within the layers.
    void set(ivec3 cell, Block block) {
        if (cache.block(cell) == block) return;
        revisions.before_change(cache.section_of(cell));
        cache.set(cell, block);
    }
    /// Replaces all sections of the chunk with this index, and keeps the old ones for any snapshot (Moment) that is
    /// held.
    void set(int chunk, Sections sections) {
        for (int i = 0; i < section_count; ++i) {
            revisions.before_change(chunk * section_count + i);
            cache.exchange(chunk * section_count + i, sections[i]);
        }
    }

    JobSystem& jobs;
    /// A token of the FairyScheduler that last stepped this world. Only that scheduler knows which sections are awake.
    std::shared_ptr<void> stepped_by;
    std::unique_ptr<ChunkStore> store;
    ChunkCache cache{*store};
    RevisionTree revisions{cache};
    Autosaver autosaver;
    /// Declared last and so destroyed first, so that the final save does not wait behind streaming jobs.
    Streamer streamer;
};

}  // namespace shoal::detail::hex
