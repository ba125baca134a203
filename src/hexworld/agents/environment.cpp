#include <shoal/hexworld/environment.hpp>

#include <shoal/core/float_mode.hpp>

#include <cstring>

#include "hexworld/fairies/troop.hpp"
#include "hexworld/state.hpp"

namespace shoal {
namespace detail::hex {
namespace {

static_assert(sizeof(AgentSenses) == AgentSenses::size * sizeof(float) &&
              sizeof(AgentAction) == AgentAction::size * sizeof(float));

Status check_task(const AgentTask& task, std::size_t worlds) {
    if (worlds < 1 || worlds > AgentEnvironment::max_worlds)
        return Error{concat({"an environment has from 1 to ", AgentEnvironment::max_worlds, " worlds, not ", worlds})};
    if (task.grid.chunks != glm::clamp(task.grid.chunks, 1, AgentTask::max_chunks))
        return Error{concat({"a task's world has from 1 to ", AgentTask::max_chunks, " chunks each way"})};
    if (!task.start || !task.judge) return Error{"a task needs a start and a judge"};
    if (!(task.seconds > 0 && task.seconds <= 1))
        return Error{concat({"a task's step takes over 0 and up to 1 seconds, not ", task.seconds})};
    if (task.max_steps < 1) return Error{"a task's max_steps must be 1 or more"};
    if (const Status valid = FairySpeed{task.fairy_steps}.shoal_validate(); !valid)
        return Error{"a task's fairy_" + valid.error().message};
    for (const Fairy& fairy : task.fairies) {
        if (Status valid = check_fairy(fairy, {task.fairies.data(), &fairy}); !valid) return valid;
    }
    return task.nature.shoal_validate();
}

}  // namespace

/// An episode, and what the environment alone knows of it.
struct Episode : AgentEpisode {
    /// Where the seeds of this episode and the later ones come from.
    Random seeds = Random();
    float reward = 0;
    bool is_terminated = false;
    bool is_truncated = false;
};

}  // namespace detail::hex

using detail::hex::Episode;

struct AgentEnvironment::Snapshot::Contents {
    std::shared_ptr<const AgentTask> task;
    Episode episode;
    std::uint64_t seed;
    std::uint64_t age;
    std::vector<detail::hex::Sections> chunks;
};

struct AgentEnvironment::Inside {
    /// A cache line each, since two threads write those that lie side by side.
    struct alignas(64) Slot {
        HexWorld blocks;
        Fairies fairies = {};
        Episode episode = {};
    };

    Result<HexWorld> open(std::uint64_t seed) const {
        return HexWorld::open(jobs,
                              {.seed = seed, .grid = task->grid, .kinds = task->kinds, .generator = task->generator});
    }

    void begin(Slot& slot, Random seeds) const {
        slot.blocks = *open(seeds.bits());
        slot.episode = Episode();
        slot.episode.random = Random(seeds.bits());
        slot.episode.seeds = seeds;
        slot.episode.seconds = task->seconds;
        task->start(slot.blocks, slot.episode);
    }

    void advance(Slot& slot, const AgentAction& action) const {
        Episode& episode = slot.episode;
        if (episode.is_terminated || episode.is_truncated) return begin(slot, episode.seeds);
        episode.position = step_agent(slot.blocks, episode.agent, episode.position, action, task->seconds);
        constexpr Viewpoint all_of_it{.observer = {AgentTask::max_chunks, false, AgentTask::max_chunks}};
        for (int step = 0; step < task->fairy_steps; ++step)
            slot.fairies.step(slot.blocks, {&all_of_it, 1}, task->nature, simd);
        episode.action = action;
        ++episode.steps;
        const AgentTask::Verdict verdict = task->judge(slot.blocks, episode);
        episode.reward = verdict.reward;
        episode.is_terminated = verdict.terminated || !episode.agent.alive();
        episode.is_truncated = episode.steps >= task->max_steps && !episode.is_terminated;
    }

    void report(std::size_t world) {
        const Episode& episode = slots[world].episode;
        const AgentSenses senses = senses_of(slots[world].blocks, episode.agent, episode.position);
        std::memcpy(&observations[world * AgentSenses::size], &senses, sizeof senses);
        rewards[world] = episode.reward;
        terminated[world] = episode.is_terminated;
        truncated[world] = episode.is_truncated;
    }

    Results for_each(FunctionRef<void(std::size_t world)> work) {
        jobs.parallel_for(slots.size(), 1 + slots.size() / 256, [&](std::size_t first, std::size_t end) {
            for (std::size_t world = first; world < end; ++world) {
                work(world);
                report(world);
            }
        });
        return results();
    }

    Results results() const { return {observations, rewards, terminated, truncated}; }

    Slot& at(std::size_t world) {
        SHOAL_REQUIRE(world < slots.size(), "there is no world ", world, " among ", slots.size());
        return slots[world];
    }

