#pragma once

#include <shoal/ecs/detail/access.hpp>

#include <mutex>
#include <string>
#include <vector>

namespace shoal::detail {

/// What the access checks know of a system. `JobContext::system` points to one while the system runs.
struct SystemIdentity {
    std::string_view name;
    const Storage* storage = nullptr;
    const Access* access = nullptr;
    /// The systems that the schedule may run at the same time as this one.
    std::vector<const SystemIdentity*> may_overlap;
};

/// Names the running code in the message of a failed check: "system 'name'", or "the program" outside any system.
std::string caller_name();

/// The systems that are sharing one world at this moment. The list is kept only with checks on, and catches what no
/// schedule can see: another schedule, or another thread, using the world at the same time. A system that takes
/// `World&` is not listed, since it may hand the world to whom it likes.
class RunningSystems {
public:
    /// Reserves the list ahead, since the number of overlapping systems varies with timing and a tick should not
    /// allocate.
    RunningSystems() { running_.reserve(64); }

    /// Lists a system as running. Fails a check if it conflicts with one that is running already.
    void enter(const SystemIdentity& system);
    void leave(const SystemIdentity& system);

    /// Fails a check if an access from outside the world's systems conflicts with a running system.
    void verify_outside_use(const DataAccess& use);

private:
    std::mutex mutex_;
    std::atomic<bool> any_{false};
    std::vector<const SystemIdentity*> running_;
};

}  // namespace shoal::detail
