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

bool is_listed(std::span<const MenuItem> items, const std::string& name) {
    return std::ranges::count(items, name, &MenuItem::name) > 0;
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

Result<StoredOptions> OptionsFile::read() const {
    if (std::error_code ignored; path_.empty() || !std::filesystem::exists(native_path(path_), ignored))
        return StoredOptions();
    const Result<std::string> text = read_file(path_, StoredOptions::max_bytes);
    return text ? parse_options(*text) : text.error();
}

Status OptionsFile::load() {
    Result<StoredOptions> stored = read();
    if (!stored) return set_aside(stored.error(), "the defaults are in use");
    const Status valid = drop_wrong_entries(*stored);
    apply(*stored);
    forget_changes();
    if (valid) return {};
    const Error told = set_aside(valid.error(), "its other entries are in use");
    const Status written = write(*stored);
    return written ? told : Error{told.message + " " + written.error().message};
}

Status OptionsFile::drop_wrong_entries(StoredOptions& options) {
    Status first;
    const auto is_wrong = [&](const Status& outcome) {
        if (first) first = outcome;
        return !outcome;
    };
    const auto is_refused_by = [&](Settings& settings, const auto& entry) {
        return is_wrong(settings.try_out(std::array{Assignment{entry.first, entry.second}}, [] {}));
    };
    std::erase_if(options.general, [&](const auto& entry) { return is_refused_by(general_, entry); });
    std::erase_if(options.volumes, [&](const auto& entry) {
        return is_listed(menu_.volumes, entry.first) && is_refused_by(volumes_, entry);
    });
    std::erase_if(options.settings, [&](const auto& entry) {
        return is_listed(menu_.settings, entry.first) && is_refused_by(app_.settings(), entry);
    });
    std::erase_if(options.controls,
                  [&](const auto& entry) { return is_wrong(Input().bind(entry.first.substr(0, 100), entry.second)); });
    return first;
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

    for (const auto& [bus, value] : options.volumes) {
        if (is_listed(menu_.volumes, bus) && volumes_.set(bus, value))
            world.singleton<Speaker>().set_bus_volume(bus, read_volumes_[bus]);
    }
    for (const auto& [name, value] : options.settings) {
        // Each has passed alone. One that a rule refuses beside the others keeps its default.
        if (is_listed(menu_.settings, name) && !is_given(name)) static_cast<void>(app_.settings().set(name, value));
    }
    for (const auto& [action, controls] : options.controls) {
        if (defaults_.controls.contains(action)) world.singleton<Input>().bind(action, controls).require();
    }
}

bool OptionsFile::is_given(std::string_view setting) const {
    return std::ranges::any_of(app_.settings().entries(),
                               [&](const Settings::Entry& each) { return each.is_set && each.name == setting; });
}

Error OptionsFile::set_aside(const Error& cause, std::string_view outcome) {
    std::string aside = path_ + ".damaged";
    std::error_code error;
    for (int number = 2; std::filesystem::exists(native_path(aside), error); ++number)
        aside = concat({path_, ".damaged", number});
    std::filesystem::rename(native_path(path_), native_path(aside), error);
    const std::string start = "The options are damaged: " + cause.message + (cause.message.ends_with('?') ? " " : ". ");
    if (!error) return {concat({start, "The file is kept as '", aside, "', and ", outcome, "."})};
    return {start + "'" + std::exchange(path_, {}) + "' is left as it is, and no change will be saved."};
}

Status OptionsFile::write(const StoredOptions& options) const {
    if (path_.empty()) return {};
    Result<OutputFile> file = OutputFile::create(path_);
    if (!file) return file.error();
    file->write(format_options(options));
    return (*std::move(file)).commit();
}

Status OptionsFile::save() {
    const StoredOptions now = present();
    if (now == known_) return {};
    // Another instance of the game may have written since.
    Result<StoredOptions> stored = read();
    if (!stored) {
        const Error told = set_aside(stored.error(), "a new one takes its place");
        known_ = defaults_;
        const Status written = save();
        return written ? told : written.error();
    }
    merge_changes(stored->general, known_.general, now.general);
    merge_changes(stored->volumes, known_.volumes, now.volumes);
    merge_changes(stored->settings, known_.settings, now.settings);
    merge_changes(stored->controls, known_.controls, now.controls);
    std::erase_if(stored->controls, [&](const auto& entry) {
        const auto usual = defaults_.controls.find(entry.first);
        return usual != defaults_.controls.end() && usual->second == entry.second;
    });
    Status written = write(*stored);
    if (written) known_ = now;
    return written;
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
