#include <algorithm>

#include <cstdint>
#include <shoal/core/suggest.hpp>

#include "scene/authoring/toml_node.hpp"

// In versions 3.3 and 3.4, the parser's test for spaces has undefined behaviour for letters such as é, ж or あ. The
// macro adds `OwnSpaces()` to its every mention. That is an unused parameter in its definition, and in each call an
// argument which chooses the overload here.
struct OwnSpaces {};
constexpr bool is_non_ascii_horizontal_whitespace(char32_t code, OwnSpaces /*tag*/) {
    return (code >= U'\u2000' && code <= U'\u200B') ||
           std::u32string_view(U"\u00A0\u1680\u180E\u202F\u205F\u2060\u3000\uFEFF").find(code) !=
               std::u32string_view::npos;
}
#define is_non_ascii_horizontal_whitespace(code) is_non_ascii_horizontal_whitespace(code, OwnSpaces())

// The unreleased features are bare keys in any script, and inline tables over several lines. This copy of the parser
// has a namespace of its own, since a user's program may hold one with other options.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_ENABLE_FORMATTERS 0
#define toml shoal_toml
// Some broken files break what the parser asserts. It goes on to report them, unless NDEBUG has turned those assertions
// into promises to the compiler.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace shoal::detail {
namespace {

Spot spot_of(const toml::source_region& region) {
    return {std::max(region.begin.line, 1U), std::max(region.begin.column, 1U)};
}

[[noreturn]] void refuse_depth(Spot spot) {
    refuse_at(spot, {"tables and arrays may lie ", max_document_depth, " deep in each other at most"});
}

/// The parser limits the nesting of values but not that of dotted keys, and a long one overflows the stack. Between two
/// commas, equals signs or line ends, and outside strings, nothing but a key has more than one dot.
void limit_dotted_keys(std::string_view text) {
    std::uint32_t line = 1;
    int dots = 0;
    std::string_view closer;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        const char letter = rest.front();
        if (letter == '\n') ++line;
        if (letter == '\n' && closer.size() < 3) {
            closer = {};
            dots = 0;
        } else if (!closer.empty()) {
            if (letter == '\\' && closer.front() == '"' && !rest.starts_with("\\\n")) {
                ++at;
            } else if (rest.starts_with(closer)) {
                at += (closer.size() == 3 ? std::min(rest.find_first_not_of(letter), rest.size()) : 1) - 1;
                closer = {};
            }
        } else if (letter == '#') {
            closer = "\n";
        } else if (letter == '"' || letter == '\'') {
            closer = rest.substr(0, rest.starts_with(std::string(3, letter)) ? 3 : 1);
            at += closer.size() - 1;
        } else if (letter == ',' || letter == '=') {
            dots = 0;
        } else if (letter == '.' && ++dots > max_document_depth) {
            refuse_depth({line, 1});
        }
    }
}

Node convert(const toml::node& source, int depth);

void convert_members(const toml::table& table, Node& node, int depth) {
    for (const auto& [key, value] : table) {
        Node& member = node.items.emplace_back(convert(value, depth + 1));
        member.key = key.str();
        member.key_spot = spot_of(key.source());
    }
    std::ranges::sort(node.items, {}, [](const Node& member) {
        return std::pair(normalize_name(member.key), std::string_view(member.key));
    });
}

Node convert(const toml::node& source, int depth) {
    Node node{.kind = Node::Kind::date, .spot = spot_of(source.source())};
    if (depth > max_document_depth) refuse_depth(node.spot);
    if (const auto* table = source.as_table()) {
        node.kind = Node::Kind::table;
        convert_members(*table, node, depth);
    } else if (const auto* array = source.as_array()) {
        node.kind = Node::Kind::array;
        for (const toml::node& item : *array) node.items.push_back(convert(item, depth + 1));
    } else if (const auto* text = source.as_string()) {
        node.kind = Node::Kind::string;
        node.text = text->get();
    } else if (const auto* integer = source.as_integer()) {
        node.kind = Node::Kind::integer;
        node.integer = integer->get();
    } else if (const auto* real = source.as_floating_point()) {
        node.kind = Node::Kind::real;
        node.real = real->get();
    } else if (const auto* flag = source.as_boolean()) {
        node.kind = Node::Kind::boolean;
        node.integer = flag->get() ? 1 : 0;
    }
    return node;
}

}  // namespace

std::string Node::described() const {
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

Node read_toml(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        refuse_at({}, {"the file is in UTF-16; save it as UTF-8"});
    limit_dotted_keys(text);
    try {
        return convert(toml::parse(text), 0);
    } catch (const toml::parse_error& error) {
        const std::string_view cause = error.description();
        const auto says = [&](std::string_view words) { return cause.find(words) != std::string_view::npos; };
        refuse_at(spot_of(error.source()), {cause, says("utf-8")                  ? "; save the file as UTF-8"
                                                   : says("determine value type") ? "; text needs quotes"
                                                                                  : ""});
    }
}

}  // namespace shoal::detail
