#pragma once

#include <shoal/spatial/neighbor_grid.hpp>

namespace shoal::detail::nav {

/// An agent as local avoidance sees it. Vectors hold x and z.
struct Walker {
    /// The velocity that it would like, and the one that it has.
    vec2 wish;
    vec2 velocity;
    /// The height of its feet.
    float height;
    float radius;
    /// The most that its velocity may change in this tick, except by braking.
    float agility;
    /// See Course.
    float rank;
    std::uint32_t party;
};

/// What local avoidance decides for an agent.
struct Steering {
    vec2 velocity;
    /// How far the agents that it overlaps push it in this tick.
    vec2 push;
};

/// The constants of local avoidance.
namespace avoidance {

/// An agent closes the gap to the one ahead no faster than in this many seconds.
inline constexpr float headway = 0.2F;
/// It relies on the one ahead to keep this share of its speed.
inline constexpr float trust = 0.9F;
/// It closes up until they overlap a little, which lets it slide around the other.
inline constexpr float closeness = 0.96F;
/// The share of an overlap that is undone in a tick by the agent that gives way, and by the other.
inline constexpr float yielding_push = 0.3F;
inline constexpr float leading_push = 0.1F;
/// The share of its speed towards a stranger that it gives up, and how much of that it turns to its right.
inline constexpr float courtesy = 0.6F;
inline constexpr float sidestep = 0.6F;
/// How many of the largest radius an agent looks around itself.
inline constexpr float sight = 3.25F;

}  // namespace avoidance

/// Local avoidance. An agent gives way to those of its party that are further along, so nobody presses on a queue and
/// its head can always move. It takes the velocity closest to its wish that does not run into them.
class Avoidance {
public:
    /// Fills `steerings`. `points` have the walkers' x and z, and a y of 0; one with a NaN takes no part. Walkers see
    /// each other within `range`, unless their heights differ by `floor_gap` or more.
    void steer(std::span<const vec3> points, std::span<const Walker> walkers, float range, float floor_gap,
               std::span<Steering> steerings, JobSystem& jobs, SimdTarget simd);

    /// The walkers in the order of the grid, as padded arrays of each field.
    struct Columns {
        const NeighborGrid& grid;
        const float* wish_x;
        const float* wish_z;
        const float* velocity_x;
        const float* velocity_z;
        const float* height;
        const float* radius;
        const float* agility;
        const float* rank;
        const std::uint32_t* party;
        float range;
        float floor_gap;
        Steering* steerings;
    };

private:
    NeighborGrid grid_;
    std::vector<float> floats_;
    std::vector<std::uint32_t> parties_;
};

}  // namespace shoal::detail::nav
