#pragma once

#include <shoal/flock.hpp>

#include <optional>

namespace boids {

/// Singleton: the settings that are read only at the start.
struct School {
    int count = 100;
    float init_speed = 2;
};
SHOAL_REFLECT(School, count, init_speed);

/// A form for scenes. It makes each of its entities a boid somewhere in the cube, heading in a random direction.
struct Fish {
    /// The lengths of the fish are spread evenly between these two.
    float shortest = 0.36F;
    float longest = 0.54F;
};
SHOAL_REFLECT(Fish, shortest, longest);

/// Adds the FlockPlugin, the VisualPlugin, the "boids." settings and the baker of Fish. A scene brings the entities.
struct Plugin {
    static void build(shoal::App& app);
};

/// boids.toml, built in. The window, the tests and the benchmarks all start from it.
std::string_view scene_text();

/// Adds the Plugin and the built-in scene, with these values in place of its settings.
struct Setup {
    std::optional<std::uint64_t> seed = {};
    int count = School().count;
    float init_speed = School().init_speed;
    shoal::FlockSettings flock = {};

    void build(shoal::App& app) const;
};

/// How many other fish start within range of a fish, on average. Each tick costs in proportion.
double crowding(const shoal::World& world);

/// The school's figures for the summary.
struct Stats {
    std::size_t fish = 0;
    double mean_neighbors = 0;
    double mean_speed = 0;
    /// The length of the mean heading: near 0 for chaos, and 1 when all swim one way.
    double polarization = 0;
};

Stats measure(const shoal::World& world);

}  // namespace boids
