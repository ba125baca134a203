#include "hexworld/agents/agent_world.hpp"

#include "hexworld/state.hpp"

namespace shoal::detail::hex {

/// Singleton of an archive: the whole state of an AgentWorld.
struct ExportedAgentWorld {
    AgentEpisode episode;
    Random seeds = Random();
    BlockChanges blocks;

    Status shoal_validate() const {
        const auto is_near = [](vec3 value) { return glm::all(glm::lessThan(glm::abs(value), vec3(1e6F))); };
        if (!is_near(episode.position) || !is_near(episode.agent.walker.velocity))
            return Error{"the agent's position and velocity must be under 1000000"};
        if (episode.steps < 0 || episode.steps == INT32_MAX) return Error{"its count of steps is out of range"};
        return episode.agent.shoal_validate();
    }
};
SHOAL_REFLECT(ExportedAgentWorld, episode, seeds, blocks);

namespace {

/// A snapshot of an AgentWorld, which shares the sections that have not changed since.
struct AgentWorldState {
    AgentEpisode episode;
    Random seeds;
    std::uint64_t land_seed;
    std::uint64_t age;
    std::vector<Sections> chunks;
};

}  // namespace

AgentWorld::AgentWorld(std::shared_ptr<const AgentTask> task, AgentSensors sensors, JobSystem& jobs, SimdTarget simd)
    : task_(std::move(task)), sensors_(sensors), jobs_(jobs), simd_(simd) {
    for (const Fairy& fairy : task_->fairies) fairies_.add(fairy);
}

Status AgentWorld::open_land(std::uint64_t seed) {
    Result<HexWorld> land = HexWorld::open(
        jobs_, {.seed = seed, .grid = task_->grid, .kinds = task_->kinds, .generator = task_->generator});
    if (!land) return land.error();
    blocks_ = std::make_unique<HexWorld>(*std::move(land));
    return {};
}

Status AgentWorld::reset(std::optional<std::uint64_t> seed) {
    if (seed) seeds_ = Random(*seed);
    if (Status opened = open_land(seeds_.bits()); !opened) return opened;
    episode_ = {.seconds = task_->seconds, .random = Random(seeds_.bits())};
    task_->start(*blocks_, episode_);
    return {};
}

void AgentWorld::step(const void* actions, std::span<StepOutcome> outcomes) {
    episode_.action = *static_cast<const AgentAction*>(actions);
    episode_.position = step_agent(*blocks_, episode_.agent, episode_.position, episode_.action, task_->seconds);
    constexpr Viewpoint all_of_it{.observer = {AgentTask::max_chunks, false, AgentTask::max_chunks}};
    for (int step = 0; step < task_->fairy_steps; ++step)
        fairies_.step(*blocks_, {&all_of_it, 1}, task_->nature, simd_);
    ++episode_.steps;
    outcomes[0] = task_->judge(*blocks_, episode_);
    outcomes[0].terminated = outcomes[0].terminated || !episode_.agent.alive();
}

void AgentWorld::observe(void* observations) const {
    const AgentSenses senses = senses_of(*blocks_, episode_.agent, episode_.position);
    if (sensors_ == AgentSensors::senses) {
        *static_cast<AgentSenses*>(observations) = senses;
    } else {
        const AgentEye eye = eye_of(*blocks_, episode_.agent, episode_.position);
        *static_cast<AgentSight*>(observations) = {senses, eye.depth, eye.kind};
    }
}

Result<EnvironmentWorld::State> AgentWorld::snapshot() {
    AgentWorldState taken{episode_, seeds_, blocks_->seed(), blocks_->age(), {}};
    const hex::State& land = hex::State::of(*blocks_);
    for (int chunk = 0; chunk < land.store->chunk_count(); ++chunk)
        taken.chunks.push_back(land.cache.fetch(chunk).sections);
    return State(std::make_shared<AgentWorldState>(std::move(taken)));
}

Status AgentWorld::restore(const State& state) {
    const auto& taken = *static_cast<const AgentWorldState*>(state.get());
    if (!blocks_ || blocks_->seed() != taken.land_seed) {
        if (Status opened = open_land(taken.land_seed); !opened) return opened;
    }
    hex::State& land = hex::State::of(*blocks_);
    for (int chunk = 0; const Sections& sections : taken.chunks) land.set(chunk++, sections);
    land.cache.set_age(taken.age);
    episode_ = taken.episode;
    seeds_ = taken.seeds;
    return {};
}

Status AgentWorld::export_state(World& archive) {
    archive.set_singleton(ExportedAgentWorld{episode_, seeds_, blocks_->changes()});
    return {};
}

Status AgentWorld::import_state(const World& archive) {
    const auto* const exported = archive.try_singleton<ExportedAgentWorld>();
    if (!exported) return Error{"it holds no world of blocks"};
    if (Status opened = open_land(exported->blocks.seed); !opened) return opened;
    episode_ = exported->episode;
    seeds_ = exported->seeds;
    return blocks_->set_changes(exported->blocks);
}

std::uint64_t AgentWorld::state_hash() const {
    Hasher hasher;
    hash_value(hasher, schema_of<AgentEpisode>(), &episode_);
    return hasher.add(seeds_.state).add(blocks_->seed()).add(blocks_->age()).add(blocks_->fingerprint()).value();
}

std::vector<std::pair<std::string, double>> AgentWorld::stats() const {
    const vec3 place = episode_.position;
    return {{"steps", episode_.steps},
            {"water", episode_.agent.water},
            {"x", place.x},
            {"y", place.y},
            {"z", place.z},
            {"heading", episode_.agent.heading}};
}

Status AgentWorld::render(int width, int height, std::span<std::uint8_t> pixels) {
    EyeView view = AgentEye::view(episode_.agent, episode_.position);
    view.reach = EyeView().reach;
    draw_blocks(*blocks_, view, width, height, pixels);
    return {};
}

}  // namespace shoal::detail::hex
