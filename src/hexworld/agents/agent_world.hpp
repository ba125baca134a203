#pragma once

#include <shoal/hexworld/environment.hpp>

namespace shoal::detail::hex {

/// One world of an AgentTask: its blocks, its fairies and its agent.
class AgentWorld final : public EnvironmentWorld {
public:
    AgentWorld(std::shared_ptr<const AgentTask> task, AgentSensors sensors, JobSystem& jobs, SimdTarget simd);

    Status reset(std::optional<std::uint64_t> seed) override;
    void step(const void* actions, std::span<StepOutcome> outcomes) override;
    void observe(void* observations) const override;
    Result<State> snapshot() override;
    Status restore(const State& state) override;
    Status export_state(World& archive) override;
    Status import_state(const World& archive) override;
    std::uint64_t state_hash() const override;
    std::vector<std::pair<std::string, double>> stats() const override;
    Status render(int width, int height, std::span<std::uint8_t> pixels) override;

    const AgentEpisode& episode() const { return episode_; }
    const HexWorld& blocks() const { return *blocks_; }

private:
    /// Replaces the blocks with the unchanged land of a seed.
    Status open_land(std::uint64_t seed);

    std::shared_ptr<const AgentTask> task_;
    AgentSensors sensors_;
    JobSystem& jobs_;
    SimdTarget simd_;
    /// Null before the first episode.
    std::unique_ptr<HexWorld> blocks_;
    Fairies fairies_;
    AgentEpisode episode_;
    /// Where the seeds of the later episodes come from.
    Random seeds_ = Random();
};

}  // namespace shoal::detail::hex
