// bench_audio: what sound costs, against a tick of Horde at its defaults in the same run.

#include <shoal/audio.hpp>
#include <shoal/transform.hpp>

#include "horde_tick.hpp"

namespace {

using namespace shoal;
using bench::median_ms;

Sound hum() {
    SineOscillator tone;
    return synthesize(60, [&](float /*t*/) { return 0.01F * tone.next(200); });
}

/// Sources that move about a field of 200 by 200 units, on which the listener walks.
double time_sources(int count, bool loop) {
    App app({.threads = 1});
    World& world = app.world();
    Speaker& speaker = world.set_singleton(Speaker::offline());
    app.add_plugin(AudioPlugin{});
    speaker.add("hum", hum()).require();
    Random random(1);
    for (int i = 0; i < count; ++i) {
        world.spawn(SoundSource{.sound = "hum", .volume = random.uniform(0.5F, 1), .loop = loop},
                    Position{random.in_box({-100, 0, -100}, {100, 2, 100})}, LocalToWorld{});
    }
    world.singleton<SoundListeners>().entities = {world.spawn(Position{}, LocalToWorld{})};
    world.singleton<Frame>().dt = 1.0 / 60;
    const auto move_and_mix = [&] {
        world.query<Position>().each([&](Position& at) { at.value += random.in_box(vec3(-0.1F), vec3(0.1F)); });
        app.tick();
        speaker.render(1.0 / 60);
    };
    return median_ms(600, move_and_mix, [&] { app.present(); });
}

double time_mixing() {
    Speaker speaker = Speaker::offline();
    speaker.add("hum", hum()).require();
    for (std::size_t i = 0; i < Speaker::max_playing; ++i) speaker.play("hum", {.speed = 0.93F});
    return median_ms(600, [] {}, [&] { speaker.render(1.0 / 60); });
}

}  // namespace

int main() {
    const bench::AgainstHorde report;
    report.print("10,000 moving sources that loop, a frame", time_sources(10'000, true));
    report.print("10,000 that play once, a frame", time_sources(10'000, false));
    report.print("Mixing 32 resampled voices, 1/60 s", time_mixing());
}
