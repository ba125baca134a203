#include "physics/solver/constraint_solver.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t block_batch = 32;
constexpr std::size_t motion_batch = 2048;
constexpr int bounce_rounds = 8;

SolverParameters solver_parameters(const PhysicsSettings& settings, float dt, std::uint8_t refinement) {
    const float substep = dt / static_cast<float>(settings.substeps << refinement);
    // The speed that a resting body gains by falling for two ticks must not make it bounce.
    return {substep, static_cast<float>(1 << refinement), SoftConstraint::of(substep),
            2 * glm::length(settings.gravity) * dt + 0.01F, settings.planar};
}

/// Calls `on_joints(blocks)` and `on_contacts(blocks)` for batches that cover a colour, on all threads.
template <class OnJoints, class OnContacts>
void each_batch(const ConstraintGraph::Colour& colour, JobSystem& jobs, const OnJoints& on_joints,
                const OnContacts& on_contacts) {
    const std::size_t joints = colour.joints.size();
    jobs.parallel_for(joints + colour.contacts.size(), block_batch, [&](std::size_t begin, std::size_t end) {
        const std::size_t middle = std::clamp(joints, begin, end);
        if (begin < middle) on_joints(colour.joints.subspan(begin, middle - begin));
        if (middle < end) on_contacts(colour.contacts.subspan(middle - joints, end - middle));
    });
}

}  // namespace

void ConstraintSolver::solve(const World& world, SolverBodies& bodies, std::span<Contact> contacts,
                             std::span<ContactLink> links, std::span<JointConstraint> joints,
                             const PhysicsSettings& settings, const StepContext& context) {
    unsigned refinements = 0;
    for (std::size_t slot = 1; slot < bodies.size(); ++slot)
        refinements |= unsigned{is_active(bodies[slot].role)} << bodies[slot].refinement;
    if (refinements == 0) return;
    // A contact that is no deeper than this cannot spring apart faster than `max_push_out_speed`, even in a chain.
    const SolverParameters finest =
        solver_parameters(settings, context.dt, static_cast<std::uint8_t>(std::bit_width(refinements) - 1));
    clusters_.share_speed(bodies, contacts, links, max_push_out_speed * finest.substep / SoftConstraint::phase);
    const bool may_bounce = std::ranges::any_of(links, [](const ContactLink& link) { return link.restitution > 0; });

    // Kinematic bodies move along with each group. The coarsest comes last, so that theirs is the motion that stays.
    for (std::uint8_t refinement = max_refinement + 1; refinement-- > 0;) {
        if ((refinements >> refinement & 1) == 0) continue;
        const SolverParameters parameters = solver_parameters(settings, context.dt, refinement);
        choose_bodies(bodies, refinement);
        graph_.build(bodies, refinement, links, joints);
        each_batch(
            graph_.all(), context.jobs,
            [&](std::span<JointBlock> blocks) {
                prepare_joints(context.simd, blocks, joints.data(), world, bodies, parameters);
            },
            [&](std::span<ContactBlock> blocks) {
                prepare_contacts(context.simd, blocks, contacts.data(), links.data(), bodies, parameters);
            });
        if (may_bounce) budget_.note_start(bodies);
        for (int substep = 0; substep < settings.substeps << refinement; ++substep)
            run_substep(bodies, parameters, context);
        if (may_bounce) run_pass(SolverPass::choose_bounces, bodies, parameters, context);
        if (may_bounce && std::ranges::any_of(graph_.all().contacts, &ContactBlock::has_restitution)) {
            budget_.note_impact(bodies);
            for (int round = 0; round < bounce_rounds; ++round)
                run_pass(SolverPass::bounce, bodies, parameters, context);
            budget_.enforce(bodies, refinement, links, joints, parameters.substep);
        }
        each_batch(
            graph_.all(), context.jobs,
            [&](std::span<JointBlock> blocks) { store_memories(blocks, joints.data(), bodies.states(), parameters); },
            [&](std::span<ContactBlock> blocks) { store_impulses(blocks, contacts.data(), links.data(), parameters); });
    }
}

void ConstraintSolver::choose_bodies(SolverBodies& bodies, std::uint8_t refinement) {
    const float share = 1 / static_cast<float>(1 << refinement);
    const auto refined = [&](float damping_factor) { return 1 / (1 + (1 / damping_factor - 1) * share); };
    moving_.clear();
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        const SolverBody& body = bodies[slot];
        if (body.role == Role::moving_kinematic) {
            bodies.states()[slot].delta_position = bodies.states()[slot].delta_rotation = vec3(0);
        } else if (body.role != Role::awake || body.refinement != refinement) {
            continue;
        } else if (VelocityUpdate& update = bodies.velocity_update(slot); refinement > 0) {
            update = {update.gain * share, refined(update.damping_factor), update.spin_gain * share,
                      refined(update.spin_damping_factor)};
        }
        moving_.push_back(slot);
    }
}

// The bodies move by semi-implicit Euler steps: first their velocities, and after the solve their positions.
void ConstraintSolver::run_substep(SolverBodies& bodies, const SolverParameters& parameters,
                                   const StepContext& context) {
    const auto each_body = [&](const auto& integrate) {
        context.jobs.parallel_for(moving_.size(), motion_batch, [&](std::size_t begin, std::size_t end) {
            for (const std::uint32_t slot : std::span(moving_).subspan(begin, end - begin))
                integrate(bodies.states()[slot], slot);
        });
    };
    each_body([&](BodyState& state, std::uint32_t slot) {
        const VelocityUpdate& update = bodies.velocity_update(slot);
        state.velocity = (state.velocity + update.gain) * update.damping_factor;
        state.spin = (state.spin + update.spin_gain) * update.spin_damping_factor;
    });
    run_pass(SolverPass::warm_start, bodies, parameters, context);
    run_pass(SolverPass::solve, bodies, parameters, context);
    each_body([planar = parameters.planar, seconds = parameters.substep](BodyState& state, std::uint32_t /*slot*/) {
        if (planar) state.velocity.z = 0;
        state.delta_position += state.velocity * seconds;
        state.delta_rotation += state.spin * seconds;
    });
    run_pass(SolverPass::relax, bodies, parameters, context);
}

void ConstraintSolver::run_pass(SolverPass pass, const SolverBodies& bodies, const SolverParameters& parameters,
                                const StepContext& context) {
    for (ConstraintGraph::Colour colour : graph_.colours()) {
        if (pass >= SolverPass::choose_bounces) colour.joints = {};
        each_batch(
            colour, context.jobs,
            [&](std::span<JointBlock> blocks) {
                solve_joints(context.simd, blocks, bodies.states(), pass, parameters);
            },
            [&](std::span<ContactBlock> blocks) {
                solve_contacts(context.simd, blocks, bodies.states(), pass, parameters);
            });
    }
}

}  // namespace shoal::detail
