#include <flecs.h>

#include <unordered_map>

#include "pair_workloads.hpp"
#include "workloads.hpp"

namespace bench {
namespace {

void move_all(flecs::iter& tables) {
    while (tables.next()) {
        Position* const positions = &tables.field<Position>(0)[0];
        const Velocity* const velocities = &tables.field<const Velocity>(1)[0];
        for (std::size_t i = 0, count = tables.count(); i < count; ++i) advance(positions[i], velocities[i]);
    }
}

struct Drenched {
    float seconds;
};

/// The ways in which flecs can store a relationship. `Exclusive` suits the workloads, and is faster without tables.
enum class PairStorage : std::uint8_t { tables, dont_fragment };

template <PairStorage storage>
class PairsOnFlecs {
public:
    using Id = ecs_entity_t;

    Id spawn() { return world_.entity().set(Position{}).set(Velocity{}).set(Health{}); }
    void destroy(Id id) { ecs_delete(world_, id); }
    void relate(Id source, Id target) { ecs_add_pair(world_, source, follows_, target); }
    void unrelate(Id source, Id target) { ecs_remove_pair(world_, source, follows_, target); }
    bool related(Id source, Id target) const { return ecs_has_pair(world_, source, follows_, target); }
    bool has_pair(Id source) const { return ecs_get_target(world_, source, follows_, 0) != 0; }
    static std::uint64_t number(Id id) { return static_cast<std::uint32_t>(id); }

    std::uint64_t sum_of_pairs() {
        if (!pairs_) {  // It is made only here, so that its cache slows no other workload down.
            auto builder = world_.query_builder().with(follows_, flecs::Wildcard);
            pairs_ = (storage == PairStorage::tables ? builder.cached() : builder).build();
        }
        std::uint64_t sum = 0;
        for (ecs_iter_t it = ecs_query_iter(world_, pairs_); ecs_query_next(&it);) {
            const std::uint64_t target = number(it.ids[0]);
            for (int i = 0; i < it.count; ++i) sum += number(it.entities[i]) ^ target;
        }
        return sum;
    }

    std::uint64_t sum_of_sources(Id target) {
        std::uint64_t sum = 0;
        const auto add_all = [&](ecs_iter_t it, bool (*next)(ecs_iter_t*)) {
            while (next(&it)) {
                for (int i = 0; i < it.count; ++i) sum += number(it.entities[i]);
            }
        };
        if constexpr (storage == PairStorage::tables) {
            add_all(ecs_each_id(world_, ecs_pair(follows_, target)), ecs_each_next);
        } else {  // Only a query sees such pairs.
            flecs::query<>& query = sources_[target];
            if (!query) query = world_.query_builder().with(follows_, target).build();
            add_all(ecs_query_iter(world_, query), ecs_query_next);
        }
        return sum;
    }

private:
    Id make_relationship() {
        const flecs::entity made = world_.entity();
        return storage == PairStorage::tables ? made : made.add(flecs::DontFragment).add(flecs::Exclusive);
    }

    flecs::world world_;
    Id follows_ = make_relationship();
    flecs::query<> pairs_;
    std::unordered_map<Id, flecs::query<>> sources_;
};

/// The flecs entrant. It uses the C interface with ids and tables found beforehand, which is faster than the C++ one.
class OnFlecs {
public:
    using Id = ecs_entity_t;

    Id spawn(Position position, Velocity velocity, Health health) {
        const Id id = ecs_new_w_table(world_, table_);
        const ecs_record_t* record = ecs_record_find(world_, id);
        *static_cast<Position*>(ecs_record_get_by_column(record, 0, sizeof(Position))) = position;
        *static_cast<Velocity*>(ecs_record_get_by_column(record, 1, sizeof(Velocity))) = velocity;
        *static_cast<Health*>(ecs_record_get_by_column(record, 2, sizeof(Health))) = health;
        return id;
    }

    void spawn_all(const Values& values) {
        const void* arrays[] = {values.positions.data(), values.velocities.data(), values.healths.data()};
        const ecs_bulk_desc_t bulk{.count = static_cast<std::int32_t>(values.size()),
                                   .ids = {position_, velocity_, health_},
                                   .data = const_cast<void**>(arrays)};
        ecs_bulk_init(world_, &bulk);
    }

