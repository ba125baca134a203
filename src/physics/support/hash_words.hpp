#pragma once

#include <shoal/core/hash.hpp>

#include <array>
#include <bit>

namespace shoal::detail {

/// Hashes values that consist of 32-bit words and nothing else.
template <class... T>
std::uint64_t hash_words(const T&... values) {
    std::uint64_t state = 0;
    const auto add = [&]<class V>(const V& value) {
        for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(V) / 4>>(value)) {
            state = (std::rotl(state, 23) ^ word) * 0x9e3779b97f4a7c15;
        }
    };
    (add(values), ...);
    return mix_bits(state);
}

}  // namespace shoal::detail
