// Capturing and restoring against memcpy and EnTT, and what saves, recordings and the debugger cost.

#include <shoal/physics.hpp>
#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <numeric>

#include "boids/boids.hpp"
#include "contest.hpp"
#include "percentile.hpp"

namespace bench {
namespace {

using namespace shoal;

constexpr int rounds = 101;

class OnShoal final : public Entrant {
public:
    explicit OnShoal(Workload workload) : workload_(workload) {
        for (std::size_t index = 0; index < entity_count; ++index) spawn(index);
    }

    void capture() override { SHOAL_REQUIRE(snapshot_.capture(world_), "the capture failed"); }
    void restore() override { snapshot_.restore(world_); }

    void play() override {
        std::vector<Entity> all;
        world_.query<Position>().each([&](Entity entity, Position& position) {
            position.value.x += 1;
            all.push_back(entity);
        });
        for (std::size_t index = 0; index < all.size(); index += 100) world_.destroy(all[index]);
        for (std::size_t index = 0; index < all.size(); index += 100) spawn(index);
    }

    std::uint64_t checksum() override {
        std::uint64_t sum = 0;
        world_.query<const Position>().each([&](Entity entity, const Position& position) {
            sum += checksum_term(entity.index + (entity.generation << 20), position);
        });
        return sum;
    }

    World& world() { return world_; }

    /// The bytes that one entity takes: its id and its components.
    std::size_t bytes() const {
        std::size_t total = entity_count * sizeof(Entity);
        world_.each_entity([&](Entity entity) {
            world_.each_component(entity, [&](const TypeInfo& type, const void* /*value*/) { total += type.size; });
        });
        return total;
    }

private:
    void spawn(std::size_t index) {
        const Entity entity = world_.spawn(Position{vec3(static_cast<float>(index))}, Velocity{});
        const unsigned extras = extras_of(workload_, index);
        if ((extras & 1) != 0) world_.add<Acceleration>(entity);
        if ((extras & 2) != 0) world_.add<Rotation>(entity);
        if ((extras & 4) != 0) world_.add<Scale>(entity);
        if ((extras & 8) != 0) world_.add<LocalToWorld>(entity);
    }

    Workload workload_;
    World world_;
    Snapshot snapshot_;
};

/// The baseline entrant, which captures and restores with one call of memcpy each.
class OnMemcpy final : public Entrant {
public:
    explicit OnMemcpy(std::size_t bytes) : live_(bytes / sizeof(float)), copy_(live_.size()) {}