    void instantiate(std::size_t count) {
        ecs_bulk_new_w_id(world_, ecs_make_pair(EcsIsA, prefab_), static_cast<std::int32_t>(count));
    }

    void destroy(Id id) { ecs_delete(world_, id); }

    /// A bulk delete in flecs also deletes the table and the prefab, so those are made again.
    void clear() {
        ecs_delete_with(world_, position_);
        table_ = find_table();
        prefab_ = make_prefab();
    }

    std::size_t count() const { return world_.query<const Position>().count(); }

    void add(Id id) { ecs_add_id(world_, id, burning_); }
    void remove(Id id) { ecs_remove_id(world_, id, burning_); }
    void add_sparse(Id id) { ecs_add_id(world_, id, drenched_); }
    void remove_sparse(Id id) { ecs_remove_id(world_, id, drenched_); }
    bool has_sparse(Id id) const { return ecs_has_id(world_, id, drenched_); }
    void add_tag(Id id, auto tag) { ecs_add_id(world_, id, world_.id<decltype(tag)>()); }
    const Position& position(Id id) const { return *static_cast<const Position*>(ecs_get_id(world_, id, position_)); }

    auto mover() {
        return [query = world_.query_builder<Position, const Velocity>().cached().build()] { query.run(move_all); };
    }

    auto churn() {
        return [this, query = world_.query_builder<Health>().cached().build()] {
            world_.defer_begin();
            query.each([&](flecs::entity entity, Health& health) {
                if (--health.points > 0) return;
                entity.destruct();
                world_.entity().set(Position{}).set(Velocity{1, 2, 3}).set(Health{lifetime});
            });
            world_.defer_end();
        };
    }

private:
    ecs_table_t* find_table() {
        const ecs_id_t ids[] = {position_, velocity_, health_};
        return ecs_table_find(world_, ids, 3);
    }

    Id make_prefab() {
        return world_.prefab().set(Position{}).set(Velocity{1, 2, 3}).set(Health{1}).set(Heading{}).set(Mass{1});
    }

    flecs::world world_;
    ecs_id_t position_ = world_.component<Position>();
    ecs_id_t velocity_ = world_.component<Velocity>();
    ecs_id_t health_ = world_.component<Health>();
    ecs_id_t burning_ = world_.component<Burning>();
    ecs_id_t drenched_ = world_.component<Drenched>().add(flecs::DontFragment);
    ecs_table_t* table_ = find_table();
    Id prefab_ = make_prefab();
};

double many_systems(benchmark::State& state, bool multi_threaded) {
    flecs::world world;
    world.set_threads(2);
    flecs::entity last;
    for (int number = 0; number < system_count; ++number) {
        const flecs::entity tag = world.entity();
        for (int i = 0; i < entities_a_system; ++i)
            last = world.entity().set(Position{}).set(Velocity{1, 2, 3}).add(tag);
        world.system<Position, const Velocity>().with(tag).multi_threaded(multi_threaded).run(move_all);
    }
    const double seconds = seconds_a_round(state, [&](Stopwatch& watch) { watch.time([&] { world.progress(dt); }); });
    require(last.get<Position>().x == static_cast<float>(state.iterations() + 1) * dt, "a system did not run");
    return 1e6 * seconds;
}

}  // namespace

void add_flecs() {
    Workloads<OnFlecs>::add("flecs");
    PairWorkloads<PairsOnFlecs<PairStorage::tables>>::add("flecs");
    PairWorkloads<PairsOnFlecs<PairStorage::dont_fragment>>::add("flecs, DontFragment");
    for (const bool multi_threaded : {true, false}) {
        add_cell(
            {"100 systems, 2 threads", multi_threaded ? "flecs" : "flecs, not multi_threaded", "us"},
            [=](benchmark::State& state) { return many_systems(state, multi_threaded); }, 2000);
    }
    add_compile_time("flecs", SOURCE_DIR "/bench/ecs/flecs_example.cpp", FLECS_INCLUDE);
}

}  // namespace bench
