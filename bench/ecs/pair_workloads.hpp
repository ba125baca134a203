#pragma once

#include <random>
#include <vector>

#include "measure.hpp"

namespace bench {

/// The workloads of relations, written once. Each of 100,000 sources has one pair, with a target drawn at random. The
/// figures are in ns a pair.
template <class Library>
class PairWorkloads {
public:
    static void add(const std::string& entrant) {
        for (const std::size_t targets : {10, 10'000}) {
            const auto cell = [&](const std::string& workload, int rounds, double (PairWorkloads::*seconds)(State&)) {
                const auto measure = [=](State& state) {
                    return 1e9 * (PairWorkloads(targets).*seconds)(state) / source_count;
                };
                add_cell({workload + (targets == 10 ? ", 10 targets" : ", 10k targets"), entrant, "ns"}, measure,
                         rounds);
            };
            cell("relate, then unrelate", 2, &PairWorkloads::relate_and_unrelate);
            cell("visit all pairs", 10, &PairWorkloads::visit_pairs);
            cell("find each target's sources", 10, &PairWorkloads::find_sources);
            cell("destroy each target", 1, &PairWorkloads::destroy_targets);
        }
    }

private:
    using State = benchmark::State;
    using Id = typename Library::Id;

    static constexpr std::size_t source_count = 100'000;

    explicit PairWorkloads(std::size_t target_count) : targets_(target_count) {
        for (std::size_t i = 0; i < source_count; ++i) pairs_.push_back({library_.spawn(), {}});
        spawn_targets();
    }

    void spawn_targets() {
        for (Id& target : targets_) target = library_.spawn();
        std::mt19937 random(1);
        for (auto& [source, target] : pairs_) target = targets_[random() % targets_.size()];
    }

    void relate_all() {
        for (const auto& [source, target] : pairs_) library_.relate(source, target);
    }

    double relate_and_unrelate(State& state) {
        return seconds_a_round(state, [&](Stopwatch& watch) {
            watch.time([&] { relate_all(); });
            require(library_.related(pairs_.back().first, pairs_.back().second), "nothing was related");
            watch.time([&] {
                for (const auto& [source, target] : pairs_) library_.unrelate(source, target);
            });
            require(!library_.has_pair(pairs_.back().first), "nothing was unrelated");
        });
    }

    double visit_pairs(State& state) {
        relate_all();
        std::uint64_t expected = 0;
        for (const auto& [source, target] : pairs_) expected += Library::number(source) ^ Library::number(target);
        return seconds_a_round(state, [&](Stopwatch& watch) {
            std::uint64_t sum = 0;
            watch.time([&] { sum = library_.sum_of_pairs(); });
            require(sum == expected, "the pairs are wrong");
        });
    }

    double find_sources(State& state) {
        relate_all();
        std::uint64_t expected = 0;
        for (const auto& [source, target] : pairs_) expected += Library::number(source);
        return seconds_a_round(state, [&](Stopwatch& watch) {
            std::uint64_t sum = 0;
            watch.time([&] {
                for (const Id target : targets_) sum += library_.sum_of_sources(target);
            });
            require(sum == expected, "the sources are wrong");
        });
    }

    double destroy_targets(State& state) {
        return seconds_a_round(state, [&](Stopwatch& watch) {
            relate_all();
            watch.time([&] {
                for (const Id target : targets_) library_.destroy(target);
            });
            require(!library_.has_pair(pairs_.back().first), "a pair has outlived its target");
            spawn_targets();
        });
    }

    Library library_;
    std::vector<Id> targets_;
    std::vector<std::pair<Id, Id>> pairs_;
};

}  // namespace bench
