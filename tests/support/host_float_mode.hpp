#pragma once

#include <cfenv>
#include <tuple>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace support {

/// While it exists, the thread has a floating-point mode such as a host may set.
class HostFloatMode {
public:
    HostFloatMode(int rounding, bool flushes) {
        std::fegetenv(&before_);
        std::fesetround(rounding);
        if (!flushes) return;
#if defined(__x86_64__)
        _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
        __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1U << 24);
#endif
    }
    HostFloatMode(const HostFloatMode&) = delete;
    HostFloatMode& operator=(const HostFloatMode&) = delete;
    ~HostFloatMode() { std::fesetenv(&before_); }

    /// Differs between any two modes.
    static std::tuple<int, float, float, bool> observe() {
        const volatile float one = 1;
        const volatile float tiny = 0x1p-126F;
        const volatile float halved = tiny / 2;
        return {std::fegetround(), one / 3, -one / 3, halved * 4 > tiny};
    }

private:
    std::fenv_t before_{};
};

}  // namespace support
