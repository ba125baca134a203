#pragma once

#include <atomic>
#include <thread>

namespace shoal::detail {

/// Tells the processor that this thread is in a spin-wait loop.
inline void cpu_relax() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

/// Holds a spin lock for a scope of a few instructions. A mutex would put a contending thread to sleep, and waking
/// takes longer than most jobs.
class SpinGuard {
public:
    explicit SpinGuard(std::atomic<bool>& locked) : locked_(locked) {
        while (locked_.exchange(true, std::memory_order_acquire)) {
            for (int spins = 0; locked_.load(std::memory_order_relaxed); ++spins) {
                // A long wait yields, since the holder of the lock may have been preempted.
                spins < 64 ? cpu_relax() : std::this_thread::yield();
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
