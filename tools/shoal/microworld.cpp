#include "microworld.hpp"

#include <shoal/transform.hpp>

#include <fmt/core.h>

#include <filesystem>

#include "microworld/life.hpp"
#include "microworld/microworld.hpp"
#include "microworld/player.hpp"
#include "runner/exit.hpp"
#include "runner/outputs.hpp"

namespace tool {
namespace {

/// Says what goes wrong with the world's file, and each thing once.
class FileReporter final : public shoal::AppObserver {
public:
    explicit FileReporter(shoal::App& app) : blocks_(app.world().singleton<const shoal::HexWorld>()) {}

private:
    void between_ticks() override {
        const shoal::FileStats file = blocks_.file_stats();
        for (; damaged_ < file.damage.size(); ++damaged_) remark(file.damage[damaged_]);
        if (std::exchange(failure_, file.problem) == file.problem) return;
        remark(failure_.empty() ? "the world is saved again" : failure_ + ". The changes are kept in memory");
    }

    const shoal::HexWorld& blocks_;
    std::size_t damaged_ = 0;
    std::string failure_;
};

}  // namespace

shoal::Status open_microworld(shoal::App& app, const RunOptions& options, std::span<const shoal::Assignment> all) {
    // A replay would otherwise dig its holes a second time.
    if (shoal::Status opened = microworld::open(app, all, options.replay.has_value()); !opened) return opened;
    const shoal::World& world = app.world();
    for (const std::string& output : output_paths(options)) {
        if (std::error_code ignored;
            std::filesystem::equivalent(output, world.singleton<microworld::Station>().path, ignored))
            return shoal::Error{fmt::format("cannot write '{}': it is the world's own file", output)};
    }
    app.observe<FileReporter>();
    const auto& blocks = world.singleton<shoal::HexWorld>();
    if (options.seed && !options.replay && *options.seed != blocks.seed())
        remark(fmt::format("--seed has no effect on a stored world, and this one has {}", blocks.seed()));
    if (std::ranges::count(options.settings, "microworld.chunks", &shoal::Assignment::name) > 0 &&
        blocks.grid().chunks.x != world.singleton<microworld::Microworld>().chunks)
        remark(fmt::format("microworld.chunks has no effect on a stored or closed world, and this one has {}",
                           blocks.grid().chunks.x));
    if (const std::size_t agents = world.query<const shoal::Agent>().count();
        std::ranges::count(options.settings, "microworld.agents", &shoal::Assignment::name) > 0 &&
        std::cmp_not_equal(agents, world.singleton<microworld::Microworld>().agents))
        remark(fmt::format("microworld.agents has no effect on a stored closed world, and this one has {}", agents));
    if (options.load && options.record && world.singleton<microworld::Station>().path.empty())
        remark("the recording will lack the blocks of the save, and so will not replay");
    if (options.save && !world.singleton<microworld::Station>().path.empty())
        remark("a save holds the player and the agents, and not the blocks, which microworld.path keeps");
    return {};
}

std::string microworld_advice(const shoal::World& world) {
    return shoal::blocks_match(world) ? "" : "the blocks are not as they were when this save was made";
}

std::vector<Stat> microworld_stats(const shoal::World& world) {
    const auto& blocks = world.singleton<shoal::HexWorld>();
    const shoal::StreamStats stream = blocks.stats();
    const shoal::FileStats file = blocks.file_stats();
    std::uint64_t alive = 0;
    world.query<const shoal::Agent>().each([&](const shoal::Agent& agent) { alive += agent.alive(); });
    shoal::vec3 place(0);
    world.query<const shoal::Position, shoal::With<microworld::Player>>().each(
        [&](const shoal::Position& position) { place = position.value; });
    std::vector<Stat> stats{{"x", place.x},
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
    if (!world.singleton<microworld::Microworld>().is_closed()) return stats;

    using enum shoal::BlockKind;
    const auto& beginning = world.singleton<microworld::Beginning>();
    const microworld::Waters waters = microworld::find_waters(world);
    stats.insert(stats.end(), {{"water_total_start", beginning.water},
                               {"water_total", waters.total()},
                               {"lake_blocks_start", beginning.lake_blocks},
                               {"lake_blocks", waters.census.blocks({water})},
                               {"fog_blocks", waters.census.blocks({fog})},
                               {"cloud_blocks", waters.census.blocks({cloud})},
                               {"rain_blocks", waters.census.blocks({rain})},
                               {"water_in_air", waters.census.water({air, fog, cloud, rain})},
                               {"water_in_soil", waters.census.water({soil, grass})}});
    return stats;
}

shoal::Status close_microworld(shoal::App& app) { return app.world().singleton<shoal::HexWorld>().save(); }

}  // namespace tool
