#include <shoal/hexworld/environment.hpp>

#include <shoal/core/float_mode.hpp>

#include <cstring>

#include "hexworld/fairies/scheduler.hpp"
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

/// An AgentEpisode, with the parts that are hidden from the task.
struct EpisodeState : AgentEpisode {
    /// Where the seeds of this episode and the later ones come from.
    Random seeds = Random();
    float reward = 0;
    bool is_terminated = false;
    bool is_truncated = false;
};

}  // namespace detail::hex

using detail::hex::EpisodeState;

struct AgentEnvironment::Snapshot::Contents {
    std::shared_ptr<const AgentTask> task;
    EpisodeState episode;
    std::uint64_t seed;
    std::uint64_t age;
    std::vector<detail::hex::Sections> chunks;
};

struct AgentEnvironment::Impl {
    /// One world of the environment. Slots are aligned to cache lines, so that threads have no false sharing.
    struct alignas(64) Slot {
        HexWorld blocks;
        Fairies fairies = {};
        EpisodeState episode = {};
    };

    Result<HexWorld> open(std::uint64_t seed) const {
        return HexWorld::open(jobs,
                              {.seed = seed, .grid = task->grid, .kinds = task->kinds, .generator = task->generator});
    }

    /// Starts an episode on new land.
    void begin(Slot& slot, Random seeds) const {
        slot.blocks = *open(seeds.bits());
        slot.episode = EpisodeState();
        slot.episode.random = Random(seeds.bits());
        slot.episode.seeds = seeds;
        slot.episode.seconds = task->seconds;
        task->start(slot.blocks, slot.episode);
    }

    /// Takes one step in a world, or resets it if its episode has ended (autoreset).
    void advance(Slot& slot, const AgentAction& action) const {
        EpisodeState& episode = slot.episode;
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

    /// Writes a world's observation, reward and flags into the result arrays.
    void report(std::size_t world) {
        const EpisodeState& episode = slots[world].episode;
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
    auto impl = std::make_unique<Impl>(Impl{jobs, std::make_shared<AgentTask>(std::move(task)), simd,
                                            std::vector<float>(worlds * AgentSenses::size), std::vector<float>(worlds),
                                            std::vector<std::uint8_t>(worlds), std::vector<std::uint8_t>(worlds)});
    for (std::size_t world = 0; world < worlds; ++world) {
        Result<HexWorld> blocks = impl->open(0);
        if (!blocks) return blocks.error();
        impl->slots.push_back({*std::move(blocks)});
        for (const Fairy& fairy : impl->task->fairies) impl->slots.back().fairies.add(fairy);
    }
    AgentEnvironment environment(std::move(impl));
    environment.reset(0);
    return environment;
}

AgentEnvironment::AgentEnvironment(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
AgentEnvironment::AgentEnvironment(AgentEnvironment&& other) noexcept = default;
AgentEnvironment& AgentEnvironment::operator=(AgentEnvironment&& other) noexcept = default;
AgentEnvironment::~AgentEnvironment() = default;

std::size_t AgentEnvironment::size() const { return impl_->slots.size(); }

AgentEnvironment::Results AgentEnvironment::reset(std::uint64_t seed) {
    return impl_->for_each([&](std::size_t world) { impl_->begin(impl_->slots[world], Random(seed + world)); });
}

AgentEnvironment::Results AgentEnvironment::step(std::span<const AgentAction> actions) {
    SHOAL_REQUIRE(actions.size() == size(), "a step of ", size(), " worlds takes as many actions, not ",
                  actions.size());
    return impl_->for_each([&](std::size_t world) { impl_->advance(impl_->slots[world], actions[world]); });
}

AgentEnvironment::Results AgentEnvironment::step(std::span<const float> actions) {
    SHOAL_REQUIRE(actions.size() == size() * AgentAction::size, "a step of ", size(), " worlds takes ",
                  size() * AgentAction::size, " numbers, not ", actions.size());
    return impl_->for_each([&](std::size_t world) {
        AgentAction action;
        std::memcpy(static_cast<void*>(&action), &actions[world * AgentAction::size], sizeof action);
        impl_->advance(impl_->slots[world], action);
    });
}

AgentEnvironment::Snapshot AgentEnvironment::snapshot(std::size_t world) const {
    const Impl::Slot& slot = impl_->at(world);
    Snapshot::Contents contents{impl_->task, slot.episode, slot.blocks.seed(), slot.blocks.age(), {}};
    const detail::hex::State& state = detail::hex::State::of(slot.blocks);
    for (int chunk = 0; chunk < state.store->chunk_count(); ++chunk)
        contents.chunks.push_back(state.cache.fetch(chunk).sections);
    Snapshot snapshot;
    snapshot.contents_ = std::make_shared<Snapshot::Contents>(std::move(contents));
    return snapshot;
}

AgentEnvironment::Results AgentEnvironment::restore(std::size_t world, const Snapshot& snapshot) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(snapshot.contents_ && snapshot.contents_->task == impl_->task,
                  "the snapshot is not of this environment");
    const Snapshot::Contents& contents = *snapshot.contents_;
    Impl::Slot& slot = impl_->at(world);
    if (slot.blocks.seed() != contents.seed) slot.blocks = *impl_->open(contents.seed);
    detail::hex::State& state = detail::hex::State::of(slot.blocks);
    for (int chunk = 0; const detail::hex::Sections& sections : contents.chunks) state.set(chunk++, sections);
    state.cache.set_age(contents.age);
    slot.episode = contents.episode;
    impl_->report(world);
    return impl_->results();
}

AgentSenses AgentEnvironment::senses(std::size_t world) const {
    impl_->at(world);
    AgentSenses senses;
    std::memcpy(static_cast<void*>(&senses), &impl_->observations[world * AgentSenses::size], sizeof senses);
    return senses;
}

const AgentEpisode& AgentEnvironment::episode(std::size_t world) const { return impl_->at(world).episode; }
const HexWorld& AgentEnvironment::blocks(std::size_t world) const { return impl_->at(world).blocks; }

}  // namespace shoal
