#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shoal::detail {

/// A place in a text, counting characters from 1.
struct Spot {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
};

/// Throws a Refusal that begins "line:column: ", to follow the name of a file.
[[noreturn]] inline void refuse_at(Spot spot, std::initializer_list<Text> message) {
    refuse({spot.line, ":", spot.column, ": ", concat(message)});
}

template <class T>
T insist_at(Spot spot, Result<T> result) {
    if (!result) refuse_at(spot, {result.error().message});
    return *std::move(result);
}

/// A TOML value. Only one file need compile the parser, and the rest see this.
struct Node {
    enum class Kind : std::uint8_t { table, array, string, integer, real, boolean, date };

    Kind kind = Kind::table;
    Spot spot;
    /// For a member of a table.
    std::string key;
    Spot key_spot;

    std::string text;
    /// Also a boolean.
    std::int64_t integer = 0;
    double real = 0;
    /// The members of a table are in the order of their folded keys, so that no way of arranging a file changes a
    /// world.
    std::vector<Node> items;

    bool is(Kind wanted) const { return kind == wanted; }

    /// Such as "the text 'fast'".
    std::string described() const;

    /// Throws unless it is of this kind. `subject` and `expected` make "SUBJECT must be EXPECTED".
    const Node& expect(Kind wanted, std::string_view subject, std::string_view expected) const {
        if (kind != wanted) refuse_type(subject, expected);
        return *this;
    }
    [[noreturn]] void refuse_type(std::string_view subject, std::string_view expected) const {
        refuse_at(spot, {subject, " must be ", expected, ", not ", described()});
    }
};

/// TOML tells keys apart that a scene does not, such as "Seed" and "seed". This refuses the second of two with one
/// meaning.
class Meanings {
public:
    void claim(std::string_view meaning, const Node& member) {
        const auto [entry, is_new] = claimed_.emplace(meaning, member.key_spot);
        if (is_new) return;
        const bool is_later = member.key_spot.line >= entry->second.line;
        refuse_at(is_later ? member.key_spot : entry->second,
                  {meaning, " is also set in line ", (is_later ? entry->second : member.key_spot).line});
    }

private:
    std::map<std::string, Spot, std::less<>> claimed_;
};

/// Tables and arrays may lie inside each other this deep.
inline constexpr int max_document_depth = 128;

Node read_toml(std::string_view text);

/// What a Scene holds.
struct SceneFile {
    std::string name;
    Node root;
    std::uint64_t text_hash = 0;
};

}  // namespace shoal::detail
