#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/learn/spaces.hpp>
#include <shoal/simd/target.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace shoal {

/// What one step has brought one agent.
struct StepOutcome {
    float reward = 0;
    /// Whether the agent's episode has ended by the rules of its task, as opposed to the time limit.
    bool terminated = false;
};
SHOAL_REFLECT(StepOutcome, reward, terminated);

/// One world of a VectorEnvironment. `make_environment` implements it for a Game and for an AgentTask; implement it
/// yourself for any other simulation. Calls come on any thread, one at a time, and none but `reset`, `restore` and
/// `import_state` comes before an episode has begun.
class EnvironmentWorld {
public:
    /// The whole state of a world. Any world of the same EnvironmentType can take it, and many can at once.
    using State = std::shared_ptr<const void>;

    EnvironmentWorld() = default;
    EnvironmentWorld(const EnvironmentWorld&) = delete;
    EnvironmentWorld& operator=(const EnvironmentWorld&) = delete;
    virtual ~EnvironmentWorld() = default;

    /// Begins an episode. Without a seed, it takes one that follows from the last that was given.
    virtual Status reset(std::optional<std::uint64_t> seed) = 0;
    /// Takes one step, with an action for each agent. Each outcome comes with no reward, and says whether its agent
    /// had already terminated.
    virtual void step(const void* actions, std::span<StepOutcome> outcomes) = 0;
    /// Writes an observation for each agent.
    virtual void observe(void* observations) const = 0;

    virtual Result<State> snapshot() = 0;
    virtual Status restore(const State& state) = 0;

    /// Puts the whole state into reflected singletons of `archive`, so that a save of that world can hold it.
    virtual Status export_state(World& archive) = 0;
    /// Takes what `export_state` has put into `archive`. That may come from a file, and so may be anything.
    virtual Status import_state(const World& archive) = 0;

    /// A checksum of all that decides the world's future.
    virtual std::uint64_t state_hash() const = 0;
    /// Figures of the world's own, by name.
    virtual std::vector<std::pair<std::string, double>> stats() const { return {}; }
    /// Draws the world: rows from the top, three bytes a pixel. It changes no state.
    virtual Status render(int width, int height, std::span<std::uint8_t> pixels) = 0;
};

/// All that the worlds of an environment have in common.
struct EnvironmentType {
    static constexpr int max_agents = 1024;

    ObservationSpace observations;
    ActionSpace actions;
    /// The agents in each world. They act at the same time.
    int agents = 1;
    /// The time limit: an episode is truncated after this many steps.
    int max_steps = 1000;
    /// The simulated seconds in a step, which is the pace of a video.
    double step_seconds = 0.1;
    /// Makes a world, on any thread. The job system outlives it.
    std::function<std::unique_ptr<EnvironmentWorld>(JobSystem& jobs, SimdTarget simd)> make_world = {};
};

}  // namespace shoal
