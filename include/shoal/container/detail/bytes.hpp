#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

// The pieces that stored data is made of. A *number* takes 7 bits a byte, lowest first; a *fixed* value is
// little-endian; a *text* is its length as a number, then its bytes.
namespace shoal::detail {

class ByteWriter {
public:
    std::string bytes;

    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
        bytes += static_cast<char>(value);
    }

    void fixed(std::uint64_t value, std::size_t size) {
        char little[8];
        for (std::size_t i = 0; i < 8; ++i) little[i] = static_cast<char>(value >> 8 * i);
        bytes.append(little, size);
    }

    void text(std::string_view value) {
        number(value.size());
        bytes += value;
    }
};

/// Throws a Refusal rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    [[noreturn]] static void malformed(std::string_view what) { refuse({"it is malformed: ", what}); }

    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) malformed("a part is shorter than its contents");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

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

    /// Of things that follow, each of which takes a byte or more.
    std::size_t count() { return number(rest_.size()); }

    /// Into a list of this size.
    std::uint32_t index(std::size_t size) {
        const std::uint64_t value = number(UINT32_MAX);
        if (value >= size) malformed("an index is out of range");
        return static_cast<std::uint32_t>(value);
    }

    std::uint64_t fixed(std::size_t size) {
        std::uint64_t value = 0;
        int shift = 0;
        for (const char byte : take(size)) {
            value |= std::uint64_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
        }
        return value;
    }

    std::string_view text() { return take(number()); }

    bool done() const { return rest_.empty(); }
    std::size_t left() const { return rest_.size(); }

    void finish() const {
        if (!done()) malformed("a part is longer than its contents");
    }

private:
    std::string_view rest_;
};

}  // namespace shoal::detail
