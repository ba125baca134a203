#include "music.hpp"
#include "players.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

void add_effect_sounds(Speaker& speaker) {
    SineOscillator tone;
    LowPassNoise noise;
    Random random(3);
    const auto add = [&](std::string_view name, float seconds, FunctionRef<float(float t)> wave) {
        speaker.add(name, synthesize(seconds, wave)).require();
    };
    const auto decay = [](float t, float rate) { return std::exp(-rate * t); };
    add("shot", 0.25F, [&](float t) {
        return (0.3F * noise.next(500 + 7000 * decay(t, 40)) + 0.2F * tone.next(70 + 160 * decay(t, 50))) *
               decay(t, 22);
    });
    add("volley", 0.55F, [&](float t) {
        return (0.55F * noise.next(250 + 5000 * decay(t, 18)) + 0.3F * tone.next(48 + 110 * decay(t, 30))) *
               decay(t, 9);
    });
    add("flame", 0.3F, [&](float t) { return 0.14F * noise.next(700) * std::sin(math::pi * t / 0.3F); });
    add("beam", 0.6F,
        [&](float t) { return 0.25F * tone.next(110 + 1900 * decay(t, 14), 3 * decay(t, 5)) * decay(t, 6); });
    add("burst", 0.7F, [&](float t) {
        return (0.5F * noise.next(120 + 900 * decay(t, 9)) + 0.25F * tone.next(60 + 25 * std::sin(90 * t))) *
               decay(t, 6);
    });
    add("slam", 1.5F, [&](float t) {
        return (0.4F * noise.next(90) + 0.55F * tone.next(30 + 70 * decay(t, 12), decay(t, 4))) * decay(t, 3);
    });
    add("ricochet", 0.2F, [&](float t) { return 0.08F * tone.next(2900 - 4000 * t, 1.3F) * decay(t, 20); });
    add("splat", 0.16F, [&](float t) { return 0.35F * noise.next(200 + 1400 * decay(t, 25)) * decay(t, 20); });
    add("blast", 1.8F, [&](float t) {
        return (0.8F * noise.next(70 + 2200 * decay(t, 7)) + 0.3F * tone.next(34 + 50 * decay(t, 9))) * decay(t, 3);
    });
    add("chime", 0.45F, [&](float t) { return 0.15F * tone.next(t < 0.07F ? 880 : 1320, 0.4F) * decay(t, 8); });
    add("wound", 0.22F, [&](float t) { return 0.3F * tone.next(150 - 330 * t, 2.2F) * decay(t, 11); });
    add("groan", 1.1F, [&](float t) {
        const float swell = std::sin(math::pi * t / 1.1F);
        return 0.1F * swell * tone.next(74 + 26 * swell + 20 * noise.next(40), 1.5F + 2 * swell);
    });
    float crack = 0;
    add("fire", 3, [&](float /*t*/) {
        crack = random.uniform() < 12.0F / Sound::rate ? random.uniform(0, 0.2F) : crack * 0.99F;
        return 0.03F * noise.next(260) + crack * random.uniform(-1, 1);
    });
    speaker.add("horn", horn(45, 2)).require();
}

/// The system "horde.sounds".
class PlaySounds {
public:
    void update(const World& world, EventReader<EventUpdate<Effect>>& effects, Speaker& speaker) {
        for (const EventUpdate<Effect>& update : effects.read()) play_effect(update, speaker);
        follow_siege(world.singleton<Siege>(), speaker);

        const Entity own = player_in(world, own_seat(world));
        const float since_wound = own ? world.get<Player>(own).since_wound : 0;
        if (own && since_wound < since_wound_ && since_wound_ > 0.2F) speaker.play("wound", {.priority = 1});
        since_wound_ = since_wound;

        const std::uint64_t quarter = world.singleton<Time>().tick / 15;
        if (std::exchange(quarter_, quarter) != quarter) groan(world, speaker);
    }

private:
    void play_effect(const EventUpdate<Effect>& update, Speaker& speaker) {
        // In the order of EffectKind. The pellets have their volley's sound.
        constexpr std::string_view names[] = {"shot",   "ricochet", "splat", "blast", "chime", "",
                                              "volley", "flame",    "beam",  "burst", "slam"};
        const std::string_view name = names[static_cast<std::size_t>(update.event.kind)];
        if (name.empty()) return;
        const bool is_blast = name == "blast" || name == "burst" || name == "slam";
        speaker.play(update, name,
                     {.speed = random_.uniform(0.92F, 1.08F),
                      .priority = is_blast                                ? 1
                                  : name == "splat" || name == "ricochet" ? -1
                                                                          : 0,
                      .position = update.event.place,
                      .min_distance = is_blast ? 14.0F : 6.0F});
    }

    void follow_siege(const Siege& siege, Speaker& speaker) {
        if (std::exchange(phase_, siege.phase) == siege.phase) return;
        if (siege.phase == Phase::assault || siege.phase == Phase::lost)
            speaker.play("horn", {.volume = 0.25F, .speed = siege.phase == Phase::lost ? 0.7F : 1, .priority = 1});
        siege.phase == Phase::lost ? speaker.stop_music()
                                   : void(speaker.play_music(siege.phase == Phase::assault ? "assault" : "respite"));
    }

    /// One enemy groans, the likelier the nearer it is. A source on each would make every enemy larger.
    void groan(const World& world, Speaker& speaker) {
        const vec3 ears = speaker.listeners()[0].position;
        std::optional<vec3> chosen;
        float least = 30;
        world.query<With<Enemy>, const Position>().each([&](const Position& at) {
            const float distance = glm::distance(at.value, ears);
            if (distance >= least) return;
            const float drawn = distance * random_.uniform(1, 4);
            if (drawn < least) chosen = at.value;
            least = std::min(least, drawn);
        });
        if (chosen) speaker.play("groan", {.speed = random_.uniform(0.7F, 1.4F), .priority = -1, .position = chosen});
    }

    Random random_{7};
    std::optional<Phase> phase_;
    float since_wound_ = 0;
    /// The simulated time of the last frame, in quarters of a second.
    std::uint64_t quarter_ = 0;
};

}  // namespace

void add_sounds(App& app) {
    World& world = app.world();
    app.add_plugin(AudioPlugin{});
    auto& speaker = world.singleton<Speaker>();
    add_effect_sounds(speaker);
    speaker.add("respite", compose_respite()).require();
    speaker.add("assault", compose_assault()).require();
    app.add_system("horde.sounds", PlaySounds()).in(groups::presentation);
}

}  // namespace horde
