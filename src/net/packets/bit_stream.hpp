#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

// Bit packing: every packet is a stream of bits, lowest first. Integers of variable length are exponential Golomb
// codes. A code of order k takes k + 1 bits for values under 2^k, and two more for each doubling.
namespace shoal::detail::net {

static_assert(std::endian::native == std::endian::little);

/// Zigzag encoding: interleaves negative and positive differences, so that a small difference gets a short code.
constexpr std::uint32_t zigzag(std::uint32_t difference) { return difference << 1 ^ (0 - (difference >> 31)); }
constexpr std::uint32_t unzigzag(std::uint32_t code) { return code >> 1 ^ (0 - (code & 1)); }

/// Recovers a 64-bit tick or sequence number from the low 32 bits that are sent: the match nearest to `near`.
constexpr std::int64_t unwrap_counter(std::uint32_t low, std::int64_t near) {
    return near + static_cast<std::int32_t>(low - static_cast<std::uint32_t>(near));
}

/// Writes bits into a BitWriter's buffer, without checking for room. A local cursor stays in registers, which a
/// BitWriter's members cannot, since any store of bytes might alias them.
class BitCursor {
public:
    /// Appends the low `count` bits of `value`, 56 at most. The bits above those must be zero.
    void bits(std::uint64_t value, unsigned count) {
        const unsigned used = size_ % 8;
        const std::uint64_t word = unfinished_ | value << used;
        std::memcpy(bytes_ + size_ / 8, &word, 8);
        unfinished_ = word >> ((used + count) & ~7U);
        size_ += count;
    }

    /// Appends an exponential Golomb code of the given order.
    void golomb(std::uint32_t value, unsigned order = 0) {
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

    /// The length of the stream so far, in bits.
    std::size_t size() const { return size_; }

private:
    friend class BitWriter;

    char* bytes_ = nullptr;
    std::size_t size_ = 0;
    /// The bits of the stream's last byte, while that byte is not full.
    std::uint64_t unfinished_ = 0;
};

/// Writes a stream of bits into a buffer that grows.
class BitWriter {
public:
    static constexpr std::size_t max_golomb_bits = 65;

    /// Returns a cursor at the end of the stream, with room for `room` bits. Its writes count once it is passed to
    /// `commit`.
    BitCursor cursor(std::size_t room) {
        const std::size_t needed = (end_.size_ + room) / 8 + 8;
        if (needed > bytes_.size()) [[unlikely]] {
            bytes_.resize(2 * needed + 64);
        }
        end_.bytes_ = bytes_.data();
        return end_;
    }
    void commit(const BitCursor& cursor) { end_ = cursor; }

    void bits(std::uint64_t value, unsigned count) {
        cursor(count);
        end_.bits(value, count);
    }

    void golomb(std::uint32_t value, unsigned order = 0) {
        cursor(max_golomb_bits);
        end_.golomb(value, order);
    }

    void flag(bool value) { bits(value ? 1 : 0, 1); }
    void u32(std::uint32_t value) { bits(value, 32); }
    void u64(std::uint64_t value) {
        u32(static_cast<std::uint32_t>(value));
        u32(static_cast<std::uint32_t>(value >> 32));
    }

    void text(std::string_view value) {
        golomb(static_cast<std::uint32_t>(value.size()), 4);
        for (const char byte : value) bits(static_cast<unsigned char>(byte), 8);
    }

    /// Overwrites 32 zero bits at bit `position` with `value`. Nothing may be appended to the stream afterwards.
    void patch_u32(std::size_t position, std::uint32_t value) {
        std::uint64_t rest = std::uint64_t{value} << position % 8;
        for (std::size_t at = position / 8; rest != 0; ++at, rest >>= 8)
            bytes_[at] = static_cast<char>(static_cast<unsigned char>(bytes_[at]) | rest);
    }

    /// The length of the stream, in bits.
    std::size_t size() const { return end_.size_; }
    std::string_view bytes() const { return {bytes_.data(), (size() + 7) / 8}; }
    void clear() { end_ = {}; }

private:
    std::string bytes_;
    BitCursor end_;
};

/// Reads a stream of bits. Past the end, or after `fail`, it returns zeros and `ok` is false. So a decoder may read a
/// whole packet and check for errors once, before it acts.
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

    /// Reads `count` bits, 56 at most.
    std::uint64_t bits(unsigned count) {
        const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
        position_ += count;
        return value;
    }

    bool flag() { return bits(1) != 0; }
    std::uint32_t u32() { return static_cast<std::uint32_t>(bits(32)); }
    std::uint64_t u64() {
        const std::uint64_t low = u32();
        return low | std::uint64_t{u32()} << 32;
    }

    std::uint32_t golomb(unsigned order = 0) {
        const auto zeros = static_cast<unsigned>(std::countr_zero(peek()));
        if (zeros + order > 32) return fail();
        position_ += zeros + 1;
        const std::uint64_t value =
            (bits(zeros + order) | std::uint64_t{1} << (zeros + order)) - (std::uint64_t{1} << order);
        return value <= UINT32_MAX ? static_cast<std::uint32_t>(value) : fail();
    }

    /// Reads an exponential Golomb code, and fails the reader unless the value is below `limit`.
    std::uint32_t golomb_below(std::size_t limit, unsigned order = 0) {
        const std::uint32_t value = golomb(order);
        return value < limit ? value : fail();
    }

    std::string text(std::size_t max_bytes) {
        const std::size_t size = golomb(4);
        std::string value(size <= max_bytes && size <= left() / 8 ? size : fail(), '\0');
        for (char& byte : value) byte = static_cast<char>(bits(8));
        return value;
    }

    /// Marks the stream as malformed, and returns 0.
    std::uint32_t fail() {
        position_ = 8 * bytes_.size() + 1;
        return 0;
    }

    bool ok() const { return position_ <= 8 * bytes_.size(); }
    /// Whether the whole stream has been read without error, but for the zeros that pad its last byte.
    bool finished() const { return ok() && left() < 8 && peek() == 0; }
    std::string_view bytes() const { return bytes_; }
    std::size_t position() const { return position_; }
    /// The number of bits that are still unread.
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

/// Returns a decoded value if that was all of a well-formed stream, and otherwise nothing.
template <class T>
std::optional<T> if_finished(const BitReader& in, T value) {
    return in.finished() ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace shoal::detail::net
