#include "runner/saved_game.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/ecs/untyped.hpp>

#include <fmt/core.h>

namespace shoal::detail::runner {

Result<SavedGame> SavedGame::read(const std::string& path, const App& app) {
    Result<SaveFile> file = SaveFile::read(path);
    if (!file) return file.error();
    SavedGame game(path, *std::move(file));
    const auto holds_a_setting = [&](const TypeInfo& type) {
        const void* const value = untyped::singleton(app.world(), type);
        return value && (type == type_info<Seed> ||
                         std::ranges::any_of(app.settings().entries(), [&](const Settings::Entry& setting) {
                             return setting.lies_in(type, value);
                         }));
    };
    const Result<std::vector<ValueArray>> singletons = game.file_.peek_singletons(holds_a_setting);
    if (!singletons) return singletons.error();
    for (const ValueArray& saved : *singletons) {
        const TypeInfo& type = saved.type();
        if (type == type_info<Seed>) game.seed_ = reinterpret_cast<const Seed*>(saved.at(0))->value;
        for (Assignment& each : app.settings().values_in(type, untyped::singleton(app.world(), type), saved.at(0))) {
            // A system may have put a value there that could not be set.
            if (app.settings().check(each)) game.settings_.push_back(std::move(each));
        }
    }
    return game;
}

void SavedGame::add_overrides_to(SceneOptions& options, std::span<const Assignment> own, App& app) const {
    if (seed_) options.seed = seed_;
    std::vector<Assignment> all(own.begin(), own.end());
    std::ranges::copy(options.settings, std::back_inserter(all));
    std::ranges::copy(settings_, std::back_inserter(all));
    if (app.settings().try_out(all, [] {})) std::ranges::copy(settings_, std::back_inserter(options.settings));
}

Status SavedGame::load_into(App& app, std::string_view label) const {
    const Result<LoadReport> report = file_.load_into(app.world());
    if (!report) return report.error();
    app.note_edit();
    if (report->label != label)
        warn(fmt::format("'{}' was saved from '{:.100}', not '{}'", path_, report->label, label));
    for (const std::string& note : report->notes) warn(fmt::format("{}: {}", path_, note));
    return {};
}

}  // namespace shoal::detail::runner
