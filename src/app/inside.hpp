#pragma once

#include <shoal/app/app.hpp>

#include <algorithm>
#include <optional>

namespace shoal::detail {

/// The way into apps for the rest of the engine.
struct AppInside {
    static std::span<const TypeInfo* const> inputs(const App& app) { return app.inputs_; }
    static float tick_rate(const App& app) { return app.tick_rate_; }

    static void set_pace(App& app, double pace) { app.pace_ = pace; }
    static void allow_ticks_per_frame(App& app, int ticks) {
        app.max_ticks_per_frame_ = std::max(app.max_ticks_per_frame_, ticks);
    }

    /// A tick with the input that the singletons hold now, of which no observer hears.
    static void simulate(App& app) { app.simulate(); }

    /// Whether a snapshot or a save has been restored, and the observers have yet to hear of it.
    static bool was_restored(const App& app) { return app.was_restored(); }
    static void note_any_restore(App& app) { app.note_any_restore(); }
    static void note_rewind(App& app) { app.note_rewind(); }
};

inline float seconds_a_tick(float tick_rate) { return static_cast<float>(1 / double{tick_rate}); }

/// Where in a value the variable of a setting lies, if it does.
inline std::optional<std::size_t> offset_of(const Settings::Entry& setting, const TypeInfo& type, const void* value) {
    const std::uintptr_t offset =
        std::visit([](const void* variable) { return reinterpret_cast<std::uintptr_t>(variable); }, setting.variable) -
        reinterpret_cast<std::uintptr_t>(value);
    return offset < type.size ? std::optional(offset) : std::nullopt;
}

/// The settings that lie in a singleton, `present`, with the values that they have in `other`.
inline std::vector<Assignment> settings_in(const Settings& settings, const TypeInfo& type, const void* present,
                                           std::byte* other) {
    std::vector<Assignment> assignments;
    for (const Settings::Entry& setting : settings.entries()) {
        const std::optional<std::size_t> offset = offset_of(setting, type, present);
        if (!offset) continue;
        Settings::Entry moved = setting;
        std::visit([&]<class T>(T*& variable) { variable = reinterpret_cast<T*>(other + *offset); }, moved.variable);
        assignments.push_back({setting.name, moved.value()});
    }
    return assignments;
}

/// Those of them that would change if `present` were replaced by `changed`.
inline std::vector<Assignment> settings_changed_by(const Settings& settings, const TypeInfo& type, const void* present,
                                                   std::byte* changed) {
    std::vector<Assignment> assignments = settings_in(settings, type, present, changed);
    std::erase_if(assignments,
                  [&](const Assignment& each) { return (*settings.find(each.name))->value() == each.value; });
    return assignments;
}

}  // namespace shoal::detail
