#pragma once

#include <shoal/core/value_array.hpp>
#include <shoal/learn/environment_type.hpp>

namespace shoal {

/// The options of `VectorEnvironment::create`.
struct VectorOptions {
    std::size_t worlds = 1;
    SimdTarget simd = {};
    /// Asked now and then during a call that works on the worlds, on the thread that made the call. If it returns true,
    /// the call fails, and the worlds that it was to work on need a reset or a restore.
    std::function<bool()> interrupted = {};
};

/// A vectorised environment for reinforcement learning: many independent worlds of one type, stepped in parallel.
/// Arrays hold one world after another, and within a world one agent after another. A world follows from its seed and
/// its actions alone, on any thread count and SIMD target. Use an environment from one thread at a time.
class VectorEnvironment {
public:
    static constexpr std::size_t max_worlds = 65'536;

    /// One world at one step. Copies are cheap, and any thread may hold one.
    class Snapshot {
        friend class VectorEnvironment;
        struct Contents;

        std::shared_ptr<const Contents> contents_;
    };

    /// A world to reset, and its seed. Without one, it takes a seed that follows from its last, or 0 the first time.
    struct Reset {
        std::size_t world = 0;
        std::optional<std::uint64_t> seed = {};
    };

    /// Makes an environment, which `jobs` must outlive. Each of its worlds needs a reset or a restore.
    static Result<VectorEnvironment> create(JobSystem& jobs, std::shared_ptr<const EnvironmentType> type,
                                            VectorOptions options = {});

    VectorEnvironment(VectorEnvironment&& other) noexcept;
    VectorEnvironment& operator=(VectorEnvironment&& other) noexcept;
    ~VectorEnvironment();

    const std::shared_ptr<const EnvironmentType>& type() const { return type_; }
    std::size_t size() const;

    /// Begins an episode everywhere. All that world `i` does from now on follows from `seed + i` and its actions.
    Status reset(std::uint64_t seed);
    /// Begins an episode in some worlds, each of which may be named once.
    Status reset(std::span<const Reset> worlds);

    /// Steps every world, with one action for each agent. A world whose episode ended in the last step ignores its
    /// actions, and begins another (autoreset).
    template <SpaceValue Action>
    Status step(std::span<const Action> actions) {
        return step(type_info<Action>, actions.data(), actions.size());
    }
    /// Like the other `step`, for `count` actions of a type that is known only at run time.
    Status step(const TypeInfo& type, const void* actions, std::size_t count);

    // The results have an element for each agent of each world. They last as long as the environment, and each call
    // that changes a world updates them.

    template <SpaceValue Observation>
    std::span<const Observation> observations() const {
        SHOAL_REQUIRE(type_info<Observation> == observations_.type(), "the observations are of the type ",
                      observations_.type().name, ", not ", type_info<Observation>.name);
        return {reinterpret_cast<const Observation*>(observations_.at(0)), observations_.size()};
    }
    const ValueArray& observations() const { return observations_; }
    std::span<const float> rewards() const { return rewards_; }
    /// 1 if the agent's episode has ended by the rules. It stays 1 until the episodes of the whole world have ended.
    std::span<const std::uint8_t> terminated() const { return terminated_; }
    /// 1 if the agent has reached `max_steps` instead.
    std::span<const std::uint8_t> truncated() const { return truncated_; }

    /// Whether a world is in an episode, or at the end of one. It is not before its first reset, and after a call that
    /// failed on it.
    bool is_ready(std::size_t world) const;

    Result<Snapshot> snapshot(std::size_t world) const;
    /// Puts each of some worlds, which may be named once, into the state of the snapshot at the same index. Any world
    /// of the same EnvironmentType can take a snapshot, any number of times.
    Status restore(std::span<const std::size_t> worlds, std::span<const Snapshot> snapshots);

    /// Puts a world's whole state into singletons of `archive`, so that `save_world` can write it.
    Status export_world(std::size_t world, World& archive);
    /// Gives a world the state that `export_world` has put into `archive`.
    Status import_world(std::size_t world, const World& archive);

    /// One world, which must be ready.
    EnvironmentWorld& world(std::size_t index) const;

private:
    struct Slot;

    VectorEnvironment(JobSystem& jobs, std::shared_ptr<const EnvironmentType> type, VectorOptions options);

    const Slot& at(std::size_t world) const;
    Status require_ready(std::size_t world) const;
    void require_distinct(std::span<const std::size_t> worlds) const;
    Status begin(Slot& slot, std::optional<std::uint64_t> seed) const;
    Status advance(Slot& slot, const void* actions) const;
    void report(std::size_t world);
    /// Calls `work(slot, index)` for each of `worlds` in parallel, and reports their results.
    Status change(std::span<const std::size_t> worlds, FunctionRef<Status(Slot& slot, std::size_t index)> work);

    JobSystem* jobs_;
    std::shared_ptr<const EnvironmentType> type_;
    VectorOptions options_;
    std::vector<Slot> slots_;
    /// The index of every world, in order.
    std::vector<std::size_t> all_;
    ValueArray observations_;
    std::vector<float> rewards_;
    std::vector<std::uint8_t> terminated_;
    std::vector<std::uint8_t> truncated_;
};

}  // namespace shoal
