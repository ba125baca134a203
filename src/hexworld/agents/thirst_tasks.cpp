// The built-in tasks for reinforcement learning, in which an agent on a hot plain must get water.

#include <shoal/hexworld/environment.hpp>

#include <shoal/math/trig.hpp>

namespace shoal {
namespace detail::hex {
namespace {

/// The first layer over the plain. All that changes lies in the lowest section, under a roof of glass.
constexpr int plain_top = 4;
constexpr int roof = 16;
constexpr float plain_celsius = 36;

/// Generates one chunk of the plain.
class PlainBuilder {
public:
    /// Makes the layers, and a few rocks that block the view.
    explicit PlainBuilder(NewChunk& chunk)
        : chunk_(chunk), random_(chunk.seed(), chunk.corner().z << 12 | chunk.corner().x) {
        chunk.fill_layers(0, 1, warm(BlockKind::bedrock));
        chunk.fill_layers(1, plain_top, warm(BlockKind::sand));
        chunk.fill_layers(plain_top, roof, warm(BlockKind::air));
        chunk.fill_layers(roof, HexGrid::layers, warm(BlockKind::glass));
        for (int rock = 0; rock < 6; ++rock) {
            const ivec3 cell = somewhere(0);
            chunk.fill_column(cell.x, cell.z, plain_top, plain_top + 1 + rock % 3, warm(BlockKind::stone));
        }
    }

    /// Adds open water, which is deepest in its middle.
    void add_pond() {
        clear_patch([&](ivec3 cell, int rings) { fill(cell, plain_top - rings, plain_top, BlockKind::water); });
    }

    /// Adds water between a bed of stone and a lid of soil.
    void add_aquifer() {
        clear_patch([&](ivec3 cell, int /*rings*/) {
            fill(cell, plain_top - 3, plain_top - 2, BlockKind::stone);
            fill(cell, plain_top - 2, plain_top - 1, BlockKind::water);
            fill(cell, plain_top - 1, plain_top, BlockKind::soil);
        });
    }

private:
    Block warm(BlockKind kind) const { return chunk_.kinds().block(kind).with_celsius(plain_celsius); }
    void fill(ivec3 cell, int low, int high, BlockKind kind) {
        chunk_.fill_column(cell.x, cell.z, low, high, warm(kind));
    }

    ivec3 somewhere(int margin) {
        const auto across = static_cast<std::uint32_t>(HexGrid::chunk_side - 2 * margin);
        return ivec3{random_.below(across), 0, random_.below(across)} + ivec3(margin, 0, margin);
    }

    /// Clears a hexagon of 7 or 19 columns of its rocks, and calls `dig` with each, and with its ring counted inwards
    /// from 1.
    void clear_patch(FunctionRef<void(ivec3 cell, int rings)> dig) {
        const ivec3 middle = somewhere(2);
        const int radius = 1 + static_cast<int>(random_.below(2));
        for (int i = 0; i < HexGrid::chunk_side * HexGrid::chunk_side; ++i) {
            const ivec3 cell(i % HexGrid::chunk_side, 0, i / HexGrid::chunk_side);
            const int rings = radius + 1 - HexGrid().distance(middle, cell);
            if (rings <= 0) continue;
            fill(cell, plain_top, roof, BlockKind::air);
            dig(cell, rings);
        }
    }

    NewChunk& chunk_;
    Random random_;
};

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

AgentTask thirst_task(int chunks, Generator generator) {
    return {.grid = {ivec2(chunks)},
            .generator = std::move(generator),
            .nature = {.air_celsius = plain_celsius, .air_layer = plain_top, .day = 0, .evaporation = 1},
            .start = start_on_plain,
            .judge = [](HexWorld& /*world*/, AgentEpisode& episode) {
                return StepOutcome{episode.agent.alive() ? episode.seconds : 0};
            }};
}

}  // namespace
}  // namespace detail::hex

AgentTask AgentTask::find_water(int chunks) {
    using namespace detail::hex;
    return thirst_task(chunks, {.name = "ponds", .fill = [](NewChunk& chunk) { PlainBuilder(chunk).add_pond(); }});
}

AgentTask AgentTask::dig_well(int chunks) {
    using namespace detail::hex;
    return thirst_task(chunks,
                       {.name = "aquifers", .fill = [](NewChunk& chunk) { PlainBuilder(chunk).add_aquifer(); }});
}

}  // namespace shoal
