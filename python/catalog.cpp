// What the package `shoal` offers: the samples, and the built-in environments.

#include <shoal/gym.hpp>
#include <shoal/hexworld.hpp>

#include "danmaku/task.hpp"
#include "games.hpp"
#include "sample_program.hpp"
#include "whales/task.hpp"

namespace {

shoal::Catalog::Entry block_task(std::string name, shoal::AgentTask (*task_for)(int chunks)) {
    using namespace shoal;
    const auto make = [task_for](const EnvironmentRequest& request) -> Result<EnvironmentType> {
        if (!request.settings.empty()) return Error{"a block task has options, and no settings"};
        int agents = 1;
        int max_steps = AgentTask().max_steps;
        int chunks = 2;
        bool has_eye = false;
        Settings options;
        options.add("agents", agents, 1, 1, "in each world");
        options.add("max_steps", max_steps, 1, INT32_MAX, "after which an episode is truncated");
        options.add("chunks", chunks, 1, AgentTask::max_chunks, "along each side of the world");
        options.add("eye", has_eye, "whether the agent also observes an image");
        if (const Status set = options.set(request.options); !set) return set.error();
        AgentTask task = task_for(chunks);
        task.max_steps = max_steps;
        return make_environment(std::move(task), has_eye ? AgentSensors::sight : AgentSensors::senses);
    };
    return {.name = std::move(name), .make = make};
}

}  // namespace

shoal::Catalog shoal_catalog() {
    shoal::Catalog catalog{.program = tool::sample_program(),
                           .environments = {block_task("FindWater-v0", shoal::AgentTask::find_water),
                                            block_task("DigWell-v0", shoal::AgentTask::dig_well)}};
    return catalog.add("Danmaku-v0", danmaku::game(), danmaku::task()).add("Whales-v0", whales::game(), whales::task());
}
