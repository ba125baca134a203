#pragma once

#include "hexworld/revisions.hpp"
#include "hexworld/saver.hpp"
#include "hexworld/streamer.hpp"

namespace shoal::detail::hex {

/// The parts of a HexWorld. The renderer and the debugger read them too.
struct State {
    State(JobSystem& its_jobs, std::unique_ptr<Archive> opened, double save_seconds)
        : jobs(its_jobs),
          archive(std::move(opened)),
          saver(jobs, *archive, table, save_seconds),
          streamer(jobs, *archive, table) {}

    static const State& of(const HexWorld& world) { return *world.state_; }
    static State& of(HexWorld& world) { return *world.state_; }
    /// It expires with the world, so it tells one from a later one at the same address.
    static std::weak_ptr<State> watch(const HexWorld& world) { return world.state_; }

    HexWorld::Moment mark() {
        HexWorld::Moment moment;
        moment.ticket_ = revisions.mark();
        moment.age_ = table.age();
        return moment;
    }
    bool restore(const HexWorld::Moment& moment) {
        if (!revisions.restore(moment.ticket_)) return false;
        table.set_age(moment.age_);
        return true;
    }

    /// The cell must be wrapped, and within the layers.
    void set(ivec3 cell, Block block) {
        if (table.block(cell) == block) return;
        revisions.before_change(table.section_of(cell));
        table.set(cell, block);
    }
    void set(int chunk, Sections sections) {
        for (int i = 0; i < section_count; ++i) {
            revisions.before_change(chunk * section_count + i);
            table.exchange(chunk * section_count + i, sections[i]);
        }
    }

    JobSystem& jobs;
    /// Tells the fairies whether they were the last to step it, and so know what is awake.
    std::shared_ptr<void> stepped_by;
    std::unique_ptr<Archive> archive;
    ChunkTable table{*archive};
    Revisions revisions{table};
    Saver saver;
    /// It ends first, so that the last save does not wait behind its jobs.
    Streamer streamer;
};

}  // namespace shoal::detail::hex
