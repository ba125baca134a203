#pragma once

#include <atomic>
#include <thread>

namespace shoal::detail {

/// Tells the processor that this thread is only waiting.
inline void relax() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

/// Holds a flag for a few instructions. A mutex would put the loser to sleep, and waking takes longer than most jobs.
class SpinGuard {
public:
    explicit SpinGuard(std::atomic<bool>& locked) : locked_(locked) {
        while (locked_.exchange(true, std::memory_order_acquire)) {
            for (int spins = 0; locked_.load(std::memory_order_relaxed); ++spins) {
                // The holder may have lost its core.
                spins < 64 ? relax() : std::this_thread::yield();
            }
        }
    }
    SpinGuard(const SpinGuard&) = delete;
    SpinGuard& operator=(const SpinGuard&) = delete;
    ~SpinGuard() { locked_.store(false, std::memory_order_release); }

private:
    std::atomic<bool>& locked_;
};

}  // namespace shoal::detail
