#pragma once

#include "hexworld/lands.hpp"

namespace lands {

/// A small world with a floor of stone under layer 4, and nothing but glass from `roof` up.
class Terrarium {
public:
    explicit Terrarium(ivec2 chunks = {1, 1}, int roof = 16, int threads = 1, const std::string& path = "")
        : jobs({.threads = threads}),
          world(*HexWorld::open(jobs, {.path = path,
                                       .seed = 5,
                                       .grid = {chunks},
                                       .generator = {.name = "terrarium", .fill = [roof](NewChunk& chunk) {
                                                         chunk.fill_layers(0, 4, stone);
                                                         chunk.fill_layers(roof, 256, Block::of(BlockKind::glass));
                                                     }}})) {}

    Block make(BlockKind kind) const { return world.kinds().block(kind); }

    /// Fills the box of cells from `low` to `high`, with both.
    void fill(ivec3 low, ivec3 high, Block block) {
        for (int z = low.z; z <= high.z; ++z) {
            for (int x = low.x; x <= high.x; ++x) {
                for (int y = low.y; y <= high.y; ++y) world.set({x, y, z}, block);
            }
        }
    }

    /// Scatters boxes and specks of every kind, at any temperature, and mostly holding what that kind does.
    void scatter(Random& random, int roof, int count) {
        using enum BlockKind;
        constexpr BlockKind usual[] = {water, water, water, air, fog, cloud, rain, sand, soil, grass, stone};
        for (int i = 0; i < count; ++i) {
            const std::vector<BlockKind>& all = world.kinds().all();
            Block block = make(random.below(4) == 0 ? all[random.below(static_cast<std::uint32_t>(all.size()))]
                                                    : usual[random.below(11)]);
            if (random.below(2) == 0)
                block = block.with_celsius(random.below(4) == 0 ? random.uniform(-45, 90) : random.uniform(-8, 45));
            if (random.below(3) == 0) block = block.with_amount(static_cast<int>(random.below(4U << random.below(7))));
            if (random.below(16) == 0) block = Block{static_cast<std::uint32_t>(random.bits())}.with_kind(block.kind());
            const ivec3 low = any_cell(random, world.grid(), 0, roof);
            const ivec3 high = low + ivec3(random.in_box(vec3(0), vec3(i % 8 == 0 ? 7 : 1.5F)));
            fill(low, {high.x, std::min(high.y, roof - 1), high.z}, block);
        }
    }

    void step(int steps = 1) {
        for (int i = 0; i < steps; ++i) fairies.step(world, viewpoints, nature, simd);
    }

    /// Steps until no section is awake, and returns whether that took at most `most_steps`.
    bool settle(int most_steps) {
        do step(16);
        while (fairies.stats().awake > 0 && (most_steps -= 16) > 0);
        return fairies.stats().awake == 0;
    }

    Census census() const { return Census().add(world); }

    JobSystem jobs;
    HexWorld world;
    Fairies fairies;
    Nature nature = Nature::still();
    SimdTarget simd;
    std::vector<Viewpoint> viewpoints{{.observer = {8, false, 8}}};
};

/// Rates that give every fairy many turns, and a short day.
inline constexpr Nature brisk{2, 2, 1, 6, 2, 3, 1, 2, 3, 2, 4, 20, 4, 0.7F, 40, 12, 25, 1.3F, 3, 8, 0.3F, 0.4F, 40};

}  // namespace lands
