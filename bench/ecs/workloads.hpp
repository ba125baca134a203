#pragma once

#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "measure.hpp"

// The workloads, written once. A library takes part through a class with whichever of the members below it can offer.
namespace bench {

struct Position {
    float x, y, z;
};
struct Velocity {
    float x, y, z;
};
struct Health {
    int points;
};
struct Heading {
    float x, y, z, w;
};
struct Mass {
    float kilograms;
};
struct Burning {
    float seconds;
};

template <int number>
struct Tag {};

inline constexpr float dt = 1.0F / 64;
inline constexpr int system_count = 100;
inline constexpr int entities_a_system = 10;
/// In the churn, each entity lives for this many frames.
inline constexpr int lifetime = 10;

inline void advance(Position& position, const Velocity& velocity) {
    position.x += velocity.x * dt;
    position.y += velocity.y * dt;
    position.z += velocity.z * dt;
}

/// Calls `visit(Tag<n>())` for each n below `count`.
template <int count, class F>
void each_tag(const F& visit) {
    [&]<int... numbers>(std::integer_sequence<int, numbers...>) {
        (visit(Tag<numbers>(), numbers), ...);
    }(std::make_integer_sequence<int, count>());
}

/// The values of the entities that are spawned.
struct Values {
    explicit Values(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            positions.push_back({static_cast<float>(i % 1000), 0, 0});
            velocities.push_back({1, 2, 3});
            healths.push_back({1 + static_cast<int>(i % lifetime)});
        }
    }

    std::size_t size() const { return positions.size(); }

    std::vector<Position> positions;
    std::vector<Velocity> velocities;
    std::vector<Health> healths;
};

