#include <shoal/hexworld/environment.hpp>

#include <cstring>

#include "hexworld/agents/agent_world.hpp"
#include "hexworld/fairies/scheduler.hpp"

namespace shoal {
namespace detail::hex {
namespace {

static_assert(sizeof(AgentSenses) == AgentSenses::size * sizeof(float) &&
              sizeof(AgentAction) == AgentAction::size * sizeof(float));

Status check_task(const AgentTask& task) {
    if (task.grid.chunks != glm::clamp(task.grid.chunks, 1, AgentTask::max_chunks))
        return Error{concat({"a task's world has from 1 to ", AgentTask::max_chunks, " chunks each way"})};
    if (!task.start || !task.judge) return Error{"a task needs a start and a judge"};
    if (!(task.seconds > 0 && task.seconds <= 1))
        return Error{concat({"a task's step takes over 0 and up to 1 seconds, not ", task.seconds})};
    if (task.max_steps < 1) return Error{"a task's max_steps must be 1 or more"};
    if (const Status valid = FairySpeed{task.fairy_steps}.shoal_validate(); !valid)
        return Error{"a task's fairy_" + valid.error().message};
    for (const Fairy& fairy : task.fairies) {
        if (Status valid = check_fairy(fairy, {task.fairies.data(), &fairy}); !valid) return valid;
    }
    return task.nature.shoal_validate();
}

ObservationSpace observation_space(AgentSensors sensors, const BlockKinds& kinds) {
    const auto last_kind = static_cast<double>(kinds.all().back());
    std::vector<FieldRange> ranges = {{"", 0, 1},
                                      {"celsius", Block::coldest, Block::hottest},
                                      {"carried", 0, last_kind},
                                      {"nearby", 0, last_kind},
                                      {"depth", 0, AgentSenses::reach},
                                      {"seen", 0, last_kind}};
    if (sensors == AgentSensors::senses) return *ObservationSpace::of<AgentSenses>(ranges);
    for (FieldRange& range : ranges) range.path = range.path.empty() ? "senses" : "senses." + range.path;
    ranges.insert(ranges.end(), {{"depth", 0, AgentSenses::reach}, {"kind", 0, last_kind}});
    return *ObservationSpace::of<AgentSight>(ranges, ObservationLayout::dictionary);
}

}  // namespace
}  // namespace detail::hex

using detail::hex::AgentWorld;

Result<EnvironmentType> make_environment(AgentTask task, AgentSensors sensors) {
    if (const Status valid = detail::hex::check_task(task); !valid) return valid.error();
    const auto shared = std::make_shared<const AgentTask>(std::move(task));
    return EnvironmentType{.observations = detail::hex::observation_space(sensors, shared->kinds),
                           .actions = *ActionSpace::of<AgentAction>(),
                           .max_steps = shared->max_steps,
                           .step_seconds = shared->seconds,
                           .make_world = [shared, sensors](JobSystem& jobs, SimdTarget simd) {
                               return std::make_unique<AgentWorld>(shared, sensors, jobs, simd);
                           }};
}

Result<AgentEnvironment> AgentEnvironment::create(JobSystem& jobs, AgentTask task, std::size_t worlds,
                                                  SimdTarget simd) {
    Result<EnvironmentType> type = make_environment(std::move(task));
    if (!type) return type.error();
    Result<VectorEnvironment> made = VectorEnvironment::create(
        jobs, std::make_shared<EnvironmentType>(*std::move(type)), {.worlds = worlds, .simd = simd});
    if (!made) return made.error();
    if (const Status begun = made->reset(0); !begun) return begun.error();
    return AgentEnvironment(*std::move(made));
}

AgentEnvironment::Results AgentEnvironment::results_after(const Status& call) const {
    call.require();
    const auto* const numbers = reinterpret_cast<const float*>(worlds_.observations().at(0));
    return {{numbers, size() * AgentSenses::size}, worlds_.rewards(), worlds_.terminated(), worlds_.truncated()};
}

AgentEnvironment::Results AgentEnvironment::reset(std::uint64_t seed) { return results_after(worlds_.reset(seed)); }

AgentEnvironment::Results AgentEnvironment::step(std::span<const AgentAction> actions) {
    return results_after(worlds_.step(actions));
}

AgentEnvironment::Results AgentEnvironment::step(std::span<const float> actions) {
    SHOAL_REQUIRE(actions.size() == size() * AgentAction::size, "a step of ", size(), " worlds takes ",
                  size() * AgentAction::size, " numbers, not ", actions.size());
    std::vector<AgentAction> typed(size());
    std::memcpy(static_cast<void*>(typed.data()), actions.data(), actions.size_bytes());
    return step(typed);
}

AgentEnvironment::Snapshot AgentEnvironment::snapshot(std::size_t world) const { return *worlds_.snapshot(world); }

AgentEnvironment::Results AgentEnvironment::restore(std::size_t world, const Snapshot& snapshot) {
    return results_after(worlds_.restore({&world, 1}, {&snapshot, 1}));
}

AgentSenses AgentEnvironment::senses(std::size_t world) const {
    SHOAL_REQUIRE(world < size(), "there is no world ", world, " among ", size());
    return worlds_.observations<AgentSenses>()[world];
}

const AgentEpisode& AgentEnvironment::episode(std::size_t world) const {
    return static_cast<const AgentWorld&>(worlds_.world(world)).episode();
}

const HexWorld& AgentEnvironment::blocks(std::size_t world) const {
    return static_cast<const AgentWorld&>(worlds_.world(world)).blocks();
}

}  // namespace shoal
