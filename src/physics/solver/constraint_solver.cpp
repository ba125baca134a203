#include "physics/solver/constraint_solver.hpp"

#include "physics/solver/contact_solver.hpp"
#include "physics/solver/joint_solver.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t block_batch = 32;
constexpr std::size_t motion_batch = 2048;

ContactParameters contact_parameters(const PhysicsSettings& settings, float dt) {
    const float substep = dt / static_cast<float>(settings.substeps);
    // The speed that a resting body gains by falling for two ticks must not make it bounce.
    return {substep, SoftConstraint::of(substep), 2 * glm::length(settings.gravity) * dt + 0.01F};
}

}  // namespace

void ConstraintSolver::run_pass(SolverPass pass, const SolverBodies& bodies, const ContactParameters& parameters,
                                const StepContext& context) {
    for (const ConstraintGraph::Colour& colour : graph_.colours()) {
        const std::size_t blocks = colour.blocks.size();
        const std::size_t count = blocks + colour.joints.size();
        if (count == 0) continue;
        const std::size_t batch = &colour == &graph_.colours().back() ? count : block_batch;
        context.jobs.parallel_for(count, batch, [&](std::size_t begin, std::size_t end) {
            if (begin < blocks) {
                solve_contacts(context.simd, colour.blocks.subspan(begin, std::min(end, blocks) - begin),
                               bodies.states(), pass, parameters);
            }
            for (std::size_t i = std::max(begin, blocks); i < end; ++i) {
                solve_joint(*colour.joints[i - blocks], bodies, pass, parameters.substep, context.planar);
            }
        });
    }
}

void ConstraintSolver::solve(SolverBodies& bodies, std::span<Contact> contacts, std::span<ContactLink> links,
                             const JointConstraints& joints, const PhysicsSettings& settings,
                             const StepContext& context) {
    JobSystem& jobs = context.jobs;
    const ContactParameters parameters = contact_parameters(settings, context.dt);
    graph_.build(bodies, links, joints);
    const std::span<ContactBlock> blocks = graph_.blocks();
    jobs.parallel_for(blocks.size(), block_batch, [&](std::size_t begin, std::size_t end) {
        prepare_contacts(context.simd, blocks.subspan(begin, end - begin), contacts.data(), links.data(), bodies);
    });

    for (int substep = 0; substep < settings.substeps; ++substep) {
        jobs.parallel_for(bodies.size(), motion_batch,
                          [&](std::size_t begin, std::size_t end) { bodies.integrate_velocities(begin, end); });
        run_pass(SolverPass::warm_start, bodies, parameters, context);
        run_pass(SolverPass::solve, bodies, parameters, context);
        jobs.parallel_for(bodies.size(), motion_batch, [&](std::size_t begin, std::size_t end) {
            bodies.integrate_positions(begin, end, parameters.substep);
        });
        run_pass(SolverPass::relax, bodies, parameters, context);
    }
    if (std::ranges::any_of(blocks, &ContactBlock::has_restitution))
        run_pass(SolverPass::restitution, bodies, parameters, context);

    jobs.parallel_for(blocks.size(), block_batch, [&](std::size_t begin, std::size_t end) {
        store_impulses(blocks.subspan(begin, end - begin), contacts.data(), links.data());
    });
    joints.clear_overflows();
}

}  // namespace shoal::detail
