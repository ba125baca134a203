#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>

namespace shoal {

/// A pseudorandom number generator (SplitMix64) whose numbers follow from a seed alone, on every platform. It is plain
/// data, so it can be a component or a field of one. Not for secrets.
///
/// C++ leaves the order of a call's arguments open, so draw into named values, or inside braces.
struct Random {
    /// Each `stream` of a seed is its own sequence. Give parallel work one for each item, such as its index.
    explicit constexpr Random(std::uint64_t seed = 0, std::uint64_t stream = 0)
        : state(Hasher().add(seed).add(stream).value()) {}

    /// A float is refused as a seed or a stream: it would lose its fraction, and processors differ on what a negative
    /// one becomes.
    template <class Number, class Stream = int>
        requires std::floating_point<Number> || std::floating_point<Stream>
    explicit Random(Number seed, Stream stream = {}) = delete;

    /// 64 random bits.
    constexpr std::uint64_t bits() { return mix_bits(state += 0x9e3779b97f4a7c15); }

    /// A uniform float in [0, 1).
    constexpr float uniform() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }

    /// A uniform float in [low, high]; rounding can reach `high`.
    constexpr float uniform(float low, float high) { return low + (high - low) * uniform(); }

    /// A uniform integer in [0, bound), without bias. `bound` is at least 1.
    std::uint32_t below(std::uint32_t bound);

    /// A uniform point in an axis-aligned box.
    vec3 in_box(vec3 low, vec3 high);

    /// A unit vector, with no direction favoured.
    vec3 direction();

    std::uint64_t state;
};
SHOAL_REFLECT(Random, state);

}  // namespace shoal
