// The default procedural terrain: a height map from gradient noise, with lakes, caves and trees. Stored worlds hold
// only their changed chunks, so the output of each version of this generator must never change. A test pins it.

#include <shoal/hexworld/terrain.hpp>

#include <algorithm>
#include <cmath>

#include "hexworld/blocks/hex_geometry.hpp"
#include "hexworld/terrain/gradient_noise.hpp"

namespace shoal {
namespace detail::hex {
namespace {

/// Heights in the landscape. Each is the first layer above the thing that it names.
constexpr int bedrock_top = 16;
constexpr int lake_top = 64;
constexpr int tree_top = 116;
constexpr int grass_top = 122;
constexpr int peak_top = 240;

/// The layers between which caves lie. Their noise is sampled at every fourth column, row and layer, and interpolated.
constexpr int cave_floor = 34;
constexpr int cave_top = 112;
constexpr int cave_step = 4;

/// Trees stand on a jittered grid: at most one in each square of this many columns and rows.
constexpr int plot_side = 4;

/// Smoothstep: 0 at `low`, rising to 1 at `high`.
float ramp(float value, float low, float high) {
    return GradientNoise::smoothstep(std::clamp((value - low) / (high - low), 0.0F, 1.0F));
}

/// Generates one chunk of the landscape.
class Landscape {
public:
    explicit Landscape(NewChunk& chunk) : chunk_(chunk) {}

    void fill() {
        int lowest = HexGrid::layers;
        each_column([&](int x, int z) { lowest = std::min(lowest, height(x, z) = height_at(cell_of(x, z))); }, 1);
        const int rock_top = (lowest - 4) / Section::side * Section::side;
        for (int y = 0; y < HexGrid::layers; y += Section::side) {
            const BlockKind kind = y < bedrock_top ? BlockKind::bedrock
                                   : y < rock_top  ? BlockKind::stone
                                                   : BlockKind::air;
            chunk_.fill_layers(y, y + Section::side, block_at(y, kind));
        }
        sample_caves();
        each_column([&](int x, int z) {
            fill_ground(x, z, rock_top);
            carve_caves(x, z);
        });
        for (int z = -plot_side; z <= Section::side; z += plot_side) {
            for (int x = -plot_side; x <= Section::side; x += plot_side) plant_tree(x, z);
        }
    }

private:
    static constexpr int cave_posts = Section::side / cave_step + 1;
    static constexpr int cave_levels = (cave_top - cave_floor) / cave_step + 1;

    template <class F>
    static void each_column(const F& visit, int margin = 0) {
        for (int z = -margin; z < Section::side + margin; ++z) {
            for (int x = -margin; x < Section::side + margin; ++x) visit(x, z);
        }
    }

    GradientNoise noise(std::uint64_t stream, double wavelength) const {
        return {chunk_.grid(), Hasher().add(chunk_.seed()).add(stream).value(), wavelength};
    }

    ivec3 cell_of(int x, int z, int y = 0) const { return chunk_.grid().wrap(chunk_.corner() + ivec3(x, y, z)); }
    int& height(int x, int z) { return heights_[z + 1][x + 1]; }

    /// A new block, colder with height. Temperature falls by section and not by layer, so that sections of air and of
    /// rock are uniform.
    Block block_at(int y, BlockKind kind) const {
        const int over_lakes = std::max(y - lake_top, 0) / Section::side;
        return chunk_.kinds().block(kind).with_celsius(static_cast<float>(15 - 4 * over_lakes));
    }

    void put(int x, int z, int low, int high, BlockKind kind) {
        for (int y = low; y < high;) {
            const int end = std::min((y / Section::side + 1) * Section::side, high);
            chunk_.fill_column(x, z, y, end, block_at(y, kind));
            y = end;
        }
    }

    /// The height map: the first layer above the ground of a column.
    int height_at(ivec3 cell) const {
        const float land = land_.at(cell) + 0.45F * coast_.at(cell) + 0.2F;
        const float inland = ramp(land, -0.05F, 0.4F);
        float metres = lake_top + 22 * land + (2.5F + 8 * inland) * hills_.at(cell) + 1.6F * bumps_.at(cell);
        if (const float range = ramp(ranges_.at(cell), -0.1F, 0.5F) * ramp(land, 0.05F, 0.65F); range > 0) {
            const float ridge = std::max(1 - 1.3F * std::abs(ridges_.at(cell)), 0.0F);
            metres += range * (22 + 74 * ridge * ridge + 15 * (0.6F - std::abs(crags_.at(cell))));
        }
        return std::clamp(static_cast<int>(metres), cave_floor + 2, peak_top);
    }

    /// Whether caves may reach the surface in this column.
    bool has_cave_mouths(ivec3 cell) const { return woods_.at(cell) < -0.25F; }

    /// The lowest ground of a column and its six neighbours.
    int lowest_round(int x, int z) {
        int lowest = height(x, z);
        for (int side = 0; side < 6; ++side) {
            const ivec3 step = HexGrid::step(z, static_cast<HexSide>(side));
            lowest = std::min(lowest, height(x + step.x, z + step.z));
        }
        return lowest;
    }

    /// Fills a column with rock, a cover that suits its height and slope, and any lake water.
    void fill_ground(int x, int z, int rock_top) {
        const int top = height(x, z);
        const int drop = top - lowest_round(x, z);
        const int rough = top + static_cast<int>(5 * bumps_.at(cell_of(x, z)));
        const auto cover = [&](int depth, BlockKind under, BlockKind over) {
            put(x, z, rock_top, top - depth, BlockKind::stone);
            put(x, z, top - depth, top - 1, under);
            put(x, z, top - 1, top, over);
        };
        if (top <= lake_top + 1) {
            cover(3, BlockKind::sand, BlockKind::sand);
        } else if (top > 128 && rough > 132 && drop <= 3) {
            cover(1, BlockKind::stone, BlockKind::snow);
        } else if (drop > 2 || rough > grass_top) {
            cover(1, BlockKind::stone, BlockKind::stone);
        } else {
            cover(3, BlockKind::soil, BlockKind::grass);
        }
        for (int y = top; y < lake_top; ++y)
            chunk_.set({x, y, z}, block_at(y, BlockKind::water).with_pressure(lake_top - 1 - y));
    }

