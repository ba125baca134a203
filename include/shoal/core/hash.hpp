#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

namespace shoal {

/// Scrambles 64 bits one-to-one, so that each input bit reaches every output bit (the SplitMix64 finaliser).
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// Hashes a sequence of values to 64 bits, the same on every platform. It detects accidents, not attacks.
class Hasher {
public:
    constexpr Hasher& add(std::uint64_t word) {
        state_ = mix_bits(state_ + 0x9e3779b97f4a7c15) ^ word;
        return *this;
    }

    /// Deleted, since a floating-point number would lose its fraction. Pass its bits, or use `hash_value`.
    Hasher& add(std::floating_point auto number) = delete;

    constexpr Hasher& add(std::string_view text) {
        add(text.size());
        for (std::size_t start = 0; start < text.size(); start += 8) {
            std::uint64_t word = 0;
            for (const char byte : text.substr(start, 8)) word = word << 8 | static_cast<unsigned char>(byte);
            add(word);
        }
        return *this;
    }

    constexpr std::uint64_t value() const { return mix_bits(state_); }

private:
    std::uint64_t state_ = 0;
};

}  // namespace shoal
