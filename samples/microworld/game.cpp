#include <shoal/core.hpp>
#include <shoal/transform.hpp>

#include "games.hpp"
#include "microworld/life.hpp"
#include "microworld/microworld.hpp"
#include "microworld/player.hpp"
#include "microworld/view.hpp"

namespace microworld {
namespace {

/// Warns of a seed, size or number of agents that the user gave in vain, since a stored world keeps its own.
void warn_of_ignored_options(const shoal::App& app) {
    const shoal::World& world = app.world();
    const auto& blocks = world.singleton<shoal::HexWorld>();
    const auto& settings = world.singleton<Microworld>();
    const auto warn_of = [](const std::string& what, const char* kind, auto stored) {
        shoal::warn(what + " has no effect on a " + kind + " world, and this one has " + std::to_string(stored));
    };
    const auto& given = world.singleton<shoal::GivenOptions>();

    if (given.has_seed && world.singleton<shoal::Seed>().value != blocks.seed())
        warn_of("the seed", "stored", blocks.seed());
    if (const int chunks = blocks.grid().chunks.x; given.has_setting("microworld.chunks") && settings.chunks != chunks)
        warn_of("microworld.chunks", "stored or closed", chunks);
    if (const std::size_t agents = world.query<const shoal::Agent>().count();
        given.has_setting("microworld.agents") && std::cmp_not_equal(settings.agents, agents))
        warn_of("microworld.agents", "stored closed", agents);
}

shoal::Status start(shoal::App& app) {
    shoal::Status opened = open(app);
    if (opened && !app.run_hooks().is_read_only()) warn_of_ignored_options(app);
    return opened;
}

std::vector<shoal::Stat> stats(const shoal::World& world) {
    const auto& blocks = world.singleton<shoal::HexWorld>();
    const shoal::StreamStats stream = blocks.stats();
    const shoal::FileStats file = blocks.file_stats();
    std::uint64_t alive = 0;
    world.query<const shoal::Agent>().each([&](const shoal::Agent& agent) { alive += agent.alive(); });
    shoal::vec3 place(0);
    world.query<const shoal::Position, shoal::With<Player>>().each(
        [&](const shoal::Position& position) { place = position.value; });
    std::vector<shoal::Stat> all{{"x", place.x},
                                 {"y", place.y},
                                 {"z", place.z},
                                 {"chunks", stream.chunks},
                                 {"chunk_bytes", stream.bytes},
                                 {"chunks_loaded", stream.loaded},
                                 {"chunks_released", stream.released},
                                 {"edits", file.edits},
                                 {"edits_saved", file.saved},
                                 {"fairy_steps", blocks.age()},
                                 {"sections_awake", world.singleton<shoal::Fairies>().stats().awake},
                                 {"agents_alive", alive}};
    if (!world.singleton<Microworld>().is_closed()) return all;

    using enum shoal::BlockKind;
    const auto& beginning = world.singleton<Beginning>();
    const Waters waters = find_waters(world);
    all.insert(all.end(), {{"water_total_start", beginning.water},
                           {"water_total", waters.total()},
                           {"lake_blocks_start", beginning.lake_blocks},
                           {"lake_blocks", waters.census.blocks({water})},
                           {"fog_blocks", waters.census.blocks({fog})},
                           {"cloud_blocks", waters.census.blocks({cloud})},
                           {"rain_blocks", waters.census.blocks({rain})},
                           {"water_in_air", waters.census.water({air, fog, cloud, rain})},
                           {"water_in_soil", waters.census.water({soil, grass})}});
    return all;
}

}  // namespace

shoal::Game game() {
    return {.name = "microworld",
            .version = std::string(shoal::engine_version),
            .build = [](shoal::App& app) { app.add_plugin(Plugin{}); },
            .scene = std::string(scene_text()),
            .start = start,
#if SHOAL_GRAPHICS
            .view = [](shoal::App& app) { app.add_plugin(View{}); },
#endif
            .stats = stats};
}

}  // namespace microworld