    void sample_caves() {
        for (int z = 0; z < cave_posts; ++z) {
            for (int x = 0; x < cave_posts; ++x) {
                for (int y = 0; y < cave_levels; ++y) {
                    const ivec3 cell = cell_of(x * cave_step, z * cave_step, y * cave_step);
                    caves_[z][x][y] = {tunnels_[0].at(cell, 28), tunnels_[1].at(cell + ivec3(0, 9, 0), 22)};
                }
            }
        }
    }

    /// Carves the caves out of one column. A tunnel runs where two noises are both near zero.
    void carve_caves(int x, int z) {
        // No cave touches a lake, from below or from the side.
        const int lowest = lowest_round(x, z);
        const int roof = lowest <= lake_top + 1 ? lowest - 4 : height(x, z) - (has_cave_mouths(cell_of(x, z)) ? 0 : 5);
        const vec2 across = vec2(x % cave_step, z % cave_step) / float{cave_step};
        const auto at_level = [&](int number) {
            const auto along = [&](int post) {
                const vec2 west = caves_[post][x / cave_step][number];
                return west + (caves_[post][x / cave_step + 1][number] - west) * across.x;
            };
            const vec2 north = along(z / cave_step);
            return north + (along(z / cave_step + 1) - north) * across.y;
        };
        vec2 under = at_level(0);
        for (int number = 1, y = cave_floor; number < cave_levels && y < roof; ++number) {
            const vec2 over = at_level(number);
            for (int part = 0; part < cave_step && y < roof; ++part, ++y) {
                const vec2 off = under + (over - under) * (static_cast<float>(part) / cave_step);
                if (off.x * off.x + off.y * off.y < cave_width_) put(x, z, y, y + 1, BlockKind::air);
            }
            under = over;
        }
    }

    /// Places the tree, if any, of one square of the jittered grid. The square may lie in a neighbouring chunk.
    void plant_tree(int plot_x, int plot_z) {
        const ivec3 plot = cell_of(plot_x, plot_z);
        const std::uint64_t random_bits = Hasher().add(chunk_.seed()).add(plot.x).add(plot.z).value();
        const auto roll = [&](int shift, unsigned sides) {
            return static_cast<int>((random_bits >> shift & 0xfff) % sides);
        };
        const int x = plot_x + roll(0, plot_side - 1);
        const int z = plot_z + roll(12, plot_side - 1);
        const ivec3 cell = cell_of(x, z);
        if (has_cave_mouths(cell) || static_cast<float>(roll(24, 100)) > 2 + 70 * ramp(woods_.at(cell), 0, 0.5F))
            return;
        const int ground = height_at(cell);
        if (ground <= lake_top + 1 || ground > tree_top) return;

        // The radius of each layer of the crown, from the lowest.
        static constexpr int round_crown[] = {1, 2, 2, 2, 1};
        static constexpr int pointed_crown[] = {2, 1, 2, 1, 1, 1, 0, 0};
        const bool is_pine = ground > 78 + roll(36, 20);
        const std::span<const int> crown = is_pine ? std::span<const int>(pointed_crown) : round_crown;
        const int foot = ground + 3 + roll(48, 3);
        for (int y = foot; const int radius : crown)
            fill_crown_layer({x, y++, z}, radius, is_pine ? BlockKind::needles : BlockKind::leaves);
        put(x, z, ground, foot + 2, BlockKind::wood);
    }

    /// Fills the air of one layer of a tree's crown, a hexagon of this radius.
    void fill_crown_layer(ivec3 middle, int radius, BlockKind kind) {
        for (int rows = -radius; rows <= radius; ++rows) {
            for (int columns = -radius; columns <= radius; ++columns) {
                const ivec3 cell = middle + ivec3(columns, 0, rows);
                if (steps_between(middle.z, columns, rows) <= radius && chunk_.block(cell).kind() == BlockKind::air)
                    chunk_.set(cell, block_at(cell.y, kind));
            }
        }
    }

    NewChunk& chunk_;
    GradientNoise land_ = noise(1, 400);
    GradientNoise coast_ = noise(2, 140);
    GradientNoise hills_ = noise(3, 72);
    GradientNoise bumps_ = noise(4, 23);
    GradientNoise ranges_ = noise(5, 480);
    GradientNoise ridges_ = noise(6, 180);
    GradientNoise crags_ = noise(7, 48);
    GradientNoise woods_ = noise(8, 130);
    GradientNoise tunnels_[2] = {noise(9, 72), noise(10, 84)};
    /// Faint noise is near zero everywhere, so a world that is too small for tunnels has none.
    float cave_width_ = std::min(chunk_.grid().size().x, chunk_.grid().size().y) >= 84 ? 0.007F : 0;

    /// The height map of this chunk, with a margin of one column.
    int heights_[Section::side + 2][Section::side + 2] = {};
    vec2 caves_[cave_posts][cave_posts][cave_levels] = {};
};

}  // namespace
}  // namespace detail::hex

Generator Generator::landscape() {
    return {.name = "landscape", .version = 1, .fill = [](NewChunk& chunk) { detail::hex::Landscape(chunk).fill(); }};
}

}  // namespace shoal
