#pragma once

#include <shoal/app/app.hpp>
#include <shoal/app/settings.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

/// Marks an entity that flocks. It also needs a Position, a Velocity, an Acceleration and a Rotation.
struct Boid {};
SHOAL_REFLECT(Boid);

/// Puts a boid in a school (a flock of its own), for which an entity stands. The boid sees only the boids of that
/// school, and keeps to the FlockSettings and the Confines of that entity, or where it has none, to the singletons.
/// Boids without this component are one more school.
struct InSchool {
    static constexpr auto shoal_kind = ComponentKind::shared;

    Entity school = {};

    friend bool operator==(const InSchool&, const InSchool&) = default;
};
SHOAL_REFLECT(InSchool, school);

/// A singleton, or a component of a school: how boids behave. It may be changed between ticks.
struct FlockSettings {
    float min_speed = 2;
    float max_speed = 5;
    /// Another boid is a neighbour if it is nearer than this, and less than `neighbor_fov` degrees off straight ahead.
    float neighbor_distance = 1;
    float neighbor_fov = 90;
    /// The weights of Reynolds' three steering rules.
    float separation_weight = 5;
    float alignment_weight = 2;
    float cohesion_weight = 3;
    /// The side of the cube, centred on the origin, whose walls push boids back from `wall_distance` away.
    float wall_scale = 5;
    float wall_distance = 3;
    float wall_weight = 1;

    /// Offers each field as the setting `prefix` + its name, with `validate` as a rule.
    void add_to(Settings& settings, std::string_view prefix);

    /// Checks that each field is in its range, and the speeds in order. The error names a field as `prefix` + its name.
    Status validate(std::string_view prefix = "FlockSettings::") const;
    Status shoal_validate() const { return validate(""); }
};
SHOAL_REFLECT(FlockSettings, min_speed, max_speed, neighbor_distance, neighbor_fov, separation_weight, alignment_weight,
              cohesion_weight, wall_scale, wall_distance, wall_weight);

/// A singleton, or a component of a school: a box that its boids cannot leave. Its faces are the walls, in place of
/// those of the cube.
struct Confines {
    vec3 low{-10};
    vec3 high{10};

    Status shoal_validate() const;
};
SHOAL_REFLECT(Confines, low, high);

/// Singleton: what the last tick saw.
struct FlockStats {
    /// The neighbour counts of all boids, added up.
    std::uint64_t neighbors = 0;
};
SHOAL_REFLECT(FlockStats, neighbors);

/// Adds two simulation systems, and the TransformPlugin. "flock.steer" adds the forces of neighbours, influences and
/// walls to each boid's Acceleration. "flock.move" applies the Acceleration, clears it, and turns the boid to face
/// where it is going. A system of your own that adds a force goes before "flock.move". The plugin adds a FlockSettings
/// singleton unless the world has one.
struct FlockPlugin {
    static void build(App& app);
};

}  // namespace shoal
