#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "jobs/spin_lock.hpp"

namespace shoal::detail {

/// Lets threads sleep until something happens, without missing it. Take `epoch()`, look for work, and if there is
/// none call `await` with that epoch.
class alignas(64) Signal {
public:
    std::uint64_t epoch() const { return epoch_.load(); }

    /// Returns once the signal has been raised after `seen` was taken. Spins for up to `patience`, then sleeps.
    void await(std::uint64_t seen, std::chrono::microseconds patience) {
        const auto give_up = std::chrono::steady_clock::now() + patience;
        while (std::chrono::steady_clock::now() < give_up) {
            for (int spins = 0; spins < 64; ++spins) {
                if (epoch() != seen) return;
                relax();
            }
            std::this_thread::yield();
        }
        std::unique_lock lock(mutex_);
        ++sleepers_;
        raised_.wait(lock, [&] { return epoch() != seen; });
        --sleepers_;
    }

    void raise_for_one() {
        if (raise()) raised_.notify_one();
    }

    void raise_for_all() {
        if (raise()) raised_.notify_all();
    }

private:
    /// Returns whether anyone sleeps.
    bool raise() {
        ++epoch_;
        if (sleepers_.load() == 0) return false;
        // A sleeper holds the mutex from its last look at the epoch until it is asleep.
        const std::lock_guard lock(mutex_);
        return true;
    }

    std::atomic<std::uint64_t> epoch_{0};
    std::atomic<int> sleepers_{0};
    std::mutex mutex_;
    std::condition_variable raised_;
};

}  // namespace shoal::detail
