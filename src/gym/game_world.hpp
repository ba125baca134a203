#pragma once

#include <shoal/core/value_array.hpp>
#include <shoal/gym/game_task.hpp>
#include <shoal/gym/simulation.hpp>

namespace shoal::detail {

/// What the worlds of one GameTask share.
struct GameRules {
    ErasedGameTask task;
    /// The recipe of every episode, but for its seed.
    InstanceRecipe recipe;
};

/// One world of a GameTask.
class GameWorld final : public EnvironmentWorld {
public:
    GameWorld(std::shared_ptr<const GameRules> rules, JobSystem& jobs, SimdTarget simd);

    Status reset(std::optional<std::uint64_t> seed) override;
    void step(const void* actions, std::span<StepOutcome> outcomes) override;
    void observe(void* observations) const override;
    Result<State> snapshot() override;
    Status restore(const State& state) override;
    Status export_state(World& archive) override;
    Status import_state(const World& archive) override;
    std::uint64_t state_hash() const override { return game_.world().state_hash(); }
    std::vector<std::pair<std::string, double>> stats() const override;
    Status render(int width, int height, std::span<std::uint8_t> pixels) override {
        return game_.render(width, height, pixels);
    }

private:
    InstanceRecipe recipe_for(std::uint64_t seed) const;
    /// Makes the actions the game's input for one tick.
    void act(World& world, const void* actions, std::span<const StepOutcome> outcomes);

    std::shared_ptr<const GameRules> rules_;
    const ErasedGameTask& task_ = rules_->task;
    Simulation game_;
    /// The seed of the present episode. Empty before the first.
    std::optional<std::uint64_t> seed_;
    /// The action of an agent whose episode is over.
    ValueArray idle_;
    /// Within a step, the score with which each agent began it, and the sum of its ticks' rewards.
    std::vector<double> scores_;
    std::vector<double> rewards_;
};

}  // namespace shoal::detail
