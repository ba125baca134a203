#pragma once

#include <shoal/app/app.hpp>
#include <shoal/transform/debug_draw.hpp>

namespace shoal {

/// Singleton: the "physics." settings. They may be changed between ticks.
struct PhysicsSettings {
    static constexpr int max_substeps = 64;

    vec3 gravity{0, -9.81F, 0};
    /// For games in x and y: every collider counts as lying at z = 0, and bodies keep their z and turn only about it.
    bool planar = false;
    /// How many substeps the solver cuts a tick into. More make contacts and joints stiffer.
    int substeps = 4;
    /// Whether bodies fall asleep.
    bool sleep = true;

    Status shoal_validate() const;
};
SHOAL_REFLECT(PhysicsSettings, gravity, planar, substeps, sleep);

/// Singleton: what the last step saw.
struct PhysicsStats {
    static constexpr bool shoal_transient = true;

    std::uint64_t colliders = 0;
    std::uint64_t bodies = 0;
    /// How many dynamic bodies are awake.
    std::uint64_t awake = 0;
    /// How many pairs of colliders had overlapping bounds and an awake body, or had no such body and touched.
    std::uint64_t pairs = 0;
    /// How many contacts there are, those of sleeping bodies too.
    std::uint64_t contacts = 0;
    /// The largest penetration depth of any contact.
    float deepest = 0;
    /// Empty, unless an entity of the step has a wrong value. Then it is the error of `check_physics`.
    std::string problem;
};
SHOAL_REFLECT(PhysicsStats, colliders, bodies, awake, pairs, contacts, deepest, problem);

/// Adds the system "physics.step" and the TransformPlugin. The step finds the colliders that touch, moves the bodies,
/// and sends Collision events. A system that pushes bodies goes before it, and one that reads its events after.
struct PhysicsPlugin {
    static void build(App& app);
};

/// An error that names the first entity which physics leaves out for a wrong value, such as a NaN, a size of zero or a
/// negative mass. If there is none, it names the first for which physics cannot do all that its values ask, such as a
/// collider that is drawn with shear.
Status check_physics(const World& world);

/// Debug drawing: outlines the first 10,000 colliders.
void draw_colliders(const World& world, const DebugDraw& lines);
/// Debug drawing: marks the first 10,000 contact points, and as many joints.
void draw_contacts(const World& world, const DebugDraw& lines);

}  // namespace shoal
