// AgentTask::find_water, the built-in task for reinforcement learning.

#include <shoal/hexworld/environment.hpp>

#include <shoal/math/trig.hpp>

namespace shoal {
namespace detail::hex {
namespace {

/// The first layer over the plain. All that changes lies in the lowest section, under a roof of glass.
constexpr int plain_top = 4;
constexpr int roof = 16;
constexpr float plain_celsius = 36;

/// Generates a chunk of the plain, with one pond and a few rocks that hide it.
void fill_plain(NewChunk& chunk) {
    const auto warm = [&](BlockKind kind) { return chunk.kinds().block(kind).with_celsius(plain_celsius); };
    chunk.fill_layers(0, 1, warm(BlockKind::bedrock));
    chunk.fill_layers(1, plain_top, warm(BlockKind::sand));
    chunk.fill_layers(plain_top, roof, warm(BlockKind::air));
    chunk.fill_layers(roof, HexGrid::layers, warm(BlockKind::glass));

    Random random(chunk.seed(), chunk.corner().z << 12 | chunk.corner().x);
    const auto somewhere = [&](int margin) {
        const auto across = static_cast<std::uint32_t>(HexGrid::chunk_side - 2 * margin);
        return ivec3{random.below(across), 0, random.below(across)} + ivec3(margin, 0, margin);
    };
    for (int rock = 0; rock < 6; ++rock) {
        const ivec3 cell = somewhere(0);
        chunk.fill_column(cell.x, cell.z, plain_top, plain_top + 1 + rock % 3, warm(BlockKind::stone));
    }
    const ivec3 middle = somewhere(2);
    const int radius = 1 + static_cast<int>(random.below(2));
    for (int i = 0; i < HexGrid::chunk_side * HexGrid::chunk_side; ++i) {
        const ivec3 cell(i % HexGrid::chunk_side, 0, i / HexGrid::chunk_side);
        const int depth = radius + 1 - HexGrid().distance(middle, cell);
        if (depth <= 0) continue;
        chunk.fill_column(cell.x, cell.z, plain_top, roof, warm(BlockKind::air));
        chunk.fill_column(cell.x, cell.z, plain_top - depth, plain_top, warm(BlockKind::water));
    }
}

/// Places the agent on open sand, out of reach of any water; or on other land, wherever there is room.
void start_on_plain(HexWorld& world, AgentEpisode& episode) {
    Random& random = episode.random;
    episode.agent = {.heading = random.uniform(-math::pi, math::pi), .endurance = 40};
    ivec3 cell(0);
    const auto kind_under = [&](ivec3 place) { return world.block(place - ivec3(0, 1, 0)).kind(); };
    const auto is_dry = [&](HexSide side) { return kind_under(world.grid().neighbor(cell, side)) != BlockKind::water; };
    for (int tries = 0; tries < 100; ++tries) {
        cell = {random.below(world.grid().cells().x), plain_top, random.below(world.grid().cells().y)};
        if (world.block(cell).kind() == BlockKind::air && kind_under(cell) == BlockKind::sand &&
            std::ranges::all_of(HexGrid::sides, is_dry))
            break;
        cell.y = surface_layer(world, cell);
    }
    episode.position = world.grid().center(cell) - vec3(0, 0.5F, 0);
}

}  // namespace
}  // namespace detail::hex

AgentTask AgentTask::find_water(int chunks) {
    using namespace detail::hex;
    return {.grid = {ivec2(chunks)},
            .generator = {.name = "ponds", .fill = fill_plain},
            .nature = {.air_celsius = plain_celsius, .air_layer = plain_top, .day = 0, .evaporation = 1},
            .start = start_on_plain,
            .judge = [](HexWorld& /*world*/, AgentEpisode& episode) {
                return Verdict{episode.agent.alive() ? episode.seconds : 0};
            }};
}

}  // namespace shoal
