#include "runner/output/settings_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "runner/output/json.hpp"

namespace shoal::detail::runner {
namespace {

Json setting_to_json(const Settings::Entry& entry) {
    Json setting;
    if (const auto* const text = std::get_if<std::string*>(&entry.variable)) {
        setting = {{"value", **text}};
    } else if (const auto* const flag = std::get_if<bool*>(&entry.variable)) {
        setting = {{"value", **flag}};
    } else if (const auto* const whole = std::get_if<int*>(&entry.variable)) {
        setting = {{"value", **whole}, {"min", json_number(entry.min)}, {"max", json_number(entry.max)}};
    } else {
        // JSON has no infinity, so an open range ends at the largest float.
        const auto limit = [](double end) {
            return json_number(std::clamp(static_cast<float>(end), -FLT_MAX, FLT_MAX));
        };
        setting = {{"value", json_number(*std::get<float*>(entry.variable))},
                   {"min", limit(entry.min)},
                   {"max", limit(entry.max)}};
    }
    setting["at_start_only"] = entry.at_start_only;
    setting["help"] = entry.help;
    return setting;
}

}  // namespace

void print_settings(const Settings& settings, bool json) {
    Json all = Json::object();
    for (const Settings::Entry& entry : settings.entries()) {
        if (json) {
            all[entry.name] = setting_to_json(entry);
        } else {
            fmt::print("{:<25} {:>6}   {} ({})\n", entry.name, entry.value(), entry.help, entry.range());
        }
    }
    if (json) fmt::print("{}\n", json_text(all));
}

}  // namespace shoal::detail::runner
