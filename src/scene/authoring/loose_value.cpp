#include "scene/authoring/loose_value.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

/// Rewrites JSON as TOML, which has '=' for ':', no escape for '/', and needs one for the delete character. TOML stays
/// as it is.
std::string as_toml(std::string_view text) {
    std::string toml;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote == '"' && letter == '\\') {
            toml += text.substr(at, 2) == "\\/" ? "/" : text.substr(at, 2);
            ++at;
        } else if (quote == '"' && letter == '\x7F') {
            toml += "\\u007F";
        } else {
            toml += quote == 0 && letter == ':' ? '=' : letter;
            if (letter == quote) {
                quote = 0;
            } else if (quote == 0 && (letter == '"' || letter == '\'')) {
                quote = letter;
            }
        }
    }
    return toml;
}

void relocate(TomlNode& node, SourceLocation location) {
    node.location = node.key_location = location;
    const auto has_text = [&](std::size_t index, std::string_view key) {
        return node.items[index].key == key && node.items[index].is(TomlNode::Kind::string);
    };
    if (node.items.size() == 2 && has_text(0, "name") && has_text(1, "type") && node.items[1].text == "Object") {
        node.kind = TomlNode::Kind::string;
        node.text = std::move(node.items[0].text);
        node.items.clear();
    }
    for (TomlNode& item : node.items) relocate(item, location);
}

}  // namespace

TomlNode read_loose_value(std::string_view text, SourceLocation location) {
    constexpr std::size_t max_bytes = std::size_t{8} << 20;
    if (text.size() > max_bytes) refuse_at(location, {"a value may have ", max_bytes, " bytes at most"});
    Result<TomlNode> root = unless_refused({}, [&] { return read_toml("value = " + as_toml(text)); });
    if (!root || root->items.size() != 1) {
        // The error's line and column are those of the rewritten text.
        const std::string cause = root ? "" : root.error().message.substr(root.error().message.find(": "));
        refuse_at(location, {"cannot read the value '", text.substr(0, 60), "'", cause});
    }
    TomlNode value = std::move(root->items.front());
    value.key.clear();
    relocate(value, location);
    return value;
}

bool holds_table_or_list(const TomlNode& node) {
    const std::size_t first = node.text.find_first_not_of(' ');
    if (!node.is(TomlNode::Kind::string) || first == std::string::npos) return false;
    return node.text[first] == '{' || (node.text[first] == '[' && node.text[node.text.find_last_not_of(' ')] == ']');
}

}  // namespace shoal::detail
