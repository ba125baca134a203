#include <shoal/physics/plugin.hpp>

#include <shoal/core/warning.hpp>
#include <shoal/physics/terrain.hpp>
#include <shoal/transform/plugin.hpp>

#include "physics/character/character_step.hpp"
#include "physics/detach.hpp"
#include "physics/step.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace {

/// The system "physics.step". All state is in components and singletons. It takes the Contacts as `const`, so that the
/// step can tell whether anybody else has written them.
class StepSystem {
public:
    void update(World& world, const PhysicsSettings& settings, PhysicsStats& stats, const detail::Contacts& /*needed*/,
                detail::Touching& touching, EventWriter<Collision>& events, EventWriter<JointBroken>& breaks) {
        if (const Status valid = settings.shoal_validate(); !valid) {
            report(detail::Fault::left_out, stats.problem = "PhysicsSettings: " + valid.error().message);
            return;
        }
        detail::detach_from_parents(world);
        auto& step = world.cache<detail::PhysicsStep>();
        auto* const characters =
            world.query<With<CharacterController>>().empty() ? nullptr : &world.cache<detail::CharacterStep>();
        if (characters) characters->prepare(world);
        std::span<detail::Touch> touches = step.run(world, settings, stats);
        if (characters) touches = characters->run(world, settings, touches);
        touching.report(0, true, touches, events);
        for (const JointBroken& broken : step.broken_joints()) breaks.send(broken);
        if (characters && !characters->problem().empty()) {
            report(detail::Fault::left_out, stats.problem = characters->problem());
        } else {
            report(step.worst_fault().first, stats.problem);
        }
    }

private:
    /// Warns of a problem once, though the wrong value that it quotes may differ from tick to tick.
    void report(detail::Fault fault, const std::string& problem) {
        const std::string_view cause = std::string_view(problem).substr(0, problem.find(", not "));
        if (cause.empty() || std::exchange(reported_, cause) == cause) return;
        warn((fault == detail::Fault::left_out ? "physics leaves out " : "physics: ") + problem);
    }

    std::string reported_;
};

void add_physics_settings(Settings& settings, PhysicsSettings& values) {
    constexpr float most = detail::max_size;
    settings.add("physics.gravity_x", values.gravity.x, -most, most, "gravity along x, in metres a second squared");
    settings.add("physics.gravity_y", values.gravity.y, -most, most, "gravity along y");
    settings.add("physics.gravity_z", values.gravity.z, -most, most, "gravity along z");
    settings.add("physics.planar", values.planar, "keep everything in x and y, for a 2D game");
    settings.add("physics.substeps", values.substeps, 1, PhysicsSettings::max_substeps,
                 "solver steps in a tick; more are stiffer");
    settings.add("physics.sleep", values.sleep, "let resting bodies sleep");
}

}  // namespace

void PhysicsPlugin::build(App& app) {
    World& world = app.world();
    if (!world.has_singleton<PhysicsSettings>()) world.set_singleton(PhysicsSettings());
    if (!world.has_singleton<detail::Touching>()) world.set_singleton(detail::Touching());
    detail::TerrainSlot::of(world).is_declared = true;
    world.set_singleton(detail::Contacts());
    world.set_singleton(PhysicsStats());
    add_physics_settings(app.settings(), world.singleton<PhysicsSettings>());
    app.schedule().emplace<StepSystem>("physics.step");
    app.add_plugin(TransformPlugin{});
}

}  // namespace shoal
