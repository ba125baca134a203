#include <shoal/core/float_mode.hpp>

#include <cfenv>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace shoal {
namespace {

// In the default mode all of `mode_bits` are clear. The bits that mask exceptions change no result, and are left alone.
#if defined(__x86_64__)
/// MXCSR's flush-to-zero, rounding control and denormals-are-zero.
constexpr std::uint64_t mode_bits = 0x8000 | 0x6000 | 0x0040;
std::uint64_t read_control() { return _mm_getcsr(); }
void write_control(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
/// FPCR's default NaN, flush-to-zero, rounding mode, half-precision flush-to-zero and alternate handling.
constexpr std::uint64_t mode_bits = 1U << 25 | 1U << 24 | 3U << 22 | 1U << 19 | 7U;
std::uint64_t read_control() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
}
void write_control(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits) : "memory"); }
#else
/// On other processors only the rounding direction can be read, through standard C++.
constexpr std::uint64_t mode_bits = 1;
std::uint64_t read_control() { return std::fegetround() == FE_TONEAREST ? 0 : 1; }
void write_control(std::uint64_t /*bits*/) {}
#endif

}  // namespace

// fesetround also reaches the x87 unit, whose rounding mode the C library follows when it reads and prints numbers.
DefaultFloatMode::DefaultFloatMode() noexcept : host_bits_(read_control() & mode_bits) {
    if (host_bits_ == 0) return;
    host_rounding_ = std::fegetround();
    std::fesetround(FE_TONEAREST);
    write_control(read_control() & ~mode_bits);
}

void DefaultFloatMode::restore() const noexcept {
    std::fesetround(host_rounding_);
    write_control((read_control() & ~mode_bits) | host_bits_);
}

}  // namespace shoal
