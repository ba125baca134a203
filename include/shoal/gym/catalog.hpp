#pragma once

#include <shoal/gym/game_task.hpp>
#include <shoal/runner/program.hpp>

namespace shoal {

/// What a user asks of an environment, as names and values in text.
struct EnvironmentRequest {
    /// The options of the environment, which are the keyword arguments in Python. Each has "agents" and "max_steps".
    std::vector<Assignment> options;
    /// The settings of its game, as for `--set`.
    std::vector<Assignment> settings;
};

/// The games and environments that one Python module offers.
struct Catalog {
    /// An environment by name.
    struct Entry {
        /// Such as "Comets-v0". Python puts the module's name and a slash before it.
        std::string name;
        /// Whether a user may ask for a single agent, which Gymnasium needs.
        bool allows_one_agent = true;
        std::function<Result<EnvironmentType>(const EnvironmentRequest& request)> make = {};
    };

    /// Adds a task in a game, with the options "agents", "max_steps" and "ticks_per_step". The first game of a catalog
    /// without a program becomes its `main_game`.
    template <class Observation, class Action>
    Catalog& add(std::string name, const Game& game, const GameTask<Observation, Action>& task) {
        if (!program.main_game && program.plugins.empty()) program = cli::program_of(game);
        const int fewest = task.min_agents > 0 ? task.min_agents : task.agents;
        const int most = task.max_agents > 0 ? task.max_agents : task.agents;
        const auto make = [=](const EnvironmentRequest& request) -> Result<EnvironmentType> {
            GameTask<Observation, Action> asked = task;
            Settings options;
            options.add("agents", asked.agents, fewest, most, "in each world");
            options.add("max_steps", asked.max_steps, 1, INT32_MAX, "after which an episode is truncated");
            options.add("ticks_per_step", asked.ticks_per_step, 1, 1000, "for which an action is held");
            if (const Status set = options.set(request.options); !set) return set.error();
            asked.settings.insert(asked.settings.end(), request.settings.begin(), request.settings.end());
            return make_environment(game, asked);
        };
        environments.push_back({std::move(name), fewest == 1, make});
        return *this;
    }

    /// The games that Python's `World` can run.
    cli::Program program = {};
    std::vector<Entry> environments = {};
};

}  // namespace shoal

/// Define this in the sources that you give to `shoal_add_python_module`. It is called once, as the module is imported.
shoal::Catalog shoal_catalog();
