#pragma once

#include <shoal/flock.hpp>

namespace boids {

/// The boids scene: fish spread evenly through a cube, heading in random directions. The window, the tests and the
/// benchmarks all build it from here.
struct Scene {
    static constexpr std::uint64_t default_seed = 853;

    std::uint64_t seed = default_seed;
    int count = 100;
    float init_speed = 2;
    shoal::FlockSettings flock;

    /// Offers everything but the seed, as "boids.count" and so on.
    void add_to(shoal::Settings& settings);

    /// How many fish start within sight of one, in all directions. Each tick costs in proportion.
    double crowding() const;

    void build(shoal::App& app) const;
};

/// How the school is doing.
struct Stats {
    std::size_t fish = 0;
    double mean_neighbors = 0;
    double mean_speed = 0;
    /// The length of the mean heading: near 0 for chaos, and 1 when all swim one way.
    double polarization = 0;
};

Stats measure(const shoal::World& world);

}  // namespace boids
