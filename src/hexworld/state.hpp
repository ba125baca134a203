#pragma once

#include "hexworld/revisions.hpp"
#include "hexworld/saver.hpp"
#include "hexworld/streamer.hpp"

namespace shoal::detail::hex {

/// The parts of a HexWorld. The renderer and the debugger read them too.
struct State {
    State(JobSystem& jobs, std::unique_ptr<Archive> opened, double save_seconds)
        : archive(std::move(opened)), saver(jobs, *archive, table, save_seconds), streamer(jobs, *archive, table) {}

    static const State& of(const HexWorld& world) { return *world.state_; }
    /// It expires with the world, so it tells one from a later one at the same address.
    static std::weak_ptr<State> watch(const HexWorld& world) { return world.state_; }

    HexWorld::Moment mark() {
        HexWorld::Moment moment;
        moment.ticket_ = revisions.mark();
        return moment;
    }
    bool restore(const HexWorld::Moment& moment) { return revisions.restore(moment.ticket_); }

    std::unique_ptr<Archive> archive;
    ChunkTable table{*archive};
    Revisions revisions{table};
    Saver saver;
    /// It ends first, so that the last save does not wait behind its jobs.
    Streamer streamer;
};

}  // namespace shoal::detail::hex