    void capture() override { std::memcpy(copy_.data(), live_.data(), live_.size() * sizeof(float)); }
    void restore() override { std::memcpy(live_.data(), copy_.data(), live_.size() * sizeof(float)); }
    void play() override {
        for (float& value : std::span(live_).first(3 * entity_count)) value += 1;
    }
    std::uint64_t checksum() override {
        return static_cast<std::uint64_t>(std::reduce(live_.begin(), live_.begin() + 3 * entity_count, 0.0));
    }

private:
    std::vector<float> live_;
    std::vector<float> copy_;
};

struct Times {
    std::vector<double> capture;
    std::vector<double> restore;
};

/// The first rounds find the entrant's memory cold, since another has just run, and do not count.
void take_turn(Entrant& entrant, Times& times) {
    for (int round = 0; round < 3; ++round) {
        const std::uint64_t before = entrant.checksum();
        const double capture = seconds_for([&] { entrant.capture(); });
        entrant.play();
        SHOAL_REQUIRE(entrant.checksum() != before, "playing has changed nothing");
        const double restore = seconds_for([&] { entrant.restore(); });
        SHOAL_REQUIRE(entrant.checksum() == before, "a restore has not undone the play");
        if (round < 2) continue;
        times.capture.push_back(capture);
        times.restore.push_back(restore);
    }
}

void compare(std::string_view name, Workload workload) {
    OnShoal shoal(workload);
    OnMemcpy plain(shoal.bytes());
    std::unique_ptr<Entrant> entt;
#if HAVE_ENTT
    entt = make_entt(workload);
#endif
    Times ours;
    Times copied;
    Times theirs;
    for (int round = 0; round < rounds; ++round) {
        take_turn(shoal, ours);
        take_turn(plain, copied);
        if (entt) take_turn(*entt, theirs);
    }
    for (const auto& [step, member] : {std::pair("capture", &Times::capture), std::pair("restore", &Times::restore)}) {
        const double time = median(ours.*member);
        fmt::print("{:<7}{:>5.1f} MB  {}  {:>6.0f} us   memcpy {:>5.0f} us ({:.2f}x its time)", name,
                   1e-6 * static_cast<double>(shoal.bytes()), step, 1e6 * time, 1e6 * median(copied.*member),
                   time / median(copied.*member));
        if (entt)
            fmt::print("   EnTT {:>6.0f} us ({:.1f}x as fast)", 1e6 * median(theirs.*member),
                       median(theirs.*member) / time);
        fmt::print("\n");
    }
}

/// A History of a world in which 1,000 neighbouring entities move, used as rollback does: it records in each tick, and
/// in every eighth goes back by four. The full copies are of the same world, into a Snapshot that has its memory.
void measure_mostly_still(std::string_view name, Workload workload) {
    OnShoal shoal(workload);
    World& world = shoal.world();
    const std::vector<Entity> all = world.query<With<Position>>().entities();
    const auto move = [&] {
        for (const Entity entity : std::span(all).subspan(all.size() / 2, 1000)) {
            const vec3 place = world.get<Position>(entity).value += vec3(1, 0, 0);
            if (auto* const matrix = world.try_get<LocalToWorld>(entity)) matrix->value[3] = vec4(place, 1);
        }
    };
    History history(world, {.max_snapshots = 16});
    std::vector<double> full_copies;
    std::map<std::string_view, std::vector<double>> times;
    std::map<std::uint64_t, std::uint64_t> hashes;
    std::uint64_t tick = 0;
    for (int round = 0; round < rounds; ++round) {
        for (int step = 0; step < 8; ++step, move(), ++tick) {
            std::uint64_t hash = 0;
            times["record"].push_back(seconds_for([&] { SHOAL_REQUIRE(history.record(tick), "recording failed"); }));
            times["hash"].push_back(seconds_for([&] { hash = world.state_hash(); }));
            SHOAL_REQUIRE(hashes.try_emplace(tick, hash).first->second == hash, "a tick has gone another way");
        }
        times["restore"].push_back(seconds_for([&] { history.restore(tick -= 4); }));
        if (round % 10 != 0) continue;
        for (int copy = 0; copy < 5; ++copy) full_copies.push_back(seconds_for([&] { shoal.capture(); }));
    }
    fmt::print("{:<7} full copy {:>5.0f} us", name, 1e6 * median(full_copies));
    for (const auto& [step, seconds] : times)
        fmt::print("   {} {:>5.1f} us ({:.0f}x cheaper)", step, 1e6 * median(seconds),
                   median(full_copies) / median(seconds));
    fmt::print("\n");
}

/// The same for 100,000 boxes that sleep on a floor, while 1,000 more slide over it. The state then has their contacts,
/// and the tick after a restore must mend the caches of physics and transforms.
void measure_sleepers() {
    App app({.threads = 1});
    World& world = app.add_plugin(PhysicsPlugin{}).add_plugin(TransformPlugin{}).world();
    world.spawn(Position{{0, -1, 0}}, Collider{.shape = Shape::box, .size = {2000, 2, 2000}});
    const auto place = [](std::size_t index) { return vec3(2 * (index % 320), 0.5F, 2 * (index / 320)); };
    for (std::size_t index = 0; index < entity_count; ++index)
        world.spawn(Position{place(index)}, Rotation{}, Velocity{}, LocalToWorld{}, Body{},
                    Collider{.shape = Shape::box});
    for (int tick = 0; tick < 60; ++tick) app.tick();
    const Collider slippery{.shape = Shape::box, .friction = 0};
    for (std::size_t index = 0; index < 1000; ++index)
        world.spawn(Position{-place(index + 640) * vec3(1, -1, 1)}, Rotation{}, Velocity{{-1, 0, 0}}, LocalToWorld{},
                    Body{}, slippery);

    History history(world, {.max_snapshots = 16});
    Snapshot snapshot;
    std::map<std::string_view, std::vector<double>> times;
    std::uint64_t tick = 0;
    for (int round = 0; round < 30; ++round) {
        for (int step = 0; step < 8; ++step, ++tick) {
            times["record"].push_back(seconds_for([&] { SHOAL_REQUIRE(history.record(tick), "recording failed"); }));
            times["hash"].push_back(seconds_for([&] { world.state_hash(); }));
            times[step == 0 ? "tick after a restore" : "tick"].push_back(seconds_for([&] { app.tick(); }));
        }
        SHOAL_REQUIRE(world.singleton<const PhysicsStats>().awake == 1000, "other bodies are awake than the sliders");
        times["restore"].push_back(seconds_for([&] { history.restore(tick -= 4); }));
    }
    for (int copy = 0; copy < 9; ++copy)
        times["full copy"].push_back(
            seconds_for([&] { SHOAL_REQUIRE(snapshot.capture(world), "the capture failed"); }));
    fmt::print("bodies ");
    for (const auto& [step, seconds] : times) fmt::print(" {} {:.0f} us  ", step, 1e6 * median(seconds));
    fmt::print("\n");
}

void measure_files() {
    App app;
    app.add_plugin(boids::Setup{.count = entity_count, .flock = {.wall_scale = 50}});
    double ticking = 0;
    app.after_each_tick([&](double seconds) { ticking += seconds; });
    app.observe<Recorder>();
    const double all = seconds_for([&] {
        for (int tick = 0; tick < 300; ++tick) app.tick();
    });
    fmt::print("recording adds {:.2f} ms to a tick of {:.2f} ms\n", (all - ticking) / 0.3, ticking / 0.3);

    const std::string path =
        std::filesystem::temp_directory_path() / fmt::format("shoal-bench-{}.save", Timeline::now());
    std::vector<double> saves;
    std::vector<double> loads;
    for (int round = 0; round < 5; ++round) {
        saves.push_back(seconds_for([&] { SHOAL_REQUIRE(save_world(app.world(), path), "the save failed"); }));
        loads.push_back(seconds_for([&] { SHOAL_REQUIRE(load_world(app.world(), path), "the load failed"); }));
    }
    fmt::print("a save of {:.1f} MB takes {:.0f} ms to write and {:.0f} ms to load\n",
               1e-6 * static_cast<double>(std::filesystem::file_size(path)), 1000 * median(saves),
               1000 * median(loads));
    std::filesystem::remove(path);
}

}  // namespace
}  // namespace bench

int main() {
    fmt::print("{} entities on one thread, median of {} rounds{}\n", bench::entity_count, bench::rounds,
               HAVE_ENTT != 0 ? "" : "; EnTT was not found");
    bench::compare("movers", bench::Workload::movers);
    bench::compare("fish", bench::Workload::fish);
    bench::compare("mixed", bench::Workload::mixed);
    fmt::print("\nthe same worlds in a History, while 1,000 entities move\n");
    bench::measure_mostly_still("movers", bench::Workload::movers);
    bench::measure_mostly_still("fish", bench::Workload::fish);
    bench::measure_mostly_still("mixed", bench::Workload::mixed);
    bench::measure_sleepers();
    fmt::print("\n{} boids on all cores\n", bench::entity_count);
    bench::measure_files();
#if SHOAL_GRAPHICS
    bench::measure_debugger();
#endif
}
