#include "microworld/microworld.hpp"

#include "microworld/player.hpp"

namespace microworld {

using namespace shoal;

Result<BlockKinds> Materials::with_shoals_own() const {
    BlockKinds all;
    for (const KindDefinition& kind : kinds) {
        if (const Result<BlockKind> added = all.add(kind); !added) return added.error();
    }
    return all;
}

Status Materials::shoal_validate() const {
    const Result<BlockKinds> all = with_shoals_own();
    return all ? Status() : all.error();
}

void Plugin::build(App& app) {
    World& world = app.world();
    world.set_singleton(Materials{});
    Microworld& own = world.set_singleton(Microworld{});
    Settings& settings = app.settings();
    settings.add("microworld.path", world.set_singleton(Station{}).path, "the world's file; with none, nothing is kept")
        .at_start_only = true;
    settings.add("microworld.view_radius", own.view_radius, 1, BlockObserver::max_radius, "how far you see, in chunks");
    settings.add("microworld.chunks", own.chunks, 1, HexGrid::max_chunks, "the side of a new world").at_start_only =
        true;
    settings.add("microworld.speed", own.speed, 0, 1000, "of the flight with no window, in metres a second");
    settings.add("microworld.heading", own.heading, -360, 360, "of that flight, in degrees clockwise from north (-z)");
    // With nobody watching there is no hurry, and a screenshot then has no holes.
    world.set_singleton(Streaming{.waits = true});
    add_player(app);
}

Status open(App& app, bool read_only) {
    World& world = app.world();
    Result<BlockKinds> kinds = world.singleton<Materials>().with_shoals_own();
    if (!kinds) return kinds.error();
    Result<HexWorld> blocks = HexWorld::open(world.jobs(), {.path = world.singleton<Station>().path,
                                                            .read_only = read_only,
                                                            .seed = world.singleton<Seed>().value,
                                                            .grid = {ivec2(world.singleton<Microworld>().chunks)},
                                                            .kinds = *std::move(kinds)});
    if (!blocks) return blocks.error();
    app.add_plugin(HexWorldPlugin{*std::move(blocks)});
    spawn_player(world);
    return {};
}

std::string_view scene_text() {
    return
#include "microworld.toml.inc"
        ;
}

}  // namespace microworld
