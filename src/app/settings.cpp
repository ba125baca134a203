#include <shoal/app/settings.hpp>

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace shoal {
namespace {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

/// NaN if the text is no number of that type. It never depends on the locale.
template <class T>
T parse(std::string_view text) {
    std::string digits(text.substr(text.starts_with('+') ? 1 : 0));
    std::erase(digits, '_');
    T number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc{} && end == digits.data() + digits.size() ? number : static_cast<T>(NAN);
}

}  // namespace

std::string Settings::Entry::value() const {
    return std::visit([](const auto* current) { return detail::concat({*current}); }, variable);
}

std::string Settings::Entry::range() const {
    if (std::holds_alternative<int*>(variable)) return detail::concat({"a whole number from ", min, " to ", max});
    return detail::concat({"a number from ", static_cast<float>(min), " to ", static_cast<float>(max)});
}

void Settings::add(std::string_view name, int& variable, int min, int max, std::string_view help) {
    add({std::string(name), std::string(help), &variable, static_cast<double>(min), static_cast<double>(max)});
}

void Settings::add(std::string_view name, float& variable, float min, float max, std::string_view help) {
    add({std::string(name), std::string(help), &variable, min, max});
}

void Settings::add(Entry entry) {
    SHOAL_REQUIRE(std::ranges::count(entries_, entry.name, &Entry::name) == 0, "there is already a setting named '",
                  entry.name, "'");
    entries_.push_back(std::move(entry));
}

Status Settings::set(std::string_view name, std::string_view text) {
    name = trimmed(name);
    text = trimmed(text);
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    if (entry == entries_.end()) {
        std::vector<std::string_view> known;
        for (const Entry& each : entries_) known.push_back(each.name);
        return unknown_name("setting", name, known);
    }

    const bool whole = std::holds_alternative<int*>(entry->variable);
    const double number = whole ? parse<double>(text) : parse<float>(text);
    const bool in_range = number >= entry->min && number <= entry->max;
    if (!in_range || (whole && number != std::floor(number))) {
        const bool has_comma = text.find(',') != std::string_view::npos;
        return Error{detail::concat({name, " must be ", entry->range(), ", not '", text.substr(0, 60), "'",
                                     has_comma ? " (write it without a comma, as 1000.5)" : ""})};
    }
    std::visit([&]<class T>(T* variable) { *variable = static_cast<T>(number); }, entry->variable);
    return {};
}

}  // namespace shoal
