#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace shoal::detail {

inline constexpr std::size_t word_bits = 64;

/// The number of 64-bit words that hold this many bits.
constexpr std::size_t words_for(std::size_t bits) { return (bits + word_bits - 1) / word_bits; }

/// Refers to one bit in an array of words, whose other bits may belong to other threads.
class Bit {
public:
    Bit(std::uint64_t* words, std::size_t index)
        : word_(words + index / word_bits), mask_(std::uint64_t{1} << index % word_bits) {}

    bool get() const { return (std::atomic_ref(*word_).load(std::memory_order_relaxed) & mask_) != 0; }

    /// Writes the bit without an atomic operation. No other thread may be using the array.
    void set(bool value) const { *word_ = value ? *word_ | mask_ : *word_ & ~mask_; }

    /// Writes the bit atomically, so other threads may write neighbouring bits meanwhile.
    void set_from_any_thread(bool value) const {
        if (get() == value) return;
        const std::atomic_ref word(*word_);
        value ? word.fetch_or(mask_, std::memory_order_relaxed) : word.fetch_and(~mask_, std::memory_order_relaxed);
    }

private:
    std::uint64_t* word_;
    std::uint64_t mask_;
};

}  // namespace shoal::detail
