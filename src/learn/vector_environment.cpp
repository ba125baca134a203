#include <shoal/learn/vector_environment.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <thread>

namespace shoal {
namespace detail {

/// How far a world's episode has come. In an exported world it is a singleton.
struct EpisodeProgress {
    bool has_ended(int max_steps) const {
        return steps >= max_steps || std::ranges::all_of(outcomes, &StepOutcome::terminated);
    }

    int steps = 0;
    /// What the last step has brought each agent.
    std::vector<StepOutcome> outcomes;
};
SHOAL_REFLECT(EpisodeProgress, steps, outcomes);

}  // namespace detail

using detail::concat;
using detail::EpisodeProgress;

/// One world and its episode. Slots are aligned to cache lines, so that threads have no false sharing.
struct alignas(64) VectorEnvironment::Slot {
    /// The world's own job system, with no threads. Null if the world shares the environment's.
    std::unique_ptr<JobSystem> own_jobs;
    std::unique_ptr<EnvironmentWorld> world;
    EpisodeProgress progress;
    bool is_ready = false;
};

struct VectorEnvironment::Snapshot::Contents {
    std::shared_ptr<const EnvironmentType> type;
    EpisodeProgress progress;
    EnvironmentWorld::State state;
};

Result<VectorEnvironment> VectorEnvironment::create(JobSystem& jobs, std::shared_ptr<const EnvironmentType> type,
                                                    VectorOptions options) {
    if (options.worlds < 1 || options.worlds > max_worlds)
        return Error{concat({"an environment has from 1 to ", max_worlds, " worlds, not ", options.worlds})};
    if (!type || !type->make_world) return Error{"an environment needs a type that can make worlds"};
    if (type->agents < 1 || type->agents > EnvironmentType::max_agents)
        return Error{concat({"a world has from 1 to ", EnvironmentType::max_agents, " agents, not ", type->agents})};
    if (type->max_steps < 1) return Error{concat({"max_steps must be 1 or more, not ", type->max_steps})};
    return VectorEnvironment(jobs, std::move(type), std::move(options));
}

VectorEnvironment::VectorEnvironment(JobSystem& jobs, std::shared_ptr<const EnvironmentType> type,
                                     VectorOptions options)
    : jobs_(&jobs),
      type_(std::move(type)),
      options_(std::move(options)),
      slots_(options_.worlds),
      all_(options_.worlds),
      rewards_(options_.worlds * type_->agents),
      terminated_(rewards_.size()),
      truncated_(rewards_.size()) {
    std::iota(all_.begin(), all_.end(), 0);
    const TypeRegistration& observation = type_->observations.type();
    observations_.reset(observation.type, rewards_.size());
    while (observations_.size() < rewards_.size()) observations_.emplace(observation.construct);
}

VectorEnvironment::VectorEnvironment(VectorEnvironment&& other) noexcept = default;
VectorEnvironment& VectorEnvironment::operator=(VectorEnvironment&& other) noexcept = default;
VectorEnvironment::~VectorEnvironment() = default;

std::size_t VectorEnvironment::size() const { return slots_.size(); }

const VectorEnvironment::Slot& VectorEnvironment::at(std::size_t world) const {
    SHOAL_REQUIRE(world < size(), "there is no world ", world, " among ", size());
    return slots_[world];
}

bool VectorEnvironment::is_ready(std::size_t world) const { return at(world).is_ready; }

Status VectorEnvironment::require_ready(std::size_t world) const {
    if (is_ready(world)) return {};
    return Error{concat({"world ", world, " needs a reset first"})};
}

void VectorEnvironment::require_distinct(std::span<const std::size_t> worlds) const {
    std::vector<std::size_t> sorted(worlds.begin(), worlds.end());
    std::ranges::sort(sorted);
    const auto twice = std::ranges::adjacent_find(sorted);
    SHOAL_REQUIRE(twice == sorted.end(), "world ", *twice, " is named twice");
    if (!sorted.empty()) at(sorted.back());
}

EnvironmentWorld& VectorEnvironment::world(std::size_t index) const {
    require_ready(index).require();
    return *slots_[index].world;
}

Status VectorEnvironment::begin(Slot& slot, std::optional<std::uint64_t> seed) const {
    slot.progress.steps = 0;
    slot.progress.outcomes.assign(type_->agents, {});
    return slot.world->reset(seed);
}

Status VectorEnvironment::advance(Slot& slot, const void* actions) const {
    if (slot.progress.has_ended(type_->max_steps)) return begin(slot, std::nullopt);
    for (StepOutcome& outcome : slot.progress.outcomes) outcome.reward = 0;
    slot.world->step(actions, slot.progress.outcomes);
    ++slot.progress.steps;
    return {};
}

/// Writes a world's observations, rewards and flags into the result arrays.
void VectorEnvironment::report(std::size_t world) {
    const Slot& slot = slots_[world];
    std::size_t agent = world * type_->agents;
    slot.world->observe(observations_.at(agent));
    for (const StepOutcome& outcome : slot.progress.outcomes) {
        rewards_[agent] = outcome.reward;
        terminated_[agent] = outcome.terminated;
        truncated_[agent++] = !outcome.terminated && slot.progress.steps >= type_->max_steps;
    }
}

Status VectorEnvironment::change(std::span<const std::size_t> worlds,
                                 FunctionRef<Status(Slot& slot, std::size_t index)> work) {
    // The worlds stay unready if the call fails or throws, since some of them would then be a step ahead of the rest.
    // Such a world may have stopped halfway through a tick, so the next call makes a new one.
    for (const std::size_t world : worlds) {
        if (!std::exchange(slots_[world].is_ready, false)) slots_[world].world.reset();
    }

    // With a world for each thread, a world's own parallel work would only get in the way.
    const bool shares_jobs = std::cmp_less(size(), jobs_->thread_count());
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<bool> has_failed = false;
    std::once_flag first_failure;
    Status outcome;
    const auto fail = [&](const Error& error) {
        std::call_once(first_failure, [&] { outcome = error; });
        has_failed = true;
    };
    jobs_->parallel_for(worlds.size(), 1 + worlds.size() / 128, [&](std::size_t first, std::size_t end) {
        if (options_.interrupted && std::this_thread::get_id() == caller && options_.interrupted())
            fail({"the call was interrupted"});
        for (std::size_t index = first; index < end && !has_failed.load(std::memory_order_relaxed); ++index) {
            Slot& slot = slots_[worlds[index]];
            if (!slot.world) {
                if (!shares_jobs) slot.own_jobs = std::make_unique<JobSystem>(JobOptions{.threads = 1});
                slot.world = type_->make_world(shares_jobs ? *jobs_ : *slot.own_jobs, options_.simd);
            }
            const Status done = work(slot, index);
            done ? report(worlds[index]) : fail(done.error());
        }
    });

    for (const std::size_t world : worlds) slots_[world].is_ready = static_cast<bool>(outcome);
    return outcome;
}

Status VectorEnvironment::reset(std::uint64_t seed) {
    return change(all_, [&](Slot& slot, std::size_t world) { return begin(slot, seed + world); });
}

Status VectorEnvironment::reset(std::span<const Reset> worlds) {
    std::vector<std::size_t> indices;
    for (const Reset& each : worlds) indices.push_back(each.world);
    require_distinct(indices);
    return change(indices, [&](Slot& slot, std::size_t index) { return begin(slot, worlds[index].seed); });
}

Status VectorEnvironment::step(const TypeInfo& type, const void* actions, std::size_t count) {
    const TypeInfo& wanted = type_->actions.type().type;
    SHOAL_REQUIRE(type == wanted, "the actions must be of the type ", wanted.name, ", not ", type.name);
    SHOAL_REQUIRE(count == rewards_.size(), "a step of ", size(), " worlds takes ", rewards_.size(), " actions, not ",
                  count);
    if (const auto unready = std::ranges::find(slots_, false, &Slot::is_ready); unready != slots_.end())
        return require_ready(unready - slots_.begin());
    const std::size_t stride = type.size * type_->agents;
    return change(all_, [&](Slot& slot, std::size_t world) {
        return advance(slot, static_cast<const std::byte*>(actions) + world * stride);
    });
}

Result<VectorEnvironment::Snapshot> VectorEnvironment::snapshot(std::size_t world) const {
    if (const Status ready = require_ready(world); !ready) return ready.error();
    Result<EnvironmentWorld::State> state = slots_[world].world->snapshot();
    if (!state) return state.error();
    Snapshot snapshot;
    snapshot.contents_ = std::make_shared<Snapshot::Contents>(type_, slots_[world].progress, *std::move(state));
    return snapshot;
}

Status VectorEnvironment::restore(std::span<const std::size_t> worlds, std::span<const Snapshot> snapshots) {
    SHOAL_REQUIRE(worlds.size() == snapshots.size(), worlds.size(), " worlds take as many snapshots, not ",
                  snapshots.size());
    for (const Snapshot& snapshot : snapshots)
        SHOAL_REQUIRE(snapshot.contents_ && snapshot.contents_->type == type_,
                      "the snapshot is not of this environment");
    require_distinct(worlds);
    return change(worlds, [&](Slot& slot, std::size_t index) {
        slot.progress = snapshots[index].contents_->progress;
        return slot.world->restore(snapshots[index].contents_->state);
    });
}

Status VectorEnvironment::export_world(std::size_t world, World& archive) {
    if (Status ready = require_ready(world); !ready) return ready;
    archive.set_singleton(slots_[world].progress);
    return slots_[world].world->export_state(archive);
}

Status VectorEnvironment::import_world(std::size_t world, const World& archive) {
    at(world);
    const auto* const progress = archive.try_singleton<EpisodeProgress>();
    if (!progress || progress->steps < 0) return Error{"it holds no episode of an environment"};
    if (std::cmp_not_equal(progress->outcomes.size(), type_->agents))
        return Error{concat({"its episode has ", progress->outcomes.size(), " agents, not ", type_->agents})};
    return change({&world, 1}, [&](Slot& slot, std::size_t /*index*/) {
        slot.progress = *progress;
        return slot.world->import_state(archive);
    });
}

}  // namespace shoal
