#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace shoal {

/// An instruction set that this processor has and Shoal's kernels were compiled for. The choice is a value, usually a
/// singleton, so worlds in one process can differ. It changes speed and never results.
class SimdTarget {
public:
    static constexpr bool shoal_transient = true;

    /// The widest target that this processor has.
    SimdTarget();

    /// The target with this name: "best", "scalar", or a name from `available()`, in any letter case.
    static Result<SimdTarget> named(std::string_view name);

    /// The targets that this processor can run, from the widest to scalar.
    static std::vector<SimdTarget> available();

    /// The target's name, such as "avx512", "avx2", "sse4", "neon" or "scalar".
    std::string_view name() const;

    /// Highway's bits for this target and all narrower ones.
    std::int64_t highway_targets() const { return targets_; }

    friend bool operator==(SimdTarget, SimdTarget) = default;

private:
    explicit SimdTarget(std::int64_t targets) : targets_(targets) {}

    std::int64_t targets_;
};

}  // namespace shoal

/// Runtime dispatch: the version of a kernel for a SimdTarget. It stands in for HWY_DYNAMIC_DISPATCH, whose choice
/// holds for the whole process. Use it after HWY_EXPORT(kernel), in a file that includes Highway.
#define SHOAL_SIMD_DISPATCH(target, kernel)                             \
    (*[](std::int64_t shoal_targets) {                                  \
        if constexpr (std::size(HWY_DISPATCH_TABLE(kernel)) == 1) {     \
            return HWY_DISPATCH_TABLE(kernel)[0];                       \
        } else {                                                        \
            hwy::ChosenTarget shoal_choice;                             \
            shoal_choice.Update(shoal_targets);                         \
            return HWY_DISPATCH_TABLE(kernel)[shoal_choice.GetIndex()]; \
        }                                                               \
    }((target).highway_targets()))
