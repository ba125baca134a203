#pragma once

#include <shoal/ecs/detail/access.hpp>

#include <mutex>
#include <string>
#include <vector>

namespace shoal::detail {

/// What the checks know of a system. The job context points at one while the system runs.
struct SystemIdentity {
    std::string_view name;
    const Storage* storage = nullptr;
    const Access* access = nullptr;
    /// The systems that its schedule would let run at the same time.
    std::vector<const SystemIdentity*> may_overlap;
};

/// "system 'name'", or a phrase for code that runs in none.
std::string caller_name();

/// The systems that are sharing one world at this moment. It is kept only with checks on, and catches what no schedule
/// can see: another schedule, or another thread, using the world at the same time. A system that takes `World&` is not
/// listed, since it may hand the world to whom it likes.
class RunningSystems {
public:
    /// How many overlap varies with timing, and a tick should not allocate.
    RunningSystems() { running_.reserve(64); }

    /// Fails a check if the system conflicts with one that is running.
    void enter(const SystemIdentity& system);
    void leave(const SystemIdentity& system);

    /// Fails a check if a use from outside any system conflicts with a running one.
    void verify_outside_use(const Use& use);

private:
    std::mutex mutex_;
    std::atomic<bool> any_{false};
    std::vector<const SystemIdentity*> running_;
};

}  // namespace shoal::detail
