#include "navigation/crowd/flow_fields.hpp"

#include <shoal/jobs/job_system.hpp>
#include <shoal/math/trig.hpp>

#include "navigation/validation.hpp"

namespace shoal::detail::nav {
namespace {

/// For about how many seconds a field remembers a crowd. With a short memory, a crowd would swing between two routes.
constexpr float crowding_memory = 1.5F;

/// A rollback of up to this many ticks finds the versions that it needs, unless there are more than `max_earlier`.
constexpr std::uint32_t rollback_reach = 16;
constexpr std::uint32_t max_earlier = 4;

/// Turns a solver to the version with these inputs, which it takes from `earlier` if that has it.
void turn_to(FlowSolver& solver, std::vector<FlowSolver>& earlier, const Mesh& mesh, const FlowInputs& inputs) {
    if (solver.has(mesh, inputs)) return;
    if (!earlier.empty()) {
        auto taken = std::ranges::find_if(earlier, [&](const FlowSolver& each) { return each.has(mesh, inputs); });
        if (taken == earlier.end()) taken = earlier.begin();
        std::swap(solver, *taken);
        std::rotate(taken, taken + 1, earlier.end());
    }
    if (!solver.has(mesh, inputs)) solver.start(mesh, inputs);
}

/// Brings the solvers of a field to the state of its memory.
void solve(FlowFields::Field& field, const FlowMemory& memory, const Mesh& mesh, std::uint32_t budget) {
    field.is_ready = !memory.followed.goals.empty();
    if (field.is_ready) {
        if (!field.followed.has(mesh, memory.followed)) std::swap(field.followed, field.next);
        turn_to(field.followed, field.earlier, mesh, memory.followed);
        field.followed.advance(mesh, mesh.size());
    }
    if (memory.next.goals.empty() || memory.next == memory.followed) return;
    turn_to(field.next, field.earlier, mesh, memory.next);
    field.next.advance(mesh, budget);
}

}  // namespace

bool FlowFields::update(World& world, const Surface& surface, std::uint32_t budget, float dt) {
    const Mesh& mesh = surface.mesh;
    const std::uint32_t period = (mesh.size() + budget - 1) / budget;
    std::erase_if(fields_, [&](const auto& entry) { return !world.has<FlowField>(entry.first); });
    for (auto& [entity, field] : fields_) field.is_ready = false;
    coverage_.clear();

    bool is_complete = true;
    WorldFrames frames(world);
    std::vector<std::pair<Field*, const FlowMemory*>> work;
    world.query<FlowField>().each([&](Entity entity, FlowField& field) {
        if (!field.shoal_validate()) {
            is_complete = false;
            return;
        }
        FlowMemory& memory = field.memory;
        if (!fits(memory.followed, mesh)) memory.followed = {};
        if (!fits(memory.next, mesh)) memory.next = {};
        if (memory.age >= period || memory.next.goals.empty()) {
            memory.followed = memory.next;
            memory.age = 0;
            request(world, surface, frames, field, static_cast<float>(period) * dt);
        }
        ++memory.age;

        Field& cached = fields_[entity];
        cached.entity = entity;
        if (world.restore_count() > 0)
            cached.earlier.resize(std::min(2 + rollback_reach / std::max(period, 1U), max_earlier));
        cached.goals.clear();
        for (const FlowGoal& goal : memory.followed.goals) {
            const std::optional<vec3> position = frames.position_of(goal.entity);
            const Place place = position ? surface.nearest_open(*position) : Place();
            cached.goals.push_back({place, place && surface.stands_at(*position, place.point)});
        }
        work.emplace_back(&cached, &memory);
    });
    world.jobs().parallel_for(work.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
        solve(*work[index].first, *work[index].second, mesh, budget);
    });
    return is_complete;
}

/// Takes down the inputs of a field's next version, `seconds` after those of the last.
void FlowFields::request(const World& world, const Surface& surface, WorldFrames& frames, FlowField& field,
                         float seconds) {
    FlowInputs& inputs = field.memory.next;
    inputs.goals.clear();
    for (const Entity goal : field.goals) {
        // Adding zero turns -0 into 0, so that inputs which compare equal have the same bits.
        if (const std::optional<vec3> position = frames.position_of(goal))
            inputs.goals.push_back({goal, *position + 0.0F});
    }
    inputs.passages = surface.passages;
    inputs.congestion = field.congestion;
    inputs.crowding.resize(field.congestion > 0 && !inputs.goals.empty() ? surface.mesh.size() : 0);
    if (inputs.crowding.empty()) return;

    if (coverage_.empty()) measure_crowding(world, surface.mesh);
    const float weight = seconds / (seconds + crowding_memory);
    for (std::size_t polygon = 0; polygon < inputs.crowding.size(); ++polygon) {
        const float now = std::min(coverage_[polygon], 2.0F) * full_crowding;
        inputs.crowding[polygon] =
            static_cast<std::uint16_t>(glm::mix(static_cast<float>(inputs.crowding[polygon]), now, weight));
    }
}

void FlowFields::measure_crowding(const World& world, const Mesh& mesh) {
    coverage_.assign(mesh.size(), 0);
    world.query<const NavAgent>().each([&](const NavAgent& agent) {
        if (agent.memory.polygon < mesh.size() && is_within(agent.radius, 0, 100))
            coverage_[agent.memory.polygon] += math::pi * agent.radius * agent.radius;
    });
    // One agent on a sliver is no crowd.
    const float least_area = mesh.square_size * mesh.square_size / 2;
    for (std::uint32_t polygon = 0; polygon < mesh.size(); ++polygon)
        coverage_[polygon] /= std::max(mesh.polygons[polygon].area, least_area);
}

}  // namespace shoal::detail::nav
