#pragma once

#include <cstdint>

namespace shoal {

/// While a DefaultFloatMode exists, the calling thread has IEEE 754's default floating-point mode: it rounds to
/// nearest, and does not flush subnormal numbers to zero. The thread then gets its own mode back.
///
/// Shoal makes such a guard wherever it computes, and around systems, jobs and query functions. A host that changes the
/// mode needs one only around arithmetic of its own that feeds the simulation.
class DefaultFloatMode {
public:
    DefaultFloatMode() noexcept;
    DefaultFloatMode(const DefaultFloatMode&) = delete;
    DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
    ~DefaultFloatMode() {
        if (host_bits_ != 0) [[unlikely]] {
            restore();
        }
    }

private:
    void restore() const noexcept;

    /// The bits of the processor's control register in which the thread's own mode differs from the default.
    std::uint64_t host_bits_;
    int host_rounding_ = 0;
};

}  // namespace shoal
