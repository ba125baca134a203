#pragma once

#include <map>

#include "net/rollback/rollback_codec.hpp"

namespace shoal::detail::net {

/// Finds desyncs for a relay, which has no hash of its own, by comparing those of the players.
class HashVote {
public:
    /// The players disagree on the state at the start of `tick`.
    struct Verdict {
        Tick tick;
        /// The players whose hash is not the majority's. Empty if there is no majority.
        std::vector<int> outvoted;
    };

    /// `first` is the first tick of the session.
    explicit HashVote(Tick first) : first_(first) {}

    /// Ignores a report that is too late, or that starts at another tick than everybody else's.
    void add(int player, const HashReport& report);

    /// Counts the oldest reports, if all `voters` have sent theirs or the relay, at `present`, has waited long enough.
    std::optional<Verdict> count(std::span<const int> voters, Tick present);

private:
    /// The first tick that has not been counted.
    Tick first_;
    /// By first tick and player.
    std::map<Tick, std::map<int, HashReport>> reports_;
};

}  // namespace shoal::detail::net
