#include "menus/options_file.hpp"

#include <shoal/audio/speaker.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/output_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/render/window.hpp>
#include <shoal/ui/ui.hpp>
#include <shoal/visual/quality.hpp>

namespace shoal::detail::menus {
namespace {

/// The entries that `settings` has, as assignments.
std::vector<Assignment> known_to(const Settings& settings, const std::map<std::string, std::string>& texts) {
    std::vector<Assignment> known;
    for (const auto& [name, value] : texts) {
        if (std::ranges::count(settings.entries(), name, &Settings::Entry::name) > 0) known.push_back({name, value});
    }
    return known;
}

std::vector<Assignment> listed_in(std::span<const MenuItem> items, const std::map<std::string, std::string>& texts) {
    std::vector<Assignment> listed;
    for (const MenuItem& item : items) {
        if (const auto found = texts.find(item.name); found != texts.end())
            listed.push_back({item.name, found->second});
    }
    return listed;
}

/// Puts into `stored` what has changed from `before` to `now`.
template <class Map>
void merge_changes(Map& stored, const Map& before, const Map& now) {
    for (const auto& [name, value] : now) {
        if (before.at(name) != value) stored[name] = value;
    }
}

std::optional<QualityTier> tier_named(std::string_view name) {
    const auto* const found = std::ranges::find(quality_names, normalize_name(name), normalize_name);
    if (found == std::end(quality_names)) return {};
    return static_cast<QualityTier>(found - quality_names);
}

}  // namespace

OptionsFile::OptionsFile(App& app, const MenuOptions& menu, std::string path)
    : app_(app), menu_(menu), path_(std::move(path)) {
    general_.add("width", preferences.width, 0, WindowOptions::max_side, "");
    general_.add("height", preferences.height, 0, WindowOptions::max_side, "");
    general_.add("full_screen", preferences.full_screen, "");
    general_.add("quality", preferences.quality, "");
    general_.add("language", preferences.language, "");
    general_.add("name", preferences.name, "");
    general_.add("address", preferences.address, "");
    general_.add_rule([this]() -> Status {
        if (preferences.quality.empty() || tier_named(preferences.quality)) return {};
        return unknown_name("quality", preferences.quality, quality_names);
    });
    for (const MenuItem& bus : menu_.volumes) volumes_.add(bus.name, read_volumes_[bus.name], 0, 16, "");
    known_ = defaults_ = present();
    apply_language();
}

StoredOptions OptionsFile::present() const {
    StoredOptions now;
    const World& world = app_.world();
    for (const Assignment& each : general_.values()) now.general[each.name] = each.value;
    for (const MenuItem& bus : menu_.volumes)
        now.volumes[bus.name] = concat({world.singleton<Speaker>().bus_volume(bus.name)});
    for (const MenuItem& setting : menu_.settings)
        now.settings[setting.name] = (*app_.settings().find(setting.name))->value();
    for (const MenuControl& each : menu_.controls)
        now.controls[each.action] = world.singleton<Input>().controls_of(each.action);
    return now;
}

Status OptionsFile::load() {
    if (std::error_code ignored; path_.empty() || !std::filesystem::exists(native_path(path_), ignored)) return {};
    const Result<std::string> text = read_file(path_, StoredOptions::max_bytes);
    const Result<StoredOptions> read = text ? parse_options(*text) : text.error();
    if (const Status valid = read ? check(*read) : read.error(); !valid) return set_aside(valid.error());
    apply(stored_ = *read);
    forget_changes();
    return {};
}

Status OptionsFile::check(const StoredOptions& options) {
    const auto nothing = [] {};
    for (const auto& [name, value] : options.general) {
        if (Status valid = general_.check({name, value}); !valid) return valid;
    }
    if (Status valid = general_.try_out(known_to(general_, options.general), nothing); !valid) return valid;
    if (Status valid = volumes_.try_out(known_to(volumes_, options.volumes), nothing); !valid) return valid;
    for (const auto& [action, controls] : options.controls) {
        if (Status valid = Input().bind(action.substr(0, 100), controls); !valid) return valid;
    }
    return app_.settings().try_out(listed_in(menu_.settings, options.settings), nothing);
}

void OptionsFile::apply(const StoredOptions& options) {
    World& world = app_.world();
    for (const auto& [name, value] : options.general) general_.set(name, value).require();
    if (!is_given("window.width") && !is_given("window.height")) {
        apply_window_size();
        world.singleton<Window>().set_full_screen(preferences.full_screen);
    }
    if (!is_given("window.quality")) apply_quality();
    apply_language();

    for (const Assignment& bus : known_to(volumes_, options.volumes)) {
        volumes_.set(bus.name, bus.value).require();
        world.singleton<Speaker>().set_bus_volume(bus.name, read_volumes_[bus.name]);
    }
    std::vector<Assignment> settings = listed_in(menu_.settings, options.settings);
    std::erase_if(settings, [&](const Assignment& each) { return is_given(each.name); });
    static_cast<void>(app_.settings().set(settings));  // Only a rule that spans a given setting can refuse these now.
    for (const auto& [action, controls] : options.controls) {
        if (defaults_.controls.contains(action)) world.singleton<Input>().bind(action, controls).require();
    }
}

bool OptionsFile::is_given(std::string_view setting) const {
    return std::ranges::any_of(app_.settings().entries(),
                               [&](const Settings::Entry& each) { return each.is_set && each.name == setting; });
}

Error OptionsFile::set_aside(const Error& cause) {
    std::string aside = path_ + ".damaged";
    std::error_code error;
    for (int number = 2; std::filesystem::exists(native_path(aside), error); ++number)
        aside = concat({path_, ".damaged", number});
    std::filesystem::rename(native_path(path_), native_path(aside), error);
    const std::string start = "The options could not be read: " + cause.message + ". ";
    if (!error) return {start + "The file is kept as '" + aside + "', and the defaults are in use."};
    return {start + "'" + std::exchange(path_, {}) + "' is left as it is, and no change will be saved."};
}

Status OptionsFile::save() {
    const StoredOptions now = present();
    if (path_.empty() || now == known_) return {};
    // Another instance of the game may have written since.
    if (const Result<std::string> text = read_file(path_, StoredOptions::max_bytes); text) {
        const Result<StoredOptions> read = parse_options(*text);
        if (!read) return set_aside(read.error());
        stored_ = *read;
    }
    merge_changes(stored_.general, known_.general, now.general);
    merge_changes(stored_.volumes, known_.volumes, now.volumes);
    merge_changes(stored_.settings, known_.settings, now.settings);
    merge_changes(stored_.controls, known_.controls, now.controls);
    for (const auto& [action, usual] : defaults_.controls) {
        if (const auto found = stored_.controls.find(action); found != stored_.controls.end() && found->second == usual)
            stored_.controls.erase(found);
    }
    known_ = now;
    Result<OutputFile> file = OutputFile::create(path_);
    if (!file) return file.error();
    file->write(format_options(stored_));
    return (*std::move(file)).commit();
}

void OptionsFile::apply_window_size() {
    if (preferences.width > 0 && preferences.height > 0)
        app_.world().singleton<Window>().set_size(glm::max(ivec2(preferences.width, preferences.height), 240));
}

void OptionsFile::apply_quality() {
    if (const std::optional<QualityTier> tier = tier_named(preferences.quality))
        app_.world().singleton<Quality>().tier = *tier;
}

void OptionsFile::apply_language() {
    if (menu_.languages.empty()) return;
    const auto found = std::ranges::find(menu_.languages, preferences.language, &MenuLanguage::name);
    app_.world().singleton<Ui>().translations =
        (found == menu_.languages.end() ? menu_.languages.front() : *found).translations;
}

void OptionsFile::reset_controls() {
    for (const auto& [action, controls] : defaults_.controls)
        app_.world().singleton<Input>().bind(action, controls).require();
}

}  // namespace shoal::detail::menus
