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

/// An agent may approach the one ahead at `trust` times that one's speed, plus what closes their gap in `headway`
/// seconds. More trust lets more agents through a door, and presses them further into each other.
inline constexpr float trust = 0.75F;
inline constexpr float headway = 0.2F;
/// Behind a stranger over which it has the right of way, it may add this share of the speed that it wishes for. Every
/// ring of waiting agents has such a pair, so none can lock.
inline constexpr float creep = 0.05F;
/// The share of an overlap that each of two agents undoes in a tick. Over a third, a packed crowd would shake.
inline constexpr float stiffness = 0.2F;
/// The share for one that gives way to a stranger. It is larger, so that two who meet in a narrow passage cannot tie.
inline constexpr float yielding_stiffness = 0.3F;
/// The share of its speed towards a stranger that it gives up, and how much of that it turns to its right.
inline constexpr float courtesy = 0.6F;
inline constexpr float sidestep = 0.6F;
/// How many of the largest radius an agent looks around itself.
inline constexpr float sight = 3.25F;

}  // namespace avoidance

/// Local avoidance. An agent queues behind those of its party that are further along, and behind strangers that go its
/// way, so nobody presses on a jam and its head can always move. It takes the velocity closest to its wish that does
/// not run into them. Past all other strangers it squeezes.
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
        const float* speed;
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
