#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace shoal {
namespace {

/// Names are cut to this length, which bounds the work and the message whatever was typed.
constexpr std::size_t longest_name = 100;

char folded_letter(char letter) {
    if (letter >= 'A' && letter <= 'Z') return static_cast<char>(letter - 'A' + 'a');
    return letter == '-' ? '_' : letter;
}

/// Levenshtein distance, blind to letter case and to '-' for '_'.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replace = diagonal + (folded_letter(letter) == folded_letter(b[j - 1]) ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

/// The edit distance between names, with an abbreviation counted as one typo: "count" for "boids.count", "shift" for
/// "left shift", or "esc" for "escape".
std::size_t distance(std::string_view typed, std::string_view known) {
    const std::size_t whole = edit_distance(typed, known);
    if (whole > 0 && typed.size() >= 3 && edit_distance(typed, known.substr(0, typed.size())) == 0) return 1;
    return std::min(whole, 1 + edit_distance(typed, known.substr(known.find_last_of(". ") + 1)));
}

}  // namespace

std::string normalize_name(std::string_view name) {
    std::string result(name);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
        if (letter == '-' || letter == ' ') letter = '_';
    }
    return result;
}

std::string normalize_type_name(std::string_view name) {
    std::string key = normalize_name(name);
    std::erase(key, '_');
    return key;
}

Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
    const std::string_view shown = name.substr(0, longest_name);
    Error error{detail::concat({"unknown ", kind, " '", shown, shown.size() < name.size() ? "...'" : "'"})};
    if (!known.empty()) {
        const auto nearest =
            std::ranges::min_element(known, {}, [&](std::string_view each) { return distance(shown, each); });
        const bool is_typo = distance(shown, *nearest) <= std::max<std::size_t>(2, shown.size() / 3);
        error.message += is_typo ? detail::concat({"; did you mean '", *nearest, "'?"})
                                 : detail::concat({"; the nearest valid name is '", *nearest, "'"});
    }
    return error;
}

}  // namespace shoal
