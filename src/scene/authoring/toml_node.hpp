#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scene/authoring/source_location.hpp"

namespace shoal::detail {

/// One value of a parsed TOML document, with its place in the file. The rest of the module reads this tree, so only
/// toml_reader.cpp has to compile toml++.
struct TomlNode {
    enum class Kind : std::uint8_t { table, array, string, integer, real, boolean, date };

    Kind kind = Kind::table;
    SourceLocation location;
    /// The node's key in the table that holds it. Empty for the root and for an element of an array.
    std::string key;
    SourceLocation key_location;

    std::string text;
    /// The value of an integer, or 0 or 1 for a boolean.
    std::int64_t integer = 0;
    double real = 0;
    /// The elements of an array, or the members of a table. Members are sorted by `normalize_name` of their keys, so
    /// the order of a file's lines never changes the world that it makes.
    std::vector<TomlNode> items;

    bool is(Kind wanted) const { return kind == wanted; }

    /// The value as an error message shows it, such as "the text 'fast'" or "a list of 3".
    std::string describe() const;

    /// Returns this node if it is of the `wanted` kind, and otherwise calls `refuse_type`.
    const TomlNode& expect(Kind wanted, std::string_view subject, std::string_view expected) const {
        if (kind != wanted) refuse_type(subject, expected);
        return *this;
    }

    /// Throws the Refusal "SUBJECT must be EXPECTED, not VALUE" at this node's location.
    [[noreturn]] void refuse_type(std::string_view subject, std::string_view expected) const {
        refuse_at(location, {subject, " must be ", expected, ", not ", describe()});
    }
};

/// The deepest nesting of tables and arrays that `read_toml` accepts.
inline constexpr int max_toml_depth = 128;

/// Parses a TOML document into its root table. A syntax error is thrown as a Refusal with its line and column.
TomlNode read_toml(std::string_view text);

}  // namespace shoal::detail
