#include "scene/authoring/toml_node.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <utility>

// In toml++ 3.3 and 3.4, the test for non-ASCII whitespace has undefined behaviour for letters such as é, ж or あ. The
// macro below adds `PatchedWhitespace()` to every use of that function's name. In the library's definition this is an
// unused parameter, and in each call it is an argument that selects the overload here.
struct PatchedWhitespace {};
constexpr bool is_non_ascii_horizontal_whitespace(char32_t code, PatchedWhitespace /*tag*/) {
    return (code >= U'\u2000' && code <= U'\u200B') ||
           std::u32string_view(U"\u00A0\u1680\u180E\u202F\u205F\u2060\u3000\uFEFF").find(code) !=
               std::u32string_view::npos;
}
#define is_non_ascii_horizontal_whitespace(code) is_non_ascii_horizontal_whitespace(code, PatchedWhitespace())

// The unreleased features of TOML that scenes use are bare keys in any script, and inline tables over several lines.
// This copy of toml++ has a namespace of its own, since a user's program may hold a copy with other options.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_ENABLE_FORMATTERS 0
#define toml shoal_toml
// Some malformed files violate toml++'s assertions. The parser goes on to report a syntax error for them, unless NDEBUG
// has turned the assertions into assumptions for the optimizer.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace shoal::detail {
namespace {

SourceLocation location_of(const toml::source_region& region) {
    return {std::max(region.begin.line, 1U), std::max(region.begin.column, 1U)};
}

[[noreturn]] void refuse_depth(SourceLocation location) {
    refuse_at(location, {"tables and arrays may lie ", max_toml_depth, " deep in each other at most"});
}

/// Refuses a dotted key with too many parts. toml++ limits the nesting of values but not that of dotted keys, so a long
/// key would overflow its stack. Counting dots is enough: between two commas, equals signs or line ends, and outside
/// strings and comments, only a key has more than one.
void limit_dotted_keys(std::string_view text) {
    std::uint32_t line = 1;
    int dots = 0;
    std::string_view closing_delimiter;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        const char letter = rest.front();
        if (letter == '\n') ++line;
        if (letter == '\n' && closing_delimiter.size() < 3) {
            closing_delimiter = {};
            dots = 0;
        } else if (!closing_delimiter.empty()) {
            if (letter == '\\' && closing_delimiter.front() == '"' && !rest.starts_with("\\\n")) {
                ++at;
            } else if (rest.starts_with(closing_delimiter)) {
                at += (closing_delimiter.size() == 3 ? std::min(rest.find_first_not_of(letter), rest.size()) : 1) - 1;
                closing_delimiter = {};
            }
        } else if (letter == '#') {
            closing_delimiter = "\n";
        } else if (letter == '"' || letter == '\'') {
            closing_delimiter = rest.substr(0, rest.starts_with(std::string(3, letter)) ? 3 : 1);
            at += closing_delimiter.size() - 1;
        } else if (letter == ',' || letter == '=') {
            dots = 0;
        } else if (letter == '.' && ++dots > max_toml_depth) {
            refuse_depth({line, 1});
        }
    }
}

TomlNode convert(const toml::node& source, int depth);

void convert_members(const toml::table& table, TomlNode& node, int depth) {
    for (const auto& [key, value] : table) {
        TomlNode& member = node.items.emplace_back(convert(value, depth + 1));
        member.key = key.str();
        member.key_location = location_of(key.source());
    }
    std::ranges::sort(node.items, {}, [](const TomlNode& member) {
        return std::pair(normalize_name(member.key), std::string_view(member.key));
    });
}

TomlNode convert(const toml::node& source, int depth) {
    TomlNode node{.kind = TomlNode::Kind::date, .location = location_of(source.source())};
    if (depth > max_toml_depth) refuse_depth(node.location);
    if (const auto* table = source.as_table()) {
        node.kind = TomlNode::Kind::table;
        convert_members(*table, node, depth);
    } else if (const auto* array = source.as_array()) {
        node.kind = TomlNode::Kind::array;
        for (const toml::node& item : *array) node.items.push_back(convert(item, depth + 1));
    } else if (const auto* text = source.as_string()) {
        node.kind = TomlNode::Kind::string;
        node.text = text->get();
    } else if (const auto* integer = source.as_integer()) {
        node.kind = TomlNode::Kind::integer;
        node.integer = integer->get();
    } else if (const auto* real = source.as_floating_point()) {
        node.kind = TomlNode::Kind::real;
        node.real = real->get();
    } else if (const auto* flag = source.as_boolean()) {
        node.kind = TomlNode::Kind::boolean;
        node.integer = flag->get() ? 1 : 0;
    }
    return node;
}

}  // namespace

std::string TomlNode::describe() const {
    switch (kind) {
        case Kind::table: return "a table";
        case Kind::array: return concat({"a list of ", items.size()});
        case Kind::string: return concat({"the text '", text.substr(0, 60), "'"});
        case Kind::integer: return concat({integer});
        case Kind::real: return concat({real});
        case Kind::boolean: return integer != 0 ? "true" : "false";
        case Kind::date: break;
    }
    return "a date or time";
}

TomlNode read_toml(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        refuse_at({}, {"the file is in UTF-16; save it as UTF-8"});
    limit_dotted_keys(text);
    try {
        return convert(toml::parse(text), 0);
    } catch (const toml::parse_error& error) {
        const std::string_view cause = error.description();
        const auto says = [&](std::string_view words) { return cause.find(words) != std::string_view::npos; };
        refuse_at(location_of(error.source()), {cause, says("utf-8")                  ? "; save the file as UTF-8"
                                                       : says("determine value type") ? "; text needs quotes"
                                                                                      : ""});
    }
}

}  // namespace shoal::detail
