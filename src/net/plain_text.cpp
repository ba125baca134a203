#include "net/plain_text.hpp"

#include <bit>

#include "net/limits.hpp"

namespace shoal::detail::net {
namespace {

/// In bytes. Zero unless the text starts with a character that may be shown.
std::size_t first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) return lead >= ' ' && lead != 0x7F ? 1 : 0;
    if (size == 1 || size > 4 || size > text.size()) return 0;

    char32_t code = lead & 0x7FU >> size;
    for (const char byte : text.substr(1, size - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    const auto within = [code](char32_t low, char32_t high) { return code >= low && code <= high; };
    // The least of two bytes also leaves out the second range of control characters.
    constexpr char32_t least[] = {0xA0, 0x800, 0x10000};
    const bool is_character = within(least[size - 2], 0x10FFFF) && !within(0xD800, 0xDFFF);
    return is_character && !within(0x2028, 0x202E) && !within(0x2066, 0x2069) ? size : 0;
}

}  // namespace

std::string plain_text(std::string_view text, std::size_t max_characters) {
    std::string plain;
    for (std::size_t count = 0; count < max_characters && !text.empty(); ++count) {
        const std::size_t size = first_character(text);
        plain.append(size > 0 ? text.substr(0, size) : "?");
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return plain;
}

Status check_name(std::string_view name) {
    const std::string plain = plain_text(name, max_name_characters);
    if (plain == name) return {};
    return Error{name.starts_with(plain)
                     ? concat({"the name '", plain, "...' is longer than ", max_name_characters, " characters"})
                     : concat({"the name '", plain, "' must be UTF-8, without control characters"})};
}

}  // namespace shoal::detail::net
