#include <shoal/physics/plugin.hpp>

#include <shoal/core/warning.hpp>
#include <shoal/transform/plugin.hpp>

#include "physics/narrow_phase/narrow_phase.hpp"
#include "physics/solver/constraint_solver.hpp"
#include "physics/solver/islands.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace {

/// The system "physics.step". Its members are caches and scratch memory: all state is in components and singletons.
class PhysicsStep {
public:
    explicit PhysicsStep(const World& world) : broad_(world) {}

    void update(World& world, const PhysicsSettings& settings, PhysicsStats& stats, detail::Contacts& contacts,
                detail::Touching& touching, EventWriter<Collision>& events) {
        if (const Status valid = settings.shoal_validate(); !valid) {
            report(stats.problem = "PhysicsSettings: " + valid.error().message);
            return;
        }
        const detail::StepContext context(world);
        bodies_.gather(world, settings, context.dt);
        joints_.gather(world, bodies_, settings.planar);
        broad_.update(bodies_, context);
        islands_.wake_disturbed(bodies_, broad_, joints_, context.jobs);
        narrow_.update(broad_, bodies_, joints_, contacts, context.jobs);
        islands_.update_sleep(bodies_, narrow_.links(), joints_);
        solver_.solve(bodies_, contacts.all, narrow_.links(), joints_, settings, context);
        count(world, stats);
        bodies_.clear_invalid_forces(world);
        bodies_.write_back(context.jobs, settings, context.dt);
        touching.report(0, narrow_.touches(broad_, contacts), events);
    }

private:
    void count(const World& world, PhysicsStats& stats) {
        stats.colliders = broad_.proxies().size();
        stats.bodies = bodies_.size() - 1;
        stats.awake = 0;
        for (std::size_t slot = 1; slot < bodies_.size(); ++slot)
            stats.awake += bodies_[slot].dynamic() && bodies_[slot].active ? 1 : 0;
        stats.pairs = broad_.pairs().size();
        stats.contacts = narrow_.links().size();
        stats.deepest = narrow_.deepest();
        stats.problem.clear();
        if (bodies_.invalid_count() + joints_.invalid_count() + broad_.invalid_count() == 0) return;
        if (const Status status = check_physics(world); !status) report(stats.problem = status.error().message);
    }

    /// Warns of a problem once, though the wrong value that it quotes may differ from tick to tick.
    void report(const std::string& problem) {
        const std::string_view fault = std::string_view(problem).substr(0, problem.find(", not "));
        if (std::exchange(reported_, fault) != fault) warn("physics leaves out " + problem);
    }

    detail::SolverBodies bodies_;
    detail::JointConstraints joints_;
    detail::BroadPhase broad_;
    detail::NarrowPhase narrow_;
    detail::Islands islands_;
    detail::ConstraintSolver solver_;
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
    world.set_singleton(detail::Contacts());
    world.set_singleton(PhysicsStats());
    add_physics_settings(app.settings(), world.singleton<PhysicsSettings>());
    app.schedule().emplace<PhysicsStep>("physics.step", world);
    app.add_plugin(TransformPlugin{});
}

}  // namespace shoal
