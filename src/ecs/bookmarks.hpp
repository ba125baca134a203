#pragma once

#include <shoal/ecs/world.hpp>

#include <string>

#include "ecs/value_array.hpp"

namespace shoal::detail {

/// Where the systems of a world's simulation have got to: the part of its state that its schedules keep. Everything is
/// found by name, so that it suits another process, whose other systems may differ.
///
/// Readings of the world's clock mean nothing elsewhere, and only their order matters. So the checkpoints of change
/// filters are numbered 0, 1, 2, and a version becomes its *rank*: how many of them it is later than.
struct Bookmarks {
    using Rank = std::uint32_t;

    struct System {
        std::string name;
        bool switched_on = true;
        /// One for each query that has a change filter.
        std::vector<Rank> checkpoints;
    };

    struct Reader {
        std::string name;
        std::uint64_t unread = 0;
        std::uint64_t missed = 0;
    };

    /// The events of one type that some reader has not seen.
    struct Backlog {
        ValueArray events;
        std::vector<Reader> readers;
    };

    /// Groups too.
    std::vector<System> systems;
    std::vector<Backlog> backlogs;
    /// The rank of a version that is later than every checkpoint.
    Rank top_rank = 0;
};

/// Turns a world's versions into ranks.
class Ranking {
public:
    Ranking() = default;
    explicit Ranking(std::vector<Version> checkpoints);

    Bookmarks::Rank operator()(Version version) const {
        return static_cast<Bookmarks::Rank>(std::ranges::lower_bound(checkpoints_, version) - checkpoints_.begin());
    }

private:
    std::vector<Version> checkpoints_;
};

/// Comes before the two below. It fails a check unless the caller has the world to itself, and creates new systems.
/// `action` completes "cannot ...".
void get_ready(World& world, const char* action);

/// Also sets `ranking`. The error names a system whose commands are waiting, or an event that cannot be copied.
Result<Bookmarks> take_bookmarks(const World& world, Ranking& ranking);

/// Whether the world's owner, or a system that is switched on, would fail without this singleton.
bool is_required(World& world, const Singletons::Entry& singleton);

/// Whether the switch of a system or group is part of the simulation's state.
bool is_turned_back(const World& world, std::string_view system);

/// A sentence for each switch that is off, and each reader with unread events, that the world has no place for.
std::vector<std::string> what_would_be_lost(const Bookmarks& bookmarks, const World& world);

/// The systems that are not turned back will not hear the events that have been sent so far.
void skip_presentation_events(World& world);

/// Puts the world's systems back. Rank 0 is to be the version `base`.
void return_to(const Bookmarks& bookmarks, Version base, World& world);

}  // namespace shoal::detail
