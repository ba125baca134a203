#pragma once

#include <shoal/learn/environment_type.hpp>
#include <shoal/runner/game.hpp>

namespace shoal {

/// A reinforcement learning task in a Game: what its agents see and do, and what they earn. Only `observe` and one of
/// `score` and `reward` are required. The functions are called on any thread, and must depend on nothing but their
/// arguments. Agents count from 0.
template <SpaceValue Observation, SpaceValue Action>
struct GameTask {
    /// The agents in a world, and how few and how many a user may ask for instead. 0 stands for `agents`.
    int agents = 1;
    int min_agents = 0;
    int max_agents = 0;
    /// The ticks for which an action is held (frame skip), up to 1,000.
    int ticks_per_step = 1;
    /// The time limit: an episode is truncated after this many steps.
    int max_steps = 1000;
    /// Settings that win over those of the game's scene.
    std::vector<Assignment> settings = {};

    /// Takes a game that has just started to where an episode begins, such as past its title. It may tick.
    std::function<void(App& app, int agents)> begin = {};
    /// Makes an action the game's input, before each tick. Leave it empty if Action is the type that the game gave to
    /// `add_input` or `add_player_input`. An agent whose episode is over has the default action.
    std::function<void(World& world, int agent, const Action& action)> act = {};
    std::function<Observation(const World& world, int agent)> observe = {};

    /// A step's reward is what `score` has gained in it, plus what `reward` says after each of its ticks.
    std::function<double(const World& world, int agent)> score = {};
    std::function<double(const World& world, int agent)> reward = {};
    /// Whether an agent's episode has ended. It is asked after each tick.
    std::function<bool(const World& world, int agent)> is_over = {};

    std::vector<FieldRange> observation_ranges = {};
    std::vector<FieldRange> action_ranges = {};
    ObservationLayout layout = ObservationLayout::flat;
};

namespace detail {

/// A GameTask without its C++ types.
struct ErasedGameTask {
    ObservationSpace observations;
    ActionSpace actions;
    int agents;
    int ticks_per_step;
    int max_steps;
    std::vector<Assignment> settings;
    std::function<void(App& app, int agents)> begin;
    std::function<void(World& world, int agent, const void* action)> act;
    std::function<void(const World& world, int agent, void* observation)> observe;
    std::function<double(const World& world, int agent)> score;
    std::function<double(const World& world, int agent)> reward;
    std::function<bool(const World& world, int agent)> is_over;
};

Result<EnvironmentType> make_game_environment(const Game& game, ErasedGameTask task);

}  // namespace detail

/// Makes an environment of a game, for a VectorEnvironment. Each episode is a new run of the game, whose Seed is the
/// episode's. The game's own sources of input are never asked, and it writes no files.
template <class Observation, class Action>
Result<EnvironmentType> make_environment(const Game& game, const GameTask<Observation, Action>& task) {
    const Result<ObservationSpace> observations =
        ObservationSpace::of<Observation>(task.observation_ranges, task.layout);
    if (!observations) return observations.error();
    const Result<ActionSpace> actions = ActionSpace::of<Action>(task.action_ranges);
    if (!actions) return actions.error();
    detail::ErasedGameTask erased{
        *observations, *actions, task.agents, task.ticks_per_step, task.max_steps, task.settings,
        task.begin,    {},       {},          task.score,          task.reward,    task.is_over};
    if (task.act) {
        erased.act = [act = task.act](World& world, int agent, const void* action) {
            act(world, agent, *static_cast<const Action*>(action));
        };
    }
    if (task.observe) {
        erased.observe = [observe = task.observe](const World& world, int agent, void* observation) {
            *static_cast<Observation*>(observation) = observe(world, agent);
        };
    }
    return detail::make_game_environment(game, std::move(erased));
}

}  // namespace shoal
