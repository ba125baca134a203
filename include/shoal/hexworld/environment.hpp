#pragma once

#include <shoal/hexworld/agents.hpp>
#include <shoal/hexworld/eye.hpp>
#include <shoal/hexworld/fairies.hpp>
#include <shoal/learn/vector_environment.hpp>

namespace shoal {

/// The state of one episode, apart from its blocks. A snapshot holds this, and not the notes of the HexWorld.
struct AgentEpisode {
    Agent agent = {};
    vec3 position{0};
    /// The last step's action, how long a step is, and how many there have been.
    AgentAction action = {};
    float seconds = 0;
    int steps = 0;
    /// For the task's own use: random numbers that follow from the seed, and room for a goal or a best distance.
    Random random = Random();
    std::array<float, 16> memory{};
};
SHOAL_REFLECT(AgentEpisode, agent, position, action, seconds, steps, random, memory);

/// A reinforcement learning task: a small world for one agent, its start and its reward. The functions are called on
/// any thread, and must depend on nothing but their arguments.
struct AgentTask {
    static constexpr int max_chunks = 8;

    /// The reward of a step, and whether the task ends the episode. The agent's death ends it in any case.
    using Verdict = StepOutcome;

    /// The world's size, up to `max_chunks` each way. All of the world is simulated.
    HexGrid grid = {{1, 1}};
    BlockKinds kinds = {};
    Generator generator = Generator::landscape();
    Nature nature = {};
    std::vector<Fairy> fairies = {};

    /// The length of one step: the agent's time, up to 1 second, and the steps of the fairies.
    float seconds = 0.1F;
    int fairy_steps = 1;
    /// The time limit: an episode is truncated after this many steps.
    int max_steps = 3000;

    /// Places the agent at the start of an episode. It may change the blocks.
    std::function<void(HexWorld& world, AgentEpisode& episode)> start = {};
    /// The reward function, called after each step. It may change the blocks.
    std::function<Verdict(HexWorld& world, AgentEpisode& episode)> judge = {};

    /// Find water and stay alive, under a hot sun that dries the ponds. Each second of life earns 1.
    static AgentTask find_water(int chunks = 2);
    /// Like `find_water`, but all water lies under a layer of soil, so the agent must dig a well.
    static AgentTask dig_well(int chunks = 2);
};

/// The observation of an agent that has an eye.
struct AgentSight {
    AgentSenses senses;
    decltype(AgentEye::depth) depth{};
    decltype(AgentEye::kind) kind{};
};
SHOAL_REFLECT(AgentSight, senses, depth, kind);

/// What the agent of a task observes: AgentSenses, or AgentSight.
enum class AgentSensors : std::uint8_t { senses, sight };

/// Makes an environment of a task, for a VectorEnvironment. Its action is AgentAction.
Result<EnvironmentType> make_environment(AgentTask task, AgentSensors sensors = AgentSensors::senses);

/// The VectorEnvironment of an AgentTask, with flat arrays of floats, and with access to each world's blocks.
class AgentEnvironment {
public:
    static constexpr std::size_t max_worlds = VectorEnvironment::max_worlds;

    /// Views of the environment's result arrays. They last as long as the environment, and each call that changes a
    /// world updates them.
    struct Results {
        /// The observations: `AgentSenses::size` floats for each world.
        std::span<const float> observations;
        std::span<const float> rewards;
        /// For each world: 1 if its episode has ended, and 1 if it has reached `max_steps` instead.
        std::span<const std::uint8_t> terminated;
        std::span<const std::uint8_t> truncated;
    };

    /// One world at one step. It shares the blocks that have not changed since, and any thread may hold it.
    using Snapshot = VectorEnvironment::Snapshot;

    /// Makes an environment, which `jobs` must outlive. It starts as after `reset(0)`.
    static Result<AgentEnvironment> create(JobSystem& jobs, AgentTask task, std::size_t worlds, SimdTarget simd = {});

    std::size_t size() const { return worlds_.size(); }

    /// Begins an episode everywhere. All that world `i` does from now on follows from `seed + i` and its actions.
    Results reset(std::uint64_t seed);
    /// Steps every world, with one action each. A world whose episode ended in the last step ignores its action, and
    /// begins another on new land (autoreset).
    Results step(std::span<const AgentAction> actions);
    /// Steps every world, with `AgentAction::size` floats for each.
    Results step(std::span<const float> actions);

    Snapshot snapshot(std::size_t world) const;
    /// Puts a world into the state of a snapshot. Any world of this environment can take any snapshot of it, any number
    /// of times.
    Results restore(std::size_t world, const Snapshot& snapshot);

    AgentSenses senses(std::size_t world) const;
    const AgentEpisode& episode(std::size_t world) const;
    const HexWorld& blocks(std::size_t world) const;

private:
    explicit AgentEnvironment(VectorEnvironment worlds) : worlds_(std::move(worlds)) {}

    Results results_after(const Status& call) const;

    VectorEnvironment worlds_;
};

}  // namespace shoal
