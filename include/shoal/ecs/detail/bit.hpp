#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace shoal::detail {

inline constexpr std::size_t word_bits = 64;

/// The number of 64-bit words that hold this many bits.
constexpr std::size_t words_for(std::size_t bits) { return (bits + word_bits - 1) / word_bits; }

/// The number of entities in a full chunk. Change filters and chunk components let the simulation observe it, so it
/// must not follow from the sizes of types, which differ between platforms.
inline constexpr std::uint32_t chunk_rows = 128;

/// One bit for each row of a chunk, lowest first.
using RowMask = std::array<std::uint64_t, words_for(chunk_rows)>;

constexpr bool has_row(const RowMask& mask, std::size_t row) {
    return (mask[row / word_bits] >> row % word_bits & 1) != 0;
}
constexpr void flip_row(RowMask& mask, std::size_t row) {
    mask[row / word_bits] ^= std::uint64_t{1} << row % word_bits;
}
constexpr bool has_any_row(const RowMask& mask) { return (mask[0] | mask[1]) != 0; }
static_assert(words_for(chunk_rows) == 2);

/// Calls `visit(row)` for each bit that is set in an array of words.
template <class Words, class F>
void each_masked_row(const Words& mask, const F& visit) {
    for (std::size_t word = 0; word < mask.size(); ++word) {
        for (std::uint64_t bits = mask[word]; bits != 0; bits &= bits - 1) {
            visit(static_cast<std::uint32_t>(word * word_bits + std::countr_zero(bits)));
        }
    }
}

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
