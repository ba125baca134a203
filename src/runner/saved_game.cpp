#include "runner/saved_game.hpp"

#include <fmt/core.h>

#include "app/inside.hpp"
#include "runner/exit.hpp"
#include "scene/save_contents.hpp"

namespace shoal::detail::runner {

Result<SavedGame> SavedGame::read(const std::string& path, const App& app) {
    Result<Unpacked> file = read_packed(path, &save_format, default_max_file_bytes);
    if (!file) return file.error();
    SavedGame game(path, *std::move(file));
    const Singletons& present = Inside::singletons(app.world());
    const auto holds_a_setting = [&](const TypeInfo& type) {
        const void* const value = present.find(type);
        return value && (type == type_info<Seed> ||
                         std::ranges::any_of(app.settings().entries(), [&](const Settings::Entry& setting) {
                             return offset_of(setting, type, value).has_value();
                         }));
    };
    return unless_refused({"cannot load '", path, "': "}, [&] {
        for (const ValueArray& saved : peek_at_singletons(game.file_, holds_a_setting)) {
            const TypeInfo& type = saved.type();
            if (type == type_info<Seed>) game.seed_ = reinterpret_cast<const Seed*>(saved.at(0))->value;
            for (Assignment& each : settings_in(app.settings(), type, present.find(type), saved.at(0))) {
                // A system may have put a value there that could not be set.
                if (app.settings().check(each)) game.settings_.push_back(std::move(each));
            }
        }
        return std::move(game);
    });
}

Status SavedGame::load_into(App& app, std::string_view label) const {
    const Result<LoadReport> report =
        unless_refused({"cannot load '", path_, "': "}, [&] { return decode_world(file_, app.world(), {}); });
    if (!report) return report.error();
    app.note_edit();
    if (report->label != label)
        remark(fmt::format("'{}' was saved from '{:.100}', not '{}'", path_, report->label, label));
    for (const std::string& note : report->notes) remark(fmt::format("{}: {}", path_, note));
    return {};
}

}  // namespace shoal::detail::runner
