#include "net/security/sanitize_text.hpp"

#include <utf8.h>

#include <algorithm>

#include "net/packets/limits.hpp"

namespace shoal::detail::net {
namespace {

/// False for control characters, the line and paragraph separators, and bidirectional overrides and isolates.
bool is_printable(char32_t code) {
    const auto within = [code](char32_t low, char32_t high) { return code >= low && code <= high; };
    return code >= ' ' && !within(0x7F, 0x9F) && !within(0x2028, 0x202E) && !within(0x2066, 0x2069);
}

/// The length in bytes of the first character of `text`, or 0 if that is invalid UTF-8 or not printable.
std::size_t printable_prefix(std::string_view text) {
    const std::string_view start = text.substr(0, 4);  // No character is longer.
    if (utf8::find_invalid(start.begin(), start.end()) == start.begin()) return 0;
    auto next = start.begin();
    return is_printable(utf8::unchecked::next(next)) ? static_cast<std::size_t>(next - start.begin()) : 0;
}

}  // namespace

std::string sanitize_text(std::string_view text, std::size_t max_characters) {
    std::string plain;
    for (std::size_t count = 0; count < max_characters && !text.empty(); ++count) {
        const std::size_t size = printable_prefix(text);
        plain.append(size > 0 ? text.substr(0, size) : "?");
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return plain;
}

Status check_name(std::string_view name) {
    const std::string plain = sanitize_text(name, max_name_characters);
    if (plain == name) return {};
    return Error{name.starts_with(plain)
                     ? concat({"the name '", plain, "...' is longer than ", max_name_characters, " characters"})
                     : concat({"the name '", plain, "' must be UTF-8, without control characters"})};
}

}  // namespace shoal::detail::net
