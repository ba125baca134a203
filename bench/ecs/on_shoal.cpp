#include <shoal/ecs.hpp>

#include "pair_workloads.hpp"
#include "workloads.hpp"

namespace bench {
namespace {

using shoal::Entity;

struct Stunned {
    static constexpr auto shoal_kind = shoal::ComponentKind::enableable;
    float seconds;
};

struct Soaked {
    static constexpr auto shoal_kind = shoal::ComponentKind::sparse;
    float seconds;
};

struct Follows {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
};

class PairsOnShoal {
public:
    using Id = Entity;

    Id spawn() { return world_.spawn(Position{}, Velocity{}, Health{}); }
    void destroy(Id id) { world_.destroy(id); }
    void relate(Id source, Id target) { world_.relate<Follows>(source, target); }
    void unrelate(Id source, Id target) { world_.unrelate<Follows>(source, target); }
    bool related(Id source, Id target) const { return world_.related<Follows>(source, target) != nullptr; }
    bool has_pair(Id source) const { return world_.has<Follows>(source); }
    static std::uint64_t number(Id id) { return id.index; }

    std::uint64_t sum_of_pairs() const {
        std::uint64_t sum = 0;
        pairs_.each([&](Entity source, shoal::PairsOf<const Follows> pairs) {
            for (const auto [target, follows] : pairs) sum += number(source) ^ number(target);
        });
        return sum;
    }

    std::uint64_t sum_of_sources(Id target) const {
        std::uint64_t sum = 0;
        for (const Entity source : world_.sources<Follows>(target)) sum += number(source);
        return sum;
    }

private:
    shoal::World world_;
    shoal::Query<shoal::PairsOf<const Follows>> pairs_ = world_.query<shoal::PairsOf<const Follows>>();
};

class OnShoal {
public:
    using Id = Entity;

    Id spawn(Position position, Velocity velocity, Health health) { return world_.spawn(position, velocity, health); }

    void spawn_all(const Values& values) {
        world_.spawn_many<Position, Velocity, Health>(
            values.size(), [&](std::size_t i, Position& position, Velocity& velocity, Health& health) {
                position = values.positions[i];
                velocity = values.velocities[i];
                health = values.healths[i];
            });
    }

    void instantiate(std::size_t count) { world_.instantiate(prefab_, count); }
    void destroy(Id id) { world_.destroy(id); }
    void clear() { world_.destroy(world_.query<const Position>()); }
    std::size_t count() { return world_.query<const Position>().count(); }

    void add(Id id) { world_.add(id, Burning{1}); }
    void remove(Id id) { world_.remove<Burning>(id); }
    void add_sparse(Id id) { world_.add(id, Soaked{1}); }
    void remove_sparse(Id id) { world_.remove<Soaked>(id); }
    bool has_sparse(Id id) const { return world_.has<Soaked>(id); }
    void add_tag(Id id, auto tag) { world_.add(id, tag); }
    void add_enableable(Id id) { world_.add(id, Stunned{1}); }
    void set_enabled(Id id, bool enabled) { world_.set_enabled<Stunned>(id, enabled); }
    const Position& position(Id id) const { return world_.get<Position>(id); }

    auto mover() {
        return [query = world_.query<Position, const Velocity>()] {
            query.each([](Position& position, const Velocity& velocity) { advance(position, velocity); });
        };
    }

    auto churn() {
        return [this, query = world_.query<Health>()] {
            query.each([&](Entity entity, Health& health) {
                if (--health.points > 0) return;
                commands_.destroy(entity);
                commands_.spawn(Position{}, Velocity{1, 2, 3}, Health{lifetime});
            });
            commands_.apply();
        };
    }

private:
    shoal::World world_;
    shoal::Commands commands_{world_};
    Entity prefab_ = world_.spawn(shoal::Prefab{}, Position{}, Velocity{1, 2, 3}, Health{1}, Heading{}, Mass{1});
};

double many_systems(benchmark::State& state) {
    shoal::JobSystem jobs({.threads = 2});
    shoal::World world(jobs);
    shoal::Schedule schedule(world);
    Entity last;
    each_tag<system_count>([&]<class Own>(Own tag, int number) {
        for (int i = 0; i < entities_a_system; ++i) last = world.spawn(Position{}, Velocity{1, 2, 3}, tag);
        schedule.add(std::to_string(number), [](shoal::Query<Position, const Velocity, Own> query) {
            query.par_each([](Position& position, const Velocity& velocity) { advance(position, velocity); });
        });
    });
    const double seconds = seconds_a_round(state, [&](Stopwatch& watch) { watch.time([&] { schedule.run(); }); });
    require(world.get<Position>(last).x == static_cast<float>(state.iterations() + 1) * dt, "a system did not run");
    return 1e6 * seconds;
}

}  // namespace

void add_shoal() {
    Workloads<OnShoal>::add("Shoal");
    PairWorkloads<PairsOnShoal>::add("Shoal");
    add_cell({"100 systems, 2 threads", "Shoal", "us"}, many_systems, 2000);
    add_compile_time("Shoal", SOURCE_DIR "/examples/entities.cpp", SOURCE_DIR "/include");
}

}  // namespace bench
