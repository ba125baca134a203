#pragma once

#include <shoal/hexworld/agents.hpp>
#include <shoal/hexworld/fairies.hpp>

namespace shoal {

/// All of one world of an environment but its blocks. A snapshot holds it, and not the notes of the HexWorld.
struct AgentEpisode {
    Agent agent = {};
    vec3 position{0};
    /// The last step's action, how long a step is, and how many there have been.
    AgentAction action = {};
    float seconds = 0;
    int steps = 0;
    /// For the task: dice that follow from the seed, and room for a goal or a best distance.
    Random random = Random();
    std::array<float, 16> memory{};
};

/// What one agent is to do, in a small world of its own. The functions are called on any thread, and must depend on
/// nothing but their arguments.
struct AgentTask {
    static constexpr int max_chunks = 8;

    /// How a step has gone.
    struct Verdict {
        float reward = 0;
        /// The agent's death ends the episode too.
        bool terminated = false;
    };

    /// Up to `max_chunks` each way. All of it is simulated.
    HexGrid grid = {{1, 1}};
    BlockKinds kinds = {};
    Generator generator = Generator::landscape();
    Nature nature = {};
    std::vector<Fairy> fairies = {};

    /// Of one step: the agent's time, up to 1, and the steps of the fairies.
    float seconds = 0.1F;
    int fairy_steps = 1;
    /// An episode is cut short after so many.
    int max_steps = 3000;

    /// Places the agent. Both may change the blocks.
    std::function<void(HexWorld& world, AgentEpisode& episode)> start = {};
    /// After each step.
    std::function<Verdict(HexWorld& world, AgentEpisode& episode)> judge = {};

    /// Find water and stay alive, under a hot sun that dries the ponds. Each second of life earns 1.
    static AgentTask find_water(int chunks = 2);
};

/// Many independent worlds with one agent each, stepped in parallel, for learning. Arrays hold one world after another.
/// The same seed and actions give the same bits on any thread count and SIMD target.
class AgentEnvironment {
public:
    static constexpr std::size_t max_worlds = 65'536;

    /// It lasts as long as the environment, and each call that changes a world updates it.
    struct Results {
        /// `AgentSenses::size` for each world.
        std::span<const float> observations;
        std::span<const float> rewards;
        /// 1 where the episode has ended, and 1 where it was cut short instead.
        std::span<const std::uint8_t> terminated;
        std::span<const std::uint8_t> truncated;
    };

    /// One world at one step. It shares the blocks that have not changed since, and any thread may hold it.
    class Snapshot {
        friend class AgentEnvironment;
        struct Contents;

        std::shared_ptr<const Contents> contents_;
    };

    /// `jobs` must outlive it. It starts as after `reset(0)`.
    static Result<AgentEnvironment> create(JobSystem& jobs, AgentTask task, std::size_t worlds, SimdTarget simd = {});

    AgentEnvironment(AgentEnvironment&& other) noexcept;
    AgentEnvironment& operator=(AgentEnvironment&& other) noexcept;
    ~AgentEnvironment();

    std::size_t size() const;

    /// Begins an episode everywhere. All that world `i` does from now on follows from `seed + i` and its actions.
    Results reset(std::uint64_t seed);
    /// A world whose episode ended in the last step ignores its action, and begins another on new land.
    Results step(std::span<const AgentAction> actions);
    /// With `AgentAction::size` for each world.
    Results step(std::span<const float> actions);

    Snapshot snapshot(std::size_t world) const;
    /// Any world of this environment can take any snapshot of it, any number of times.
    Results restore(std::size_t world, const Snapshot& snapshot);

    AgentSenses senses(std::size_t world) const;
    const AgentEpisode& episode(std::size_t world) const;
    const HexWorld& blocks(std::size_t world) const;

private:
    struct Inside;

    explicit AgentEnvironment(std::unique_ptr<Inside> inside);

    std::unique_ptr<Inside> inside_;
};

}  // namespace shoal
