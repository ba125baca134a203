// A bell that rings as a ball bounces, a humming lamp, and music. With a path, the music is that file's. The mix is
// written to sounds.wav.

#include <shoal/audio.hpp>
#include <shoal/transform.hpp>

#include <cmath>

using namespace shoal;

struct Bounce {
    vec3 place{0};
};
SHOAL_REFLECT(Bounce, place);

static void bounce(const Time& time, EventWriter<Bounce>& bounces) {
    if (time.tick % 30 == 0) bounces.send({{static_cast<float>(time.tick) / 10 - 6, 0, -2}});
}

static void ring(EventReader<EventUpdate<Bounce>>& bounces, Speaker& speaker) {
    for (const EventUpdate<Bounce>& update : bounces.read())
        speaker.play(update, "ping", {.position = update.event.place});
}

static void add_sounds(Speaker& speaker) {
    SineOscillator tone;
    const Sound ping = synthesize(0.3F, [&](float t) { return 0.4F * tone.next(880) * std::exp(-15 * t); });
    speaker.add("ping", ping).require();
    speaker.add("hum", synthesize(1, [&](float /*t*/) { return 0.1F * tone.next(100, 2); })).require();
    speaker.add("theme", synthesize(2, [&](float t) { return 0.1F * tone.next(t < 1 ? 220 : 330); })).require();
}

int main(int argc, char** argv) {
    App app;
    World& world = app.world();
    world.set_singleton(Speaker::offline());

    app.add_plugin(AudioPlugin{});
    Speaker& speaker = world.singleton<Speaker>();
    add_sounds(speaker);
    if (argc > 1) speaker.load("theme", argv[1]).require();
    speaker.play_music("theme");
    const VoiceHandle engine = speaker.play("hum", {.volume = 0.5F, .loop = true});
    speaker.set_speed(engine, 2, 1.5F);  // An octave up, over one and a half seconds.

    world.spawn(SoundSource{.sound = "hum", .max_distance = 20}, Position{{4, 2, 0}}, LocalToWorld{});
    app.add_system("bounce", bounce);
    app.add_system("ring", ring).in(groups::presentation);

    Sound mix{.channels = 2};
    for (int frame = 0; frame < 120; ++frame) {
        app.frame(1.0 / 60);
        const Sound piece = speaker.render(1.0 / 60);
        mix.samples.insert(mix.samples.end(), piece.samples.begin(), piece.samples.end());
    }
    save_sound(mix, "sounds.wav").require();
}
