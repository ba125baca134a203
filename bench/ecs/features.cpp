// Shoal against itself: pools against plain instances, a hierarchy by how much of it moves, and `where` by the number
// of shared values.

#include <shoal/pool.hpp>
#include <shoal/transform.hpp>

#include "measure.hpp"

namespace bench {
namespace {

using namespace shoal;

template <int number>
struct Owned {
    std::vector<float> values;
};

struct Trail {
    Buffer<vec3> points;
};

/// What a prefab has besides five plain components.
struct Load {
    /// How many vectors the prefab has, each of which owns `bytes`.
    int vectors = 0;
    std::size_t bytes = 0;
    /// The size to which a buffer that starts empty grows during each life of an instance.
    int trail_points = 0;
    /// How many strings of 40 letters the prefab has, in one vector.
    std::size_t strings = 0;
};

/// Makes and ends 10,000 instances.
double cycle(benchmark::State& state, bool pooled, Load load) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Position{}, Velocity{}, Rotation{}, Scale{}, Lifetime{});
    const std::vector<float> values(load.bytes / sizeof(float));
    [&]<int... numbers>(std::integer_sequence<int, numbers...>) {
        ((numbers < load.vectors ? world.add(prefab, Owned<numbers>{values}) : void()), ...);
    }(std::make_integer_sequence<int, 4>());
    if (load.trail_points > 0) world.add<Trail>(prefab);
    if (load.strings > 0) world.add(prefab, std::vector(load.strings, std::string(40, 'a')));
    if (pooled) world.add<Pool>(prefab);

    std::vector<Entity> instances(10'000);
    const double seconds = seconds_a_round(state, [&](Stopwatch& watch) {
        watch.time([&] {
            for (Entity& instance : instances) instance = pooled ? lend(world, prefab) : world.instantiate(prefab);
            world.query<Trail>().each([&](Trail& trail) {
                for (int i = 0; i < load.trail_points; ++i) trail.points.push_back(vec3(1));
            });
            for (const Entity instance : instances) pooled ? give_back(world, instance) : world.destroy(instance);
        });
    });
    require(pool_counts(world, prefab).made == (pooled ? instances.size() : 0), "the pool did not reuse");
    return 1e9 * seconds / static_cast<double>(instances.size());
}

/// A tick of 10,000 roots with nine children each, of which the first `moving` roots have moved.
double hierarchy(benchmark::State& state, std::size_t moving) {
    App app({.threads = 1});
    World& world = app.add_plugin(TransformPlugin{}).world();
    const Entity prefab = world.spawn(Prefab{}, Position{}, Rotation{}, LocalToWorld{});
    for (int i = 0; i < 9; ++i) {
        const Entity child = world.spawn(Prefab{}, Position{vec3(1)}, Rotation{}, LocalToWorld{});
        require(static_cast<bool>(world.set_parent(child, prefab)), "a child was refused");
    }
    std::vector<Entity> roots(10'000);
    world.instantiate(prefab, roots);
    return 1e6 * seconds_a_round(state, [&](Stopwatch& watch) {
               for (const Entity root : std::span(roots).first(moving)) world.get<Position>(root).value.x += 1;
               watch.time([&] { app.tick(); });
           });
}

/// One `where` for each of `count` populations of one entity.
double filter_each(benchmark::State& state, int count) {
    World world;
    std::vector<Population> populations;
    for (int i = 0; i < count; ++i) world.spawn(Lifetime{}, populations.emplace_back(Population{std::to_string(i)}));
    const Query<Lifetime> query = world.query<Lifetime>();
    return 1e9 / count * seconds_a_round(state, [&](Stopwatch& watch) {
               int found = 0;
               watch.time([&] {
                   for (const Population& each : populations) query.where(each).each([&](Lifetime&) { ++found; });
               });
               require(found == count, "a population is missing");
           });
}

}  // namespace

void add_features() {
    for (const int count : {1600, 16'000}) {
        add_cell(
            {"where, for each of N shared values", "N = " + std::to_string(count), "ns"},
            [=](benchmark::State& state) { return filter_each(state, count); }, 3);
    }
    const auto add_cycle = [](const char* what, Load load) {
        for (const bool pooled : {true, false}) {
            add_cell(
                {std::string("make and end ") + what, pooled ? "pooled" : "instantiate", "ns"},
                [=](benchmark::State& state) { return cycle(state, pooled, load); }, 10);
        }
    };
    add_cycle("plain values", {});
    add_cycle("1 vector of 256 B", {.vectors = 1, .bytes = 256});
    add_cycle("4 vectors of 256 B", {.vectors = 4, .bytes = 256});
    add_cycle("a trail of 100 points", {.trail_points = 100});
    add_cycle("8 strings", {.strings = 8});
    add_cycle("32 strings", {.strings = 32});
    for (const std::size_t moving : {0, 1, 10'000}) {
        add_cell(
            {"hierarchy of 100,000, " + std::to_string(moving) + " roots moved", "Shoal", "us"},
            [=](benchmark::State& state) { return hierarchy(state, moving); }, 20);
    }
}

}  // namespace bench
