#pragma once

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/pool.hpp>
#include <shoal/scene.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/comparison/listing_differences.hpp"
#include "scene/game.hpp"
#include "scene/replays/replay_contents.hpp"
#include "scene/saves/save_reader.hpp"
#include "scene/ties.hpp"

// The fuzz targets `scene`, `save` and `replay`. Each gives arbitrary bytes to one loader, and returns whether it
// accepted them. A check fails if rejected input has changed the world. An accepted world is then ticked, since a
// loader must also reject what would crash later.
namespace loaders {

inline constexpr std::uint64_t max_bytes = 32 << 20;

/// Calls `load` with `bytes` unpacked, if they are a whole container file. Otherwise it treats them as bare contents,
/// which gets a fuzzer past the checksums, and tries each format version in turn.
inline bool in_any_version(std::string_view bytes, const shoal::container::Format& format,
                           bool (*load)(const shoal::container::Unpacked&)) {
    if (shoal::container::is_shoal_file(bytes)) {
        const auto file = shoal::container::unpack(bytes, &format, max_bytes);
        return file && load(*file);
    }
    for (std::uint32_t version = format.version; version > 0; --version) {
        if (load({&format, version, std::string(bytes), bytes.size()})) return true;
    }
    return false;
}

/// Adds the engine's plugins that follow hierarchies and pools. The game's systems are left out, since they trust their
/// numbers, and fuzzed ones could make them do anything.
inline void add_engine(shoal::App& app) {
    app.add_plugin(shoal::PoolPlugin{}).add_plugin(shoal::TransformPlugin{});
    app.schedule().set_enabled("pool", false);
    app.world().spawn(game::Hungry{});
}

/// Ticks a loaded world, and lends from and returns to its pools. Fuzzed rates are capped to keep that quick.
inline void exercise(shoal::App& app) {
    using namespace shoal;
    World& world = app.world();
    world.query<Pool, Including<Prefab, Disabled>>().each([](Pool& pool) { pool.fill_per_tick %= 4; });
    world.query<Spawner>().each([](Spawner& spawner) { spawner.per_tick %= 4; });
    app.schedule().set_enabled("pool", true);
    app.tick();
    std::vector<Entity> all;
    world.each_entity([&](Entity entity) { all.push_back(entity); });
    for (const Entity entity : std::span(all).first(std::min<std::size_t>(all.size(), 30))) {
        if (world.alive(entity) && world.has<Pool>(entity)) lend(world, entity);
    }
    for (const Entity entity : all) give_back(world, entity);
    app.tick();
}

inline bool scene(std::string_view text) {
    shoal::App app({.threads = 1});
    add_engine(app);
    int count = 3;
    app.settings().add("game.pace", count, 0, 50, "");
    const std::uint64_t before = app.world().state_hash();
    const shoal::Result<shoal::Scene> parsed = shoal::Scene::parse(text, "fuzz.toml");
    if (parsed && parsed->add_to(app, {.max_entities = 2000})) {
        exercise(app);
        return true;
    }
    SHOAL_REQUIRE(app.world().state_hash() == before && count == 3, "a refused scene has changed the app");
    return false;
}

/// Compares a save with a world in both directions, as `compare_saves` would with another save.
inline void compare_with(const shoal::container::Unpacked& file, const shoal::World& world) {
    using namespace shoal::detail;
    static_cast<void>(unless_refused({}, [&] {
        Budget memory(max_bytes, "bytes");
        const StateListing stored(SaveContents::read(file, memory), memory);
        const StateListing live(world);
        differences(stored, live);
        differences(live, stored);
    }));
}

inline bool unpacked_save(const shoal::container::Unpacked& file) {
    using namespace shoal::detail;
    shoal::App app({.threads = 1});
    add_engine(app);
    const shoal::EventReader<game::Shout> reader(app.world());
    const std::uint64_t before = app.world().state_hash();
    if (unless_refused({}, [&] { decode_world(file, app.world(), {.max_bytes = max_bytes}); })) {
        exercise(app);
        compare_with(file, app.world());
        return true;
    }
    compare_with(file, app.world());
    SHOAL_REQUIRE(app.world().state_hash() == before, "a refused save has changed the world");
    return false;
}

inline bool unpacked_replay(const shoal::container::Unpacked& file) {
    using namespace shoal::detail;
    const auto contents = unless_refused({}, [&] { return ReplayContents::read(file, max_bytes); });
    if (!contents) return false;
    shoal::App app({.threads = 1});
    add_engine(app);
    game::add_player(app, 1);
    int pace = 0;
    app.settings().add("game.pace", pace, 0, 50, "");
    app.schedule().set_enabled(shoal::groups::simulation, false);
    const shoal::Replay& player = app.observe<shoal::Replay>(ReplayContents::wrap(*contents));
    for (int tick = 0; tick < 100 && !player.finished(); ++tick) {
        app.schedule().set_enabled("pool", false);
        app.tick();
    }
    return true;
}

inline bool save(std::string_view bytes) { return in_any_version(bytes, shoal::container::save_format, unpacked_save); }

inline bool replay(std::string_view bytes) {
    return in_any_version(bytes, shoal::container::replay_format, unpacked_replay);
}

}  // namespace loaders
