#include "menus/options_format.hpp"

#include <shoal/core/suggest.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace shoal::detail::menus {
namespace {

using Json = nlohmann::json;

constexpr std::string_view sections[] = {"version", "general", "volumes", "settings", "controls"};

Status read_texts(const std::string& section, const Json& values, std::map<std::string, std::string>& texts) {
    for (const auto& [name, value] : values.items()) {
        if (value.is_structured() || value.is_null())
            return Error{concat({section, ".", name.substr(0, 100), " must be a text, a number, true or false"})};
        texts[name] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    return {};
}

Status read_controls(const Json& values, StoredOptions& options) {
    for (const auto& [action, list] : values.items()) {
        if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string))
            return Error{"controls." + action.substr(0, 100) + " must be a list of texts"};
        list.get_to(options.controls[action]);
    }
    return {};
}

}  // namespace

Result<StoredOptions> parse_options(std::string_view text) {
    if (text.size() > StoredOptions::max_bytes)
        return Error{concat({"it is over ", StoredOptions::max_bytes, " bytes"})};
    Json all;
    try {
        all = Json::parse(text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        return Error{std::string(what.substr(what.find("] ") + 2, 200))};
    }
    if (!all.is_object() || !all["version"].is_number_integer()) return Error{"it has no version"};
    if (all["version"] != StoredOptions::version)
        return Error{concat({"it has version ", all["version"].dump(), ", and not ", StoredOptions::version})};

    StoredOptions options;
    for (const auto& [section, values] : all.items()) {
        if (std::ranges::count(sections, section) == 0) return unknown_name("section", section, sections);
        if (section == "version") continue;
        if (!values.is_object()) return Error{section + " must be an object"};
        const Status read = section == "controls" ? read_controls(values, options)
                                                  : read_texts(section, values,
                                                               section == "general"   ? options.general
                                                               : section == "volumes" ? options.volumes
                                                                                      : options.settings);
        if (!read) return read.error();
    }
    return options;
}

std::string format_options(const StoredOptions& options) {
    const nlohmann::ordered_json all{{"version", StoredOptions::version},
                                     {"general", options.general},
                                     {"volumes", options.volumes},
                                     {"settings", options.settings},
                                     {"controls", options.controls}};
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace shoal::detail::menus
