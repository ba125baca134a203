#include <shoal/gym/game_task.hpp>

#include <shoal/app/players.hpp>
#include <shoal/core/type_registry.hpp>

#include "gym/game_world.hpp"

namespace shoal::detail {
namespace {

constexpr int max_ticks_per_step = 1000;

/// Keeps an app from asking its sources of input, since a GameWorld has set the inputs before each tick.
class InputIsSupplied final : public AppObserver {
public:
    explicit InputIsSupplied(App& /*app*/) {}
    bool supply_input() override { return true; }
};

/// Checks that a task without an `act` has an action that the game takes as its input.
Status check_action_is_input(const App& app, const ErasedGameTask& task) {
    const TypeInfo& action = task.actions.type().type;
    if (std::ranges::any_of(app.inputs(), [&](const TypeInfo* input) { return *input == action; })) {
        if (task.agents == 1) return {};
        return Error{concat({"the game has one ", short_name(action), " for all its agents. Use add_player_input, or ",
                             "give the task an `act`"})};
    }
    const auto* const players = app.world().try_singleton<PlayerInputSource>();
    if (!players || *players->type != action)
        return Error{concat({short_name(action), " is no input of the game, so the task needs an `act`"})};
    if (task.agents > players->max_players)
        return Error{concat({"the game has ", players->max_players, " seats, and not ", task.agents})};
    return {};
}

}  // namespace

Result<EnvironmentType> make_game_environment(const Game& game, ErasedGameTask task) {
    if (!task.observe || !(task.score || task.reward)) return Error{"a task needs `observe`, and `score` or `reward`"};
    if (task.ticks_per_step < 1 || task.ticks_per_step > max_ticks_per_step)
        return Error{concat({"a step has from 1 to ", max_ticks_per_step, " ticks, not ", task.ticks_per_step})};

    const auto program = std::make_shared<cli::Program>(cli::program_of(game));
    program->build = [add_basics = program->build](App& app) {
        app.observe<InputIsSupplied>();
        add_basics(app);
    };

    // A trial run finds a wrong setting or action now, and parses the scene for all episodes.
    JobSystem jobs({.threads = 1});
    const Result<GameInstance> trial =
        GameInstance::create({.program = program, .settings = task.settings}, {.jobs = &jobs, .read_only = true});
    if (!trial) return trial.error();
    if (const Status fits = task.act ? Status() : check_action_is_input(trial->app(), task); !fits) return fits.error();

    const auto rules = std::make_shared<const GameRules>(std::move(task), trial->recipe());
    const double tick_seconds = trial->app().world().singleton<const Time>().dt;
    return EnvironmentType{.observations = rules->task.observations,
                           .actions = rules->task.actions,
                           .agents = rules->task.agents,
                           .max_steps = rules->task.max_steps,
                           .step_seconds = rules->task.ticks_per_step * tick_seconds,
                           .make_world = [rules](JobSystem& its_jobs, SimdTarget simd) {
                               return std::make_unique<GameWorld>(rules, its_jobs, simd);
                           }};
}

}  // namespace shoal::detail
