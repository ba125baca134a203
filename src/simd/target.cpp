#include <shoal/simd/target.hpp>

#include <shoal/core/suggest.hpp>

#include <hwy/targets.h>

#include <algorithm>

namespace shoal {
namespace {

struct NamedTarget {
    std::int64_t bit;
    std::string_view name;
};

/// The targets that Shoal builds, best first. Highway gives the better target the lower bit.
constexpr NamedTarget known_targets[] = {
    {HWY_AVX3, "avx512"}, {HWY_AVX2, "avx2"}, {HWY_SSE4, "sse4"},     {HWY_SSSE3, "ssse3"},
    {HWY_NEON, "neon"},   {HWY_WASM, "wasm"}, {HWY_SCALAR, "scalar"},
};

std::int64_t usable_targets() {
    // The processor is asked only once: in a virtual machine, each CPUID takes many microseconds.
    static const std::int64_t usable = [] {
        std::int64_t known = 0;
        for (const NamedTarget& target : known_targets) known |= target.bit;
        return (hwy::SupportedTargets() & HWY_TARGETS & known) | HWY_SCALAR;
    }();
    return usable;
}

}  // namespace

SimdTarget::SimdTarget() : targets_(usable_targets()) {}

std::vector<SimdTarget> SimdTarget::available() {
    std::vector<SimdTarget> targets;
    for (std::int64_t left = usable_targets(); left != 0; left &= left - 1) targets.push_back(SimdTarget(left));
    return targets;
}

std::string_view SimdTarget::name() const {
    return std::ranges::find(known_targets, targets_ & -targets_, &NamedTarget::bit)->name;
}

Result<SimdTarget> SimdTarget::named(std::string_view name) {
    std::string wanted = normalize_name(name);
    if (wanted == "avx3" || wanted == "avx_512") wanted = "avx512";
    if (wanted == "best") return SimdTarget();

    std::vector<std::string_view> names{"best"};
    std::string choices = "best";
    for (const SimdTarget target : available()) {
        if (target.name() == wanted) return target;
        names.push_back(target.name());
        choices += detail::concat({", ", target.name()});
    }
    const bool exists = std::ranges::count(known_targets, wanted, &NamedTarget::name) > 0;
    const std::string cause = exists ? detail::concat({"this machine cannot run the SIMD target '", wanted, "'."})
                                     : unknown_name("SIMD target", name, names).message;
    return Error{detail::concat({cause, " Here the choices are: ", choices})};
}

}  // namespace shoal
