#pragma once

#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene.hpp>

#include <filesystem>

#include "physics/shapes.hpp"

namespace shapes {

/// One of several runs of a world that must all agree.
struct Replica {
    explicit Replica(int threads, SimdTarget simd = {}) : app({.threads = threads}) {
        world.set_singleton(simd);
        app.add_plugin(PhysicsPlugin{});
    }

    std::uint64_t run(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
        return world.state_hash();
    }

    App app;
    World& world = app.world();
};

/// Runs what `fill` spawns for twice `ticks`, and expects the same hash on other threads, and from halfway after a
/// snapshot, and after a save on each SIMD target. `inspect` sees the first run halfway and at its end.
inline void expect_one_hash(FunctionRef<void(World&)> fill, int ticks, FunctionRef<void(const World&)> inspect) {
    const std::string path = testing::TempDir() + detail::concat({"replica-", ::getpid(), ".save"});
    Replica first(1);
    fill(first.world);
    first.run(ticks);
    inspect(first.world);
    ASSERT_TRUE(save_world(first.world, path));
    Snapshot halfway;
    ASSERT_TRUE(halfway.capture(first.world));
    const std::uint64_t expected = first.run(ticks);
    inspect(first.world);
    EXPECT_EQ(first.world.singleton<PhysicsStats>().problem, "");
    halfway.restore(first.world);
    EXPECT_EQ(first.run(ticks), expected);
    Replica second(2);
    fill(second.world);
    EXPECT_EQ(second.run(2 * ticks), expected);

    int threads = 2;
    for (const SimdTarget simd : SimdTarget::available()) {
        Replica loaded(threads = threads % 4 + 1, simd);
        const auto report = load_world(loaded.world, path);
        ASSERT_TRUE(report) << report.error().message;
        EXPECT_EQ(loaded.run(ticks), expected) << threads << " threads, " << simd.name();
    }
    std::filesystem::remove(path);
}

}  // namespace shapes
