// The pages "options" and "controls".

#include <shoal/audio/speaker.hpp>
#include <shoal/core/detail/platform.hpp>
#include <shoal/render/window.hpp>
#include <shoal/visual/quality.hpp>

#include "menus/bindings.hpp"
#include "menus/driver.hpp"

namespace shoal::detail::menus {
namespace {

bool choose(Ui& ui, std::string_view label, int& index, std::span<const std::string> names) {
    return ui.choice(label, index, std::vector<std::string_view>(names.begin(), names.end()));
}

void show_window_size(OptionsFile& file, const Window& window, Ui& ui) {
    const ivec2 now = window.size();
    std::vector<ivec2> sizes{{960, 540}, {1280, 720}, {1600, 900}, {1920, 1080}, {2560, 1440}, {3840, 2160}};
    std::erase_if(
        sizes, [&, most = window.largest_size()](ivec2 size) { return size == now || glm::min(size, most) != size; });
    const auto own = sizes.insert(std::ranges::find_if(sizes, [&](ivec2 size) { return size.y >= now.y; }), now);
    auto index = static_cast<int>(own - sizes.begin());
    std::vector<std::string> names(sizes.size());
    std::ranges::transform(sizes, names.begin(), [](ivec2 size) { return concat({size.x, " × ", size.y}); });
    if (!choose(ui, "Window", index, names)) return;
    file.preferences.width = sizes[index].x;
    file.preferences.height = sizes[index].y;
    file.apply_window_size();
}

void show_picture(MenuDriver& driver, Ui& ui) {
    World& world = driver.app.world();
    auto& window = world.singleton<Window>();
    bool is_full = window.is_full_screen();
    if (ui.toggle("Full screen", is_full)) window.set_full_screen(driver.file.preferences.full_screen = is_full);
    if (!platform::is_web) ui.enabled_if(!is_full, [&] { show_window_size(driver.file, window, ui); });
    if (auto tier = static_cast<int>(world.singleton<Quality>().tier); ui.choice("Quality", tier, quality_names)) {
        driver.file.preferences.quality = quality_names[tier];
        driver.file.apply_quality();
    }
}

void show_language(MenuDriver& driver, Ui& ui) {
    std::vector<std::string> names(driver.options.languages.size());
    std::ranges::transform(driver.options.languages, names.begin(), &MenuLanguage::name);
    std::string& language = driver.file.preferences.language;
    auto index = static_cast<int>((std::ranges::find(names, language) - names.begin()) % std::ssize(names));
    if (!choose(ui, "Language", index, names)) return;
    language = names[index];
    driver.file.apply_language();
}

/// The widget that suits a setting's type. Returns the new value, if the player has changed it.
std::optional<std::string> edit_setting(Ui& ui, const std::string& label, const Settings::Entry& setting) {
    if (const bool* const* const flag = std::get_if<bool*>(&setting.variable)) {
        bool value = **flag;
        return ui.toggle(label, value) ? std::optional<std::string>(value ? "true" : "false") : std::nullopt;
    }
    if (std::holds_alternative<std::string*>(setting.variable)) {
        std::string value = *std::get<std::string*>(setting.variable);
        return ui.text_field(label, value) ? std::optional(value) : std::nullopt;
    }
    const int* const* const whole = std::get_if<int*>(&setting.variable);
    float value = whole ? static_cast<float>(**whole) : *std::get<float*>(setting.variable);
    const auto least = static_cast<float>(setting.min);
    const auto most = static_cast<float>(setting.max);
    if (!ui.slider(label, value, least, most, whole ? std::ceil((most - least) / 100) : 0)) return {};
    return whole ? concat({std::llround(value)}) : concat({value});
}

void show_options(MenuDriver& driver, Ui& ui) {
    ui.heading("Options");
    if (driver.options.languages.size() > 1) show_language(driver, ui);
    show_picture(driver, ui);
    auto& speaker = driver.app.world().singleton<Speaker>();
    for (const MenuItem& bus : driver.options.volumes) {
        // Loudness goes by ratios, so an even step of the slider is a square of the gain.
        if (float level = std::sqrt(speaker.bus_volume(bus.name)); ui.slider(bus.label, level, 0, 1, 0.05F))
            speaker.set_bus_volume(bus.name, level * level);
    }
    Settings& settings = driver.app.settings();
    for (const MenuItem& each : driver.options.settings) {
        const auto value = each.label.empty() ? std::nullopt : edit_setting(ui, each.label, **settings.find(each.name));
        if (const Status set = value ? settings.set(each.name, *value) : Status(); !set)
            driver.menus.tell(set.error().message);
    }
    if (!driver.options.controls.empty() && ui.button("Controls")) driver.menus.open("controls");
    back_button(ui, driver.menus);
}

/// A table of what each action is bound to. A cell that has been pressed waits for its new control.
class ControlsPage {
public:
    explicit ControlsPage(MenuDriver& driver) : driver_(driver) {}

    void show(Ui& ui) {
        if (waiting_) capture(ui, *waiting_);
        ui.heading("Controls");
        ui.row({}, [&] {
            ui.space();
            for (const std::string_view device : {"Keyboard and mouse", "Gamepad"})
                ui.column({.size = {cell_width(ui), 0}}, [&] {
                    ui.label(device, {.size = 0.8F * ui.theme.text_size, .color = ui.theme.faint_text, .align = 0.5F});
                });
            ui.space(4);
        });
        ui.list({.size = {0, driver_.options.controls.size() > 8 ? 410 : 0}}, [&] {
            for (const MenuControl& control : driver_.options.controls) show_row(ui, control);
        });
        if (ui.button("Reset")) driver_.file.reset_controls();
        back_button(ui, driver_.menus);
    }

private:
    struct Cell {
        const MenuControl* control;
        DeviceKind device;
    };

    static float cell_width(const Ui& ui) { return 10.5F * ui.theme.text_size; }

    void show_row(Ui& ui, const MenuControl& control) {
        ui.row({}, [&] {
            ui.label(control.label);
            ui.space();
            for (const DeviceKind device : {DeviceKind::keyboard_and_mouse, DeviceKind::gamepad}) {
                const bool waits = waiting_ && waiting_->control == &control && waiting_->device == device;
                const std::string bound = binding_text(driver_.app.world().singleton<Input>(), control, device);
                const std::string_view prompt = device == DeviceKind::gamepad ? "Press a button" : "Press a key";
                ui.column({.size = {cell_width(ui), 0}}, [&] {
                    if (ui.button(waits ? prompt : bound.empty() ? "None" : std::string_view(bound)))
                        waiting_ = {&control, device};
                });
            }
        });
    }

    /// A control of the other device gives up, as do Escape and those that open the menu.
    void capture(Ui& ui, Cell cell) {
        const std::optional<UiPress> press = ui.capture_press();
        if (!press) return;
        waiting_.reset();
        if (device_of(press->control) != cell.device || press->control == "escape" ||
            driver_.opens_menu(press->control))
            return;
        rebind(driver_.app.world().singleton<Input>(), driver_.options.controls, *cell.control, *press);
    }

    MenuDriver& driver_;
    std::optional<Cell> waiting_;
};

}  // namespace

void add_option_pages(MenuDriver& driver) {
    driver.menus.pages["options"] = {[&driver](App& /*app*/, Ui& ui) { show_options(driver, ui); }, 640};
    const auto controls = std::make_shared<ControlsPage>(driver);
    driver.menus.pages["controls"] = {[controls](App& /*app*/, Ui& ui) { controls->show(ui); }, 820};
}

}  // namespace shoal::detail::menus
