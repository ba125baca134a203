#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// Packets are streams of bits, lowest first. A *number* is an exponential Golomb code: one of order k takes k + 1 bits
// for values under 2^k, and two more for each doubling.
namespace shoal::detail::net {

static_assert(std::endian::native == std::endian::little);

/// Interleaves the signs, so that a small difference is a small number.
constexpr std::uint32_t zigzag(std::uint32_t difference) { return difference << 1 ^ (0 - (difference >> 31)); }
constexpr std::uint32_t unzigzag(std::uint32_t code) { return code >> 1 ^ (0 - (code & 1)); }

/// The counter nearest to `near` that has these low bits. Only those are sent, so no counter ever wraps.
constexpr std::int64_t widen(std::uint32_t low, std::int64_t near) {
    return near + static_cast<std::int32_t>(low - static_cast<std::uint32_t>(near));
}

/// Writes where there is known to be room. A local one stays in registers, which a BitWriter's members cannot, since
/// any store of bytes might change them.
class BitCursor {
public:
    /// Up to 56 bits, with none set above them.
    void bits(std::uint64_t value, unsigned count) {
        const unsigned used = size_ % 8;
        const std::uint64_t word = unfinished_ | value << used;
        std::memcpy(bytes_ + size_ / 8, &word, 8);
        unfinished_ = word >> ((used + count) & ~7U);
        size_ += count;
    }

    void number(std::uint32_t value, unsigned order = 0) {
        const std::uint64_t biased = value + (std::uint64_t{1} << order);
        const auto width = static_cast<unsigned>(63 - std::countl_zero(biased));
        const unsigned prefix = width - order + 1;
        const std::uint64_t rest = biased ^ std::uint64_t{1} << width;
        if (prefix + width <= 56) [[likely]] {
            return bits((rest << 1 | 1) << (prefix - 1), prefix + width);
        }
        bits(std::uint64_t{1} << (prefix - 1), prefix);
        bits(rest, width);
    }

    /// In bits.
    std::size_t size() const { return size_; }

private:
    friend class BitWriter;

    char* bytes_ = nullptr;
    std::size_t size_ = 0;
    /// The bits of the last byte, if that is not full.
    std::uint64_t unfinished_ = 0;
};

class BitWriter {
public:
    static constexpr std::size_t longest_number = 65;

    /// At the end, with room for so many bits. What it writes counts once it is passed to `keep`.
    BitCursor cursor(std::size_t room) {
        const std::size_t needed = (end_.size_ + room) / 8 + 8;
        if (needed > bytes_.size()) [[unlikely]] {
            bytes_.resize(2 * needed + 64);
        }
        end_.bytes_ = bytes_.data();
        return end_;
    }
    void keep(const BitCursor& cursor) { end_ = cursor; }

    void bits(std::uint64_t value, unsigned count) {
        cursor(count);
        end_.bits(value, count);
    }

    void number(std::uint32_t value, unsigned order = 0) {
        cursor(longest_number);
        end_.number(value, order);
    }

    void flag(bool value) { bits(value ? 1 : 0, 1); }
    void word(std::uint32_t value) { bits(value, 32); }
    void wide(std::uint64_t value) {
        word(static_cast<std::uint32_t>(value));
        word(static_cast<std::uint32_t>(value >> 32));
    }

    void text(std::string_view value) {
        number(static_cast<std::uint32_t>(value.size()), 4);
        for (const char byte : value) bits(static_cast<unsigned char>(byte), 8);
    }

    /// Once all is written: in place of a word of zeros.
    void fill_in(std::size_t position, std::uint32_t value) {
        std::uint64_t rest = std::uint64_t{value} << position % 8;
        for (std::size_t at = position / 8; rest != 0; ++at, rest >>= 8)
            bytes_[at] = static_cast<char>(static_cast<unsigned char>(bytes_[at]) | rest);
    }

    /// In bits.
    std::size_t size() const { return end_.size_; }
    std::string_view bytes() const { return {bytes_.data(), (size() + 7) / 8}; }
    void clear() { end_ = {}; }

private:
    std::string bytes_;
    BitCursor end_;
};

/// Past the end, or after `fail`, it reads zeros and is no longer `ok`. So a reader may ask once, before it acts.
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

    /// Up to 56.
    std::uint64_t bits(unsigned count) {
        const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
        position_ += count;
        return value;
    }

    bool flag() { return bits(1) != 0; }
    std::uint32_t word() { return static_cast<std::uint32_t>(bits(32)); }
    std::uint64_t wide() {
        const std::uint64_t low = word();
        return low | std::uint64_t{word()} << 32;
    }

    std::uint32_t number(unsigned order = 0) {
        const auto zeros = static_cast<unsigned>(std::countr_zero(peek()));
        if (zeros + order > 32) return fail();
        position_ += zeros + 1;
        const std::uint64_t value =
            (bits(zeros + order) | std::uint64_t{1} << (zeros + order)) - (std::uint64_t{1} << order);
        return value <= UINT32_MAX ? static_cast<std::uint32_t>(value) : fail();
    }

    std::uint32_t number_under(std::size_t limit, unsigned order = 0) {
        const std::uint32_t value = number(order);
        return value < limit ? value : fail();
    }

    std::string text(std::size_t max_bytes) {
        const std::size_t size = number(4);
        std::string value(size <= max_bytes && size <= left() / 8 ? size : fail(), '\0');
        for (char& byte : value) byte = static_cast<char>(bits(8));
        return value;
    }

    std::uint32_t fail() {
        position_ = 8 * bytes_.size() + 1;
        return 0;
    }

    bool ok() const { return position_ <= 8 * bytes_.size(); }
    /// Whether all has been read, but for the zeros that fill the last byte.
    bool finished() const { return ok() && left() < 8 && peek() == 0; }
    std::string_view bytes() const { return bytes_; }
    std::size_t position() const { return position_; }
    std::size_t left() const { return ok() ? 8 * bytes_.size() - position_ : 0; }

private:
    std::uint64_t peek() const {
        const std::size_t at = position_ / 8;
        std::uint64_t word = 0;
        if (at + 8 <= bytes_.size()) [[likely]] {
            std::memcpy(&word, bytes_.data() + at, 8);
        } else if (at < bytes_.size() && ok()) {
            std::memcpy(&word, bytes_.data() + at, bytes_.size() - at);
        }
        return word >> position_ % 8;
    }

    std::string_view bytes_;
    std::size_t position_ = 0;
};

}  // namespace shoal::detail::net
