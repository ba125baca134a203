#include <shoal/simd.hpp>

#include "support/checks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/target_test.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace probe::HWY_NAMESPACE {
std::int64_t compiled_for() { return HWY_TARGET; }
}  // namespace probe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace probe {

using shoal::SimdTarget;

HWY_EXPORT(compiled_for);

// Without this, the tests that compare targets could be comparing one with itself.
TEST(SimdTarget, EachRunsItsOwnVersionOfAKernel) {
    std::vector<std::int64_t> reached;
    for (const SimdTarget target : SimdTarget::available())
        reached.push_back(SHOAL_SIMD_DISPATCH(target, compiled_for)());
    EXPECT_EQ(reached, hwy::SupportedAndGeneratedTargets());
    EXPECT_EQ(reached.back(), HWY_SCALAR);
}

TEST(SimdTarget, IsFoundByName) {
    for (const SimdTarget target : SimdTarget::available()) EXPECT_EQ(*SimdTarget::named(target.name()), target);
    EXPECT_EQ(*SimdTarget::named("BEST"), SimdTarget::available().front());
    EXPECT_ERROR(SimdTarget::named("scaler"), "did you mean 'scalar'");
    EXPECT_ERROR(SimdTarget::named(HWY_ARCH_X86 ? "neon" : "avx2"), "cannot run", "best");
}

}  // namespace probe
#endif
