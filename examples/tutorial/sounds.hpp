#pragma once

#include <shoal/audio.hpp>

#include "ghosts.hpp"

inline void play_happenings(EventReader<EventUpdate<Happening>>& happenings, Speaker& speaker) {
    for (const EventUpdate<Happening>& update : happenings.read()) {
        speaker.play(update, update.event.is_bell ? "bell" : "wail",
                     {.position = update.event.place, .min_distance = 30});
    }
}

inline void add_sounds(App& app) {
    app.add_plugin(AudioPlugin{});
    auto& speaker = app.world().singleton<Speaker>();
    SineOscillator tone;
    const auto add = [&](std::string_view name, float seconds, FunctionRef<float(float)> wave) {
        speaker.add(name, synthesize(seconds, wave)).require();
    };
    add("bell", 1.2F, [&](float t) { return 0.3F * tone.next(660, 1.5F) * std::exp(-5 * t); });
    add("wail", 0.5F, [&](float t) { return 0.3F * tone.next(400 - 500 * t) * (1 - 2 * t); });
    add("theme", 4, [&](float t) {
        constexpr float notes[] = {110, 131, 165, 156};
        return 0.15F * tone.next(notes[static_cast<int>(t) % 4], 1) * std::sin(math::pi * glm::fract(t));
    });
    speaker.play_music("theme");
    app.add_system("play_happenings", play_happenings).in(groups::presentation);
}