    JobSystem& jobs;
    std::shared_ptr<const AgentTask> task;
    SimdTarget simd;
    std::vector<float> observations;
    std::vector<float> rewards;
    std::vector<std::uint8_t> terminated;
    std::vector<std::uint8_t> truncated;
    std::vector<Slot> slots = {};
};

Result<AgentEnvironment> AgentEnvironment::create(JobSystem& jobs, AgentTask task, std::size_t worlds,
                                                  SimdTarget simd) {
    if (const Status valid = detail::hex::check_task(task, worlds); !valid) return valid.error();
    auto inside = std::make_unique<Inside>(
        Inside{jobs, std::make_shared<AgentTask>(std::move(task)), simd, std::vector<float>(worlds * AgentSenses::size),
               std::vector<float>(worlds), std::vector<std::uint8_t>(worlds), std::vector<std::uint8_t>(worlds)});
    for (std::size_t world = 0; world < worlds; ++world) {
        Result<HexWorld> blocks = inside->open(0);
        if (!blocks) return blocks.error();
        inside->slots.push_back({*std::move(blocks)});
        for (const Fairy& fairy : inside->task->fairies) inside->slots.back().fairies.add(fairy);
    }
    AgentEnvironment environment(std::move(inside));
    environment.reset(0);
    return environment;
}

AgentEnvironment::AgentEnvironment(std::unique_ptr<Inside> inside) : inside_(std::move(inside)) {}
AgentEnvironment::AgentEnvironment(AgentEnvironment&& other) noexcept = default;
AgentEnvironment& AgentEnvironment::operator=(AgentEnvironment&& other) noexcept = default;
AgentEnvironment::~AgentEnvironment() = default;

std::size_t AgentEnvironment::size() const { return inside_->slots.size(); }

AgentEnvironment::Results AgentEnvironment::reset(std::uint64_t seed) {
    return inside_->for_each([&](std::size_t world) { inside_->begin(inside_->slots[world], Random(seed + world)); });
}

AgentEnvironment::Results AgentEnvironment::step(std::span<const AgentAction> actions) {
    SHOAL_REQUIRE(actions.size() == size(), "a step of ", size(), " worlds takes as many actions, not ",
                  actions.size());
    return inside_->for_each([&](std::size_t world) { inside_->advance(inside_->slots[world], actions[world]); });
}

AgentEnvironment::Results AgentEnvironment::step(std::span<const float> actions) {
    SHOAL_REQUIRE(actions.size() == size() * AgentAction::size, "a step of ", size(), " worlds takes ",
                  size() * AgentAction::size, " numbers, not ", actions.size());
    return inside_->for_each([&](std::size_t world) {
        AgentAction action;
        std::memcpy(static_cast<void*>(&action), &actions[world * AgentAction::size], sizeof action);
        inside_->advance(inside_->slots[world], action);
    });
}

AgentEnvironment::Snapshot AgentEnvironment::snapshot(std::size_t world) const {
    const Inside::Slot& slot = inside_->at(world);
    Snapshot::Contents contents{inside_->task, slot.episode, slot.blocks.seed(), slot.blocks.age(), {}};
    const detail::hex::State& state = detail::hex::State::of(slot.blocks);
    for (int chunk = 0; chunk < state.archive->chunk_count(); ++chunk)
        contents.chunks.push_back(state.table.fetch(chunk).sections);
    Snapshot snapshot;
    snapshot.contents_ = std::make_shared<Snapshot::Contents>(std::move(contents));
    return snapshot;
}

AgentEnvironment::Results AgentEnvironment::restore(std::size_t world, const Snapshot& snapshot) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(snapshot.contents_ && snapshot.contents_->task == inside_->task,
                  "the snapshot is not of this environment");
    const Snapshot::Contents& contents = *snapshot.contents_;
    Inside::Slot& slot = inside_->at(world);
    if (slot.blocks.seed() != contents.seed) slot.blocks = *inside_->open(contents.seed);
    detail::hex::State& state = detail::hex::State::of(slot.blocks);
    for (int chunk = 0; const detail::hex::Sections& sections : contents.chunks) state.set(chunk++, sections);
    state.table.set_age(contents.age);
    slot.episode = contents.episode;
    inside_->report(world);
    return inside_->results();
}

AgentSenses AgentEnvironment::senses(std::size_t world) const {
    inside_->at(world);
    AgentSenses senses;
    std::memcpy(static_cast<void*>(&senses), &inside_->observations[world * AgentSenses::size], sizeof senses);
    return senses;
}

const AgentEpisode& AgentEnvironment::episode(std::size_t world) const { return inside_->at(world).episode; }
const HexWorld& AgentEnvironment::blocks(std::size_t world) const { return inside_->at(world).blocks; }

}  // namespace shoal
