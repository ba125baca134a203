#include "gym/game_world.hpp"

#include <shoal/app/players.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/math/random.hpp>

#include <cstring>

namespace shoal::detail {

/// Singleton of an archive: the whole state of a GameWorld.
struct ExportedGameWorld {
    std::uint64_t seed = 0;
    /// The bytes of an ordinary save.
    std::string save;
};
SHOAL_REFLECT(ExportedGameWorld, seed, save);

GameWorld::GameWorld(std::shared_ptr<const GameRules> rules, JobSystem& jobs, SimdTarget simd)
    : rules_(std::move(rules)),
      game_({.jobs = &jobs, .simd = simd, .read_only = true}),
      idle_(task_.actions.type().type, task_.actions.type().construct),
      scores_(task_.agents),
      rewards_(task_.agents) {}

InstanceRecipe GameWorld::recipe_for(std::uint64_t seed) const {
    InstanceRecipe recipe = rules_->recipe;
    recipe.seed = seed;
    return recipe;
}

Status GameWorld::reset(std::optional<std::uint64_t> seed) {
    // The next seed comes from a stream that no game is likely to draw from itself.
    constexpr std::uint64_t seed_stream = 0x5eed5eed5eed5eed;
    seed_ = seed ? *seed : seed_ ? Random(*seed_, seed_stream).bits() : 0;
    if (Status started = game_.start(recipe_for(*seed_)); !started) return started;
    if (task_.begin) task_.begin(game_.app(), task_.agents);
    return {};
}

void GameWorld::act(World& world, const void* actions, std::span<const StepOutcome> outcomes) {
    const TypeInfo& type = idle_.type();
    const auto action_of = [&](int agent) {
        return outcomes[agent].terminated ? idle_.at(0) : static_cast<const std::byte*>(actions) + agent * type.size;
    };
    if (task_.act) {
        for (int agent = 0; agent < task_.agents; ++agent) task_.act(world, agent, action_of(agent));
    } else if (void* const input = untyped::singleton_to_write(world, type)) {
        std::memcpy(input, action_of(0), type.size);
    } else {
        world.singleton<const PlayerInputSource>().advance(world, task_.agents, [&](int agent, void* own) {
            std::memcpy(own, action_of(agent), type.size);
            return true;
        });
    }
}

void GameWorld::step(const void* actions, std::span<StepOutcome> outcomes) {
    App& app = game_.app();
    World& world = app.world();
    const auto score_of = [&](int agent) { return task_.score ? task_.score(world, agent) : 0; };
    for (int agent = 0; agent < task_.agents; ++agent) {
        scores_[agent] = outcomes[agent].terminated ? 0 : score_of(agent);
        rewards_[agent] = 0;
    }

    bool goes_on = true;
    for (int tick = 1; tick <= task_.ticks_per_step && goes_on; ++tick) {
        act(world, actions, outcomes);
        app.tick();
        goes_on = false;
        for (int agent = 0; agent < task_.agents; ++agent) {
            StepOutcome& outcome = outcomes[agent];
            if (outcome.terminated) continue;
            if (task_.reward) rewards_[agent] += task_.reward(world, agent);
            outcome.terminated = task_.is_over && task_.is_over(world, agent);
            if (outcome.terminated || tick == task_.ticks_per_step)
                outcome.reward = static_cast<float>(score_of(agent) - scores_[agent] + rewards_[agent]);
            goes_on = goes_on || !outcome.terminated;
        }
    }
}

void GameWorld::observe(void* observations) const {
    const std::size_t size = task_.observations.type().type.size;
    for (int agent = 0; agent < task_.agents; ++agent)
        task_.observe(game_.world(), agent, static_cast<std::byte*>(observations) + agent * size);
}

Result<EnvironmentWorld::State> GameWorld::snapshot() {
    Result<Simulation::Snapshot> taken = game_.snapshot();
    if (!taken) return taken.error();
    return State(std::make_shared<Simulation::Snapshot>(*std::move(taken)));
}

Status GameWorld::restore(const State& state) {
    Status restored = game_.restore(*static_cast<const Simulation::Snapshot*>(state.get()));
    if (restored) seed_ = game_.instance().recipe().seed;
    return restored;
}

Status GameWorld::export_state(World& archive) {
    Result<std::string> save = game_.save();
    if (!save) return save.error();
    archive.set_singleton(ExportedGameWorld{seed_.value_or(0), *std::move(save)});
    return {};
}

Status GameWorld::import_state(const World& archive) {
    const auto* const exported = archive.try_singleton<ExportedGameWorld>();
    if (!exported) return Error{"it holds no world of a game"};
    Status started = game_.start_from(recipe_for(exported->seed), exported->save);
    if (started) seed_ = exported->seed;
    return started;
}

std::vector<std::pair<std::string, double>> GameWorld::stats() const {
    std::vector<std::pair<std::string, double>> all;
    for (const Stat& stat : game_.instance().stats())
        all.emplace_back(stat.name, std::visit([](auto number) { return static_cast<double>(number); }, stat.value));
    return all;
}

}  // namespace shoal::detail
