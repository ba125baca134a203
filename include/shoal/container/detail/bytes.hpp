#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

// The binary encoding of a container's contents. A *number* is a varint (unsigned LEB128), a *fixed* value is a
// little-endian integer of a given size, and a *text* is its length as a number and then its bytes.
namespace shoal::detail {

/// Appends encoded values to `bytes`.
class ByteWriter {
public:
    std::string bytes;

    /// Writes a varint: 7 bits in each byte, lowest first.
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
        bytes += static_cast<char>(value);
    }

    /// Writes the lowest `size` bytes of `value`, little-endian. `size` is at most 8.
    void fixed(std::uint64_t value, std::size_t size) {
        char little[8];
        for (std::size_t i = 0; i < 8; ++i) little[i] = static_cast<char>(value >> 8 * i);
        bytes.append(little, size);
    }

    /// Writes a string or a block of bytes, with its length in front.
    void text(std::string_view value) {
        number(value.size());
        bytes += value;
    }
};

/// Reads what a ByteWriter wrote, from bytes that it does not own. It throws a Refusal rather than read past their end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    /// Throws the Refusal for contents that break their format. `what` says how.
    [[noreturn]] static void malformed(std::string_view what) { refuse({"it is malformed: ", what}); }

    /// Reads the next `size` bytes as they are.
    std::string_view take(std::uint64_t bytes) {
        if (bytes > rest_.size()) malformed("a part is shorter than its contents");
        const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(bytes));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// Reads a varint, and refuses one that is greater than `most`.
    std::uint64_t number(std::uint64_t most = UINT64_MAX) {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const std::uint64_t byte = fixed(1);
            value |= (byte & 0x7f) << shift;
            if (byte >= 0x80) continue;
            if (value <= most) return value;
            break;
        }
        malformed("a number is out of range");
    }

    /// Reads a `number` that is the size of something in memory.
    std::size_t length(std::size_t most) { return static_cast<std::size_t>(number(most)); }

    /// Reads the length of a list whose items take at least one byte each, so it cannot exceed the bytes that are left.
    std::size_t count() { return length(rest_.size()); }

    /// Reads an index into a list of `size` items, and refuses one that is out of range.
    std::uint32_t index(std::size_t size) {
        const std::uint64_t value = number(UINT32_MAX);
        if (value >= size) malformed("an index is out of range");
        return static_cast<std::uint32_t>(value);
    }

    /// Reads a little-endian integer of `size` bytes. `size` is at most 8.
    std::uint64_t fixed(std::size_t size) {
        std::uint64_t value = 0;
        int shift = 0;
        for (const char byte : take(size)) {
            value |= std::uint64_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
        }
        return value;
    }

    /// Reads a string or a block of bytes that has its length in front.
    std::string_view text() { return take(number()); }

    bool done() const { return rest_.empty(); }
    std::size_t left() const { return rest_.size(); }

    /// Refuses any bytes that are left unread.
    void finish() const {
        if (!done()) malformed("a part is longer than its contents");
    }

private:
    std::string_view rest_;
};

}  // namespace shoal::detail
