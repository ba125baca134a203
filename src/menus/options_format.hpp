#pragma once

#include <shoal/core/result.hpp>

#include <map>
#include <string>
#include <vector>

namespace shoal::detail::menus {

/// What options.json holds. What the user has never changed is absent, so that it follows the game's defaults.
struct StoredOptions {
    static constexpr int version = 1;
    static constexpr std::size_t max_bytes = 65'536;

    /// The window, the quality, the language and the online menu's fields, each as the text of a setting.
    std::map<std::string, std::string> general;
    std::map<std::string, std::string> volumes;
    std::map<std::string, std::string> settings;
    std::map<std::string, std::vector<std::string>> controls;

    friend bool operator==(const StoredOptions&, const StoredOptions&) = default;
};

/// Checks the form alone. Whether the game takes the values is for the caller to say.
Result<StoredOptions> parse_options(std::string_view text);
std::string format_options(const StoredOptions& options);

}  // namespace shoal::detail::menus
