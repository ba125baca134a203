#include "net/rollback/hash_vote.hpp"

#include <algorithm>

namespace shoal::detail::net {
namespace {

constexpr auto report_ticks = static_cast<Tick>(ticks_per_report);
/// A player whose report is this many ticks late is counted without, so that nobody can hold the vote up.
constexpr Tick max_vote_delay = 600;

}  // namespace

void HashVote::add(int player, const HashReport& report) {
    if (report.first >= first_ && (report.first - first_) % report_ticks == 0)
        reports_[report.first].emplace(player, report);
}

std::optional<HashVote::Verdict> HashVote::count(std::span<const int> voters, Tick present) {
    std::map<int, HashReport>& oldest = reports_[first_];
    const auto has_voted = [&](int player) { return oldest.contains(player); };
    const bool is_complete = !oldest.empty() && std::ranges::all_of(voters, has_voted);
    if (!is_complete && present - first_ < max_vote_delay) return std::nullopt;
    std::map<int, HashReport> ballots = std::move(oldest);
    std::erase_if(ballots, [&](const auto& ballot) { return std::ranges::count(voters, ballot.first) == 0; });
    reports_.erase(first_);
    const Tick first = std::exchange(first_, first_ + report_ticks);

    for (std::size_t i = 0; i < ticks_per_report; ++i) {
        std::map<std::uint32_t, std::size_t> votes;
        for (const auto& [player, report] : ballots) ++votes[report.hashes[i]];
        if (votes.size() <= 1) continue;
        const auto [winner, most] = *std::ranges::max_element(votes, {}, [](const auto& each) { return each.second; });
        Verdict verdict{first + static_cast<Tick>(i) + 1, {}};
        for (const auto& [player, report] : ballots) {
            if (2 * most > ballots.size() && report.hashes[i] != winner) verdict.outvoted.push_back(player);
        }
        return verdict;
    }
    return std::nullopt;
}

}  // namespace shoal::detail::net
