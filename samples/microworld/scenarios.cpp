#include "microworld/scenarios.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/math.hpp>

namespace microworld {
namespace {

using namespace shoal;

/// The first layer over the lake.
constexpr int lake_top = 10;

constexpr Scenario scenarios[] = {
    // The air is hot enough to hold the whole lake, and nowhere cold enough for cloud.
    {"lake", {.air_celsius = 38, .air_layer = lake_top, .day = 0, .evaporation = 0.45F}},
    {"cycle", {.air_celsius = 22, .air_layer = lake_top, .lapse = 0.75F, .day = 0, .evaporation = 0.4F}},
};

/// Generates a lake in a ring of low hills. Stored worlds rely on its output, so that must not change.
class Basin {
public:
    Basin(NewChunk& chunk, const Nature& nature) : chunk_(chunk), nature_(nature) {
        Random random(chunk.seed());
        for (float& phase : phases_) phase = random.uniform(0, 2 * math::pi);
    }

    void fill() {
        for (int y = 0; y < Scenario::roof; ++y)
            chunk_.fill_layers(y, y + 1, block_at(y, y == 0 ? BlockKind::bedrock : BlockKind::air));
        chunk_.fill_layers(Scenario::roof, HexGrid::layers, chunk_.kinds().block(BlockKind::glass));
        for (int i = 0; i < 16 * 16; ++i) raise(i % 16, i / 16);
        for (int i = 0; i < 4; ++i) plant(3 + 8 * (i % 2), 3 + 8 * (i / 2));
    }

private:
    Block block_at(int y, BlockKind kind) const {
        return chunk_.kinds().block(kind).with_celsius(nature_.air_celsius -
                                                       nature_.lapse * static_cast<float>(std::max(y - lake_top, 0)));
    }

    void put(int x, int z, int low, int high, BlockKind kind) {
        for (int y = low; y < high; ++y) chunk_.set({x, y, z}, block_at(y, kind));
    }

    /// The first layer over the ground.
    int height_at(int x, int z) const {
        const HexGrid& grid = chunk_.grid();
        const vec3 place = grid.center(chunk_.corner() + ivec3(x, 0, z));
        const vec2 round = vec2(place.x, place.z) * (2 * math::pi) / vec2(grid.size());
        const float swell = math::sin(2 * round.x + phases_[0]) * math::sin(round.y + phases_[1]) +
                            0.5F * math::sin(3 * round.x + phases_[2]) * math::sin(3 * round.y + phases_[3]);
        const vec3 away = grid.offset(grid.center({24, 0, 29}), place);
        const float out = glm::length(vec2(away.x / 25, away.z / 19)) + 0.07F * swell;
        const float bank = out < 1 ? 3.6F * (out * out - 1) : std::min(out - 1, 0.7F) * (7 + 3 * swell);
        return static_cast<int>(lake_top + 0.7F + bank);
    }

    void raise(int x, int z) {
        const int top = height_at(x, z);
        const bool is_shore = top <= lake_top;
        put(x, z, 1, top - 3, BlockKind::stone);
        put(x, z, top - 3, top - 1, is_shore ? BlockKind::sand : BlockKind::soil);
        put(x, z, top - 1, top, is_shore ? BlockKind::sand : BlockKind::grass);
        for (int y = top; y < lake_top; ++y)
            chunk_.set({x, y, z}, block_at(y, BlockKind::water).with_pressure(lake_top - 1 - y));
    }

    void plant(int x, int z) {
        Random random(chunk_.seed(), (chunk_.corner().z + z) << 12 | (chunk_.corner().x + x));
        const ivec3 foot = ivec3(x, 0, z) + ivec3{random.below(4), 0, random.below(4)};
        const int ground = height_at(foot.x, foot.z);
        if (ground < lake_top + 3 || random.below(3) == 0) return;
        for (int side = 0; side < 6; ++side) {
            const ivec3 next = foot + HexGrid::step(foot.z, HexGrid::sides[side]);
            put(next.x, next.z, ground + 3, ground + 5 + side % 2, BlockKind::leaves);
        }
        put(foot.x, foot.z, ground, ground + 4, BlockKind::wood);
        put(foot.x, foot.z, ground + 4, ground + 7, BlockKind::leaves);
    }

    NewChunk& chunk_;
    const Nature& nature_;
    std::array<float, 4> phases_{};
};

}  // namespace

Generator Scenario::generator() const {
    return {.name = std::string(name), .fill = [this](NewChunk& chunk) { Basin(chunk, nature).fill(); }};
}

Result<const Scenario*> find_scenario(std::string_view name) {
    std::vector<std::string_view> known{"land"};
    if (name == known.front()) return nullptr;
    for (const Scenario& scenario : scenarios) {
        if (known.emplace_back(scenario.name) == name) return &scenario;
    }
    return unknown_name("scenario", name, known);
}

}  // namespace microworld
