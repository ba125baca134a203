// The pages "save" and "load".

#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/scene/save.hpp>

#include <array>
#include <chrono>
#include <ctime>

#include "menus/driver.hpp"

namespace shoal::detail::menus {
namespace {

/// When a file was written, in local time, or nothing if it is not there.
std::optional<std::string> time_of(const std::string& path) {
    std::error_code error;
    const auto written = std::filesystem::last_write_time(native_path(path), error);
    if (error) return {};
    const auto since_epoch = std::chrono::file_clock::to_sys(written).time_since_epoch();
    const std::time_t seconds = std::chrono::duration_cast<std::chrono::seconds>(since_epoch).count();
    std::array<char, 32> text{};
    if (const std::tm* const local = std::localtime(&seconds))  // NOLINT(concurrency-mt-unsafe): no system is running.
        std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", local);
    return text.data();
}

void save_to(MenuDriver& driver, const std::string& path) {
    const Status saved = save_world(driver.app.world(), path, driver.options.game);
    if (saved) driver.menus.back();
    driver.menus.tell(saved ? "The game is saved." : saved.error().message);
}

void load_from(MenuDriver& driver, const std::string& path) {
    const Result<LoadReport> report = load_world(driver.app.world(), path);
    if (!report) return driver.menus.tell(report.error().message);
    driver.app.note_edit();
    for (const std::string& note : report->notes) warn(concat({path, ": ", note}));
    driver.menus.close();
}

void show_slot(MenuDriver& driver, Ui& ui, int slot, bool saves) {
    const std::string path = concat({driver.folder, "slot", slot, ".save"});
    const std::optional<std::string> time = time_of(path);
    bool is_pressed = false;
    ui.enabled_if(!driver.folder.empty() && driver.owns_world() && (saves || time), [&] {
        ui.row({}, [&] {
            is_pressed = ui.button(concat({ui.translate("Slot"), " ", slot}));
            ui.column({.size = {9 * ui.theme.text_size, 0}, .padding = 0.35F * ui.theme.text_size},
                      [&] { ui.label(time.value_or("Empty"), {.align = 1}); });
        });
    });
    if (!is_pressed) return;
    if (!saves) return load_from(driver, path);
    if (!time) return save_to(driver, path);
    driver.menus.ask("Replace this save?", [&driver, path](App& /*app*/) { save_to(driver, path); });
}

}  // namespace

void add_slot_pages(MenuDriver& driver) {
    for (const bool saves : {true, false}) {
        driver.menus.pages[saves ? "save" : "load"] = {[&driver, saves](App& /*app*/, Ui& ui) {
            ui.heading(saves ? "Save" : "Load");
            for (int slot = 1; slot <= driver.options.save_slots; ++slot) show_slot(driver, ui, slot, saves);
            back_button(ui, driver.menus);
        }};
    }
}

}  // namespace shoal::detail::menus