template <class Library>
class Workloads {
public:
    static void add(const std::string& entrant) {
        for (const std::size_t count : {10'000, 1'000'000}) Workloads(entrant, count).add_sized();
        if constexpr (requires(Library library) { library.add_tag({}, Tag<0>()); }) {
            Workloads(entrant, 1'000'000).cell("iterate 256 archetypes", 20, iterate_fragments);
            add_cell({"beyond the payload, 1M", entrant, "bytes"}, overhead);
        }
        if constexpr (requires { &Library::churn; }) add_cell({"churn through commands", entrant, "ms"}, churn, 20);
    }

private:
    using State = benchmark::State;
    using Ids = std::vector<typename Library::Id>;

    Workloads(std::string entrant, std::size_t count) : entrant_(std::move(entrant)), count_(count) {}

    /// `rounds` is for a million entities; fewer entities get more.
    void cell(const std::string& workload, int rounds, double (*seconds)(State&, const Values&)) const {
        const auto measure = [seconds, count = count_](State& state) {
            return 1e9 * seconds(state, Values(count)) / static_cast<double>(count);
        };
        const bool large = count_ == 1'000'000;
        add_cell({workload + (large ? ", 1M" : ", 10k"), entrant_, "ns"}, measure, large ? rounds : 40 * rounds);
    }

    void add_sized() const {
        cell("iterate", 40, iterate);
        if constexpr (requires { &Library::clear; }) {
            cell("spawn singly", 3, making<spawn_singly, false>);
            cell("spawn in bulk", 3, making<spawn_in_bulk, false>);
            cell("instantiate in bulk", 3, making<instantiate, false>);
            if (count_ == 1'000'000) {
                cell("spawn singly, new world", 2, making<spawn_singly, true>);
                cell("spawn in bulk, new world", 2, making<spawn_in_bulk, true>);
                cell("instantiate in bulk, new world", 2, making<instantiate, true>);
            }
            cell("destroy in random order", 1, destroy_randomly);
            cell("destroy a whole query", 2, destroy_all);
            cell("add, then remove", 2, add_and_remove);
            cell("get in random order", 3, get_randomly);
        }
        if constexpr (requires { &Library::add_sparse; }) cell("add, then remove, sparse", 2, add_and_remove_sparse);
        if constexpr (requires { &Library::set_enabled; }) cell("switch off, then on", 3, toggle);
    }

    static Ids populate(Library& library, const Values& values) {
        Ids ids;
        for (std::size_t i = 0; i < values.size(); ++i) {
            ids.push_back(library.spawn(values.positions[i], values.velocities[i], values.healths[i]));
        }
        return ids;
    }

    static Ids shuffled(Ids ids) {
        std::ranges::shuffle(ids, std::mt19937(1));
        return ids;
    }

    static double time_moves(State& state, Library& library, Library::Id first) {
        const auto move = library.mover();
        const double seconds = seconds_a_round(state, [&](Stopwatch& watch) { watch.time(move); });
        require(library.position(first).x == static_cast<float>(state.iterations() + 1) * dt, "nothing moved");
        return seconds;
    }

    static double iterate(State& state, const Values& values) {
        Library library;
        return time_moves(state, library, populate(library, values).front());
    }

    static double iterate_fragments(State& state, const Values& values) {
        Library library;
        const Ids ids = populate(library, values);
        for (std::size_t i = 0; i < ids.size(); ++i) {
            each_tag<8>([&](auto tag, int bit) {
                if ((i >> bit & 1) != 0) library.add_tag(ids[i], tag);
            });
        }
        return time_moves(state, library, ids.front());
    }

    static void spawn_singly(Library& library, const Values& values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            library.spawn(values.positions[i], values.velocities[i], values.healths[i]);
        }
    }
    static void spawn_in_bulk(Library& library, const Values& values) { library.spawn_all(values); }
    static void instantiate(Library& library, const Values& values) { library.instantiate(values.size()); }

    /// A world that has been emptied has its memory already. A new one must get it from the system.
    template <void (*make)(Library&, const Values&), bool new_world>
    static double making(State& state, const Values& values) {
        auto library = std::make_unique<Library>();
        return seconds_a_round(state, [&](Stopwatch& watch) {
            if (new_world) {
                library.reset();
                resident_bytes();  // Called because it also returns free memory to the system.
                library = std::make_unique<Library>();
            }
            watch.time([&] { make(*library, values); });
            require(library->count() == values.size(), "entities are missing");
            library->clear();
        });
    }

    static double destroy_randomly(State& state, const Values& values) {
        Library library;
        return seconds_a_round(state, [&](Stopwatch& watch) {
            watch.time([&, ids = shuffled(populate(library, values))] {
                for (const auto id : ids) library.destroy(id);
            });
            require(library.count() == 0, "entities are left");
        });
    }

    static double destroy_all(State& state, const Values& values) {
        Library library;
        return seconds_a_round(state, [&](Stopwatch& watch) {
            spawn_singly(library, values);
            watch.time([&] { library.clear(); });
            require(library.count() == 0, "entities are left");
        });
    }

    static double add_and_remove(State& state, const Values& values) {
        Library library;
        const Ids ids = populate(library, values);
        return seconds_a_round(state, [&](Stopwatch& watch) {
            watch.time([&] {
                for (const auto id : ids) library.add(id);
                for (const auto id : ids) library.remove(id);
            });
        });
    }

    static double add_and_remove_sparse(State& state, const Values& values) {
        Library library;
        const Ids ids = populate(library, values);
        return seconds_a_round(state, [&](Stopwatch& watch) {
            watch.time([&] {
                for (const auto id : ids) library.add_sparse(id);
            });
            require(library.has_sparse(ids.back()), "nothing was added");
            watch.time([&] {
                for (const auto id : ids) library.remove_sparse(id);
            });
            require(!library.has_sparse(ids.back()), "nothing was removed");
        });
    }

    static double toggle(State& state, const Values& values) {
        Library library;
        const Ids ids = populate(library, values);
        for (const auto id : ids) library.add_enableable(id);
        return seconds_a_round(state, [&](Stopwatch& watch) {
            watch.time([&] {
                for (const auto id : ids) library.set_enabled(id, false);
                for (const auto id : ids) library.set_enabled(id, true);
            });
        });
    }

    static double get_randomly(State& state, const Values& values) {
        Library library;
        const Ids ids = shuffled(populate(library, values));
        return seconds_a_round(state, [&](Stopwatch& watch) {
            std::size_t total = 0;
            watch.time([&] {
                std::size_t sum = 0;
                for (const auto id : ids) sum += static_cast<int>(library.position(id).x);
                total = sum;
            });
            require(total == ids.size() / 1000 * 499'500, "the positions are wrong");
        });
    }

    static double churn(State& state) {
        const Values values(100'000);
        Library library;
        spawn_singly(library, values);
        const auto frame = library.churn();
        for (int i = 0; i < lifetime; ++i) frame();
        const double seconds = seconds_a_round(state, [&](Stopwatch& watch) { watch.time(frame); });
        require(library.count() == values.size(), "the population has changed");
        return 1e3 * seconds;
    }

    static double overhead(State& state) {
        const Values values(1'000'000);
        double bytes = 0;
        seconds_a_round(state, [&](Stopwatch& watch) {
            Library library;
            const double before = resident_bytes();
            watch.time([&] { spawn_singly(library, values); });
            bytes = (resident_bytes() - before) / static_cast<double>(values.size());
        });
        return bytes - (sizeof(Position) + sizeof(Velocity) + sizeof(Health));
    }

    std::string entrant_;
    std::size_t count_;
};

}  // namespace bench
