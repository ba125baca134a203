#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "jobs/spin_lock.hpp"

namespace shoal::detail {

/// An eventcount: lets threads sleep until something happens, with no lost wake-up. Take `epoch()`, look for work, and
/// if there is none call `await` with that epoch.
class alignas(64) EventCount {
public:
    std::uint64_t epoch() const { return epoch_.load(); }

    /// Returns once there has been a notification since the epoch `seen` was taken. Spins for up to `spin_time`, then
    /// sleeps.
    void await(std::uint64_t seen, std::chrono::microseconds spin_time) {
        const auto give_up = std::chrono::steady_clock::now() + spin_time;
        while (std::chrono::steady_clock::now() < give_up) {
            for (int spins = 0; spins < 64; ++spins) {
                if (epoch() != seen) return;
                cpu_relax();
            }
            std::this_thread::yield();
        }
        std::unique_lock lock(mutex_);
        ++sleepers_;
        notified_.wait(lock, [&] { return epoch() != seen; });
        --sleepers_;
    }

    void notify_one() {
        if (advance()) notified_.notify_one();
    }

    void notify_all() {
        if (advance()) notified_.notify_all();
    }

private:
    /// Starts a new epoch, and returns whether a thread is asleep and must be woken.
    bool advance() {
        ++epoch_;
        if (sleepers_.load() == 0) return false;
        // Taking the mutex prevents a lost wake-up: a sleeper holds it from its last look at the epoch until it is
        // asleep.
        const std::lock_guard lock(mutex_);
        return true;
    }

    std::atomic<std::uint64_t> epoch_{0};
    std::atomic<int> sleepers_{0};
    std::mutex mutex_;
    std::condition_variable notified_;
};

}  // namespace shoal::detail
