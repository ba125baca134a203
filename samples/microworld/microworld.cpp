#include "microworld/microworld.hpp"

#include <shoal/core/path.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/hexworld/file.hpp>

#include <filesystem>

#include "microworld/life.hpp"
#include "microworld/player.hpp"
#include "microworld/scenarios.hpp"

namespace microworld {
namespace {

using namespace shoal;

Result<HexWorld> open_blocks(const World& world, bool read_only) {
    const auto& settings = world.singleton<Microworld>();
    const Result<const Scenario*> scenario = find_scenario(settings.scenario);
    Result<BlockKinds> kinds = world.singleton<Materials>().with_builtin_kinds();
    if (!scenario || !kinds) return scenario ? kinds.error() : scenario.error();
    // A recording has the blocks that it needs, so its replay can do without the file.
    const std::string& path = world.singleton<LocalState>().path;
    std::error_code ignored;
    const HexWorldOptions options{.path = read_only && !std::filesystem::exists(native_path(path), ignored) ? "" : path,
                                  .read_only = read_only,
                                  .seed = world.singleton<Seed>().value,
                                  .grid = {ivec2(*scenario ? Scenario::chunks : settings.chunks)},
                                  .kinds = *std::move(kinds),
                                  .generator = *scenario ? (*scenario)->generator() : Generator::landscape()};
    Result<HexWorld> blocks = HexWorld::open(world.jobs(), options);
    if (blocks) return blocks;
    const Result<WorldFileInfo> file = check_world_file(options.path);
    if (!file || file->generator == options.generator.name) return blocks;
    return Error{blocks.error().message + ". Set microworld.scenario as when it was made"};
}

/// A scenario brings defaults of its own, over which every setting that has been set wins.
void apply_scenario(App& app) {
    World& world = app.world();
    const Scenario* const scenario = *find_scenario(world.singleton<Microworld>().scenario);
    if (!scenario) return;
    std::vector<Assignment> asked;
    for (const Settings::Entry& entry : app.settings().entries()) {
        if (entry.is_set) asked.push_back({entry.name, entry.value()});
    }
    world.set_singleton(scenario->nature);
    world.singleton<LocalState>().cut_away = world.singleton<LocalState>().plot = true;
    app.settings().set(asked).require();
}

/// In version 1 saves, the sample put its blocks there as a singleton.
Status load_version1_blocks(const BlockChanges& changes, World& world) {
    if (!world.singleton<LocalState>().path.empty())
        return Error{"it has blocks of its own, so load it without microworld.path"};
    return world.singleton<HexWorld>().set_changes(changes);
}

}  // namespace

Status Microworld::shoal_validate() const {
    const Result<const Scenario*> found = find_scenario(scenario);
    return found ? Status() : Error{"microworld.scenario: " + found.error().message};
}

BlockOverlay LocalState::shown_overlay() const {
    return static_cast<BlockOverlay>((std::ranges::find(overlays, overlay) - overlays.begin()) % std::ssize(overlays));
}

Result<BlockKinds> Materials::with_builtin_kinds() const {
    BlockKinds all;
    for (const KindDefinition& kind : kinds) {
        if (const Result<BlockKind> added = all.add(kind); !added) return added.error();
    }
    return all;
}

Status Materials::shoal_validate() const {
    const Result<BlockKinds> all = with_builtin_kinds();
    return all ? Status() : all.error();
}

void Plugin::build(App& app) {
    World& world = app.world();
    world.set_singleton(Materials{});
    Microworld& own = world.set_singleton(Microworld{});
    Settings& settings = app.settings();
    LocalState& local = world.set_singleton(LocalState{});
    settings.add("microworld.scenario", own.scenario, "land, or the small closed worlds lake and cycle").at_start_only =
        true;
    settings.add("microworld.agents", own.agents, 0, 256, "how many wander about").at_start_only = true;
    settings.add("microworld.fairy_radius", own.fairy_radius, 0, BlockObserver::max_radius,
                 "how far round you the land lives, in chunks");
    settings.add("microworld.path", local.path, "the world's file; with none, nothing is kept").at_start_only = true;
    settings.add("microworld.view_radius", own.view_radius, 1, BlockObserver::max_radius, "how far you see, in chunks");
    settings.add("microworld.chunks", own.chunks, 1, HexGrid::max_chunks, "the side of a new world").at_start_only =
        true;
    settings.add("microworld.speed", own.speed, 0, 1000, "of the flight with no window, in metres a second");
    settings.add("microworld.heading", own.heading, -360, 360, "of that flight, in degrees clockwise from north (-z)");
    settings.add("microworld.overlay", local.overlay, "none, temperature, moisture or pressure");
    settings.add("microworld.plot", local.plot, "whether to plot where the water is");
    settings.add("microworld.cut_away", local.cut_away, "whether to look at the world from outside");
    settings.add("microworld.cut", local.cut, 0, 0.95F, "the share of it that is then cut off");
    settings.add_rule([&own, &local]() -> Status {
        if (std::ranges::count(overlays, local.overlay) > 0) return own.shoal_validate();
        return Error{"microworld.overlay: " + unknown_name("overlay", local.overlay, overlays).message};
    });
    settings.on_change([&app](const Settings::Entry& entry) {
        if (entry.name == "microworld.scenario") apply_scenario(app);
    });
    app.run_hooks().add_state<BlockChanges>(
        {.load = [&world](const BlockChanges& changes) { return load_version1_blocks(changes, world); }});
    // With nobody watching there is no hurry, and a screenshot then has no holes.
    world.set_singleton(Streaming{.waits = true});
    add_player(app);
    add_life(app);
}

Status open(App& app) {
    World& world = app.world();
    Result<HexWorld> blocks = open_blocks(world, app.run_hooks().is_read_only());
    if (!blocks) return blocks.error();
    apply_scenario(app);
    app.add_plugin(HexWorldPlugin{*std::move(blocks)});
    spawn_player(world);
    start_life(world);
    return {};
}

std::string_view scene_text() {
    return
#include "microworld.toml.inc"
        ;
}

}  // namespace microworld
