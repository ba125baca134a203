#include <shoal/audio.hpp>
#include <shoal/render.hpp>

#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

void add_all(Speaker& speaker) {
    SineOscillator tone;
    LowPassNoise noise;
    const auto add = [&](std::string_view name, float seconds, FunctionRef<float(float t)> wave) {
        speaker.add(name, synthesize(seconds, wave)).require();
    };
    const auto swell = [](float share) { return std::pow(std::abs(std::sin(math::pi * share)), 2.0F); };
    // A bubble rings higher as it rises and shrinks.
    add("bubble", 0.16F, [&](float t) { return 0.25F * tone.next(380 + 3200 * t) * std::exp(-28 * t); });
    add("lunge", 1.5F, [&](float t) { return 0.6F * noise.next(120 + 260 * t) * swell(t / 1.5F); });
    add("splash", 1.4F, [&](float t) { return 0.8F * noise.next(300 + 2600 * std::exp(-4 * t)) * std::exp(-3 * t); });
    add("breath", 0.9F, [&](float t) { return 0.35F * noise.next(1500 - 900 * t) * swell(std::sqrt(t / 0.9F)); });
    add("catch", 0.12F, [&](float t) { return 0.2F * tone.next(660, 0.6F) * std::exp(-30 * t); });
    add("song", 2.8F, [&](float t) {
        const float hertz = 170 + 190 * swell(t / 3.6F) + 5 * std::sin(34 * t);
        return 0.22F * tone.next(hertz, 1.1F) * swell(t / 2.8F);
    });
}

/// A system that plays a sound for what has changed since the last frame.
class PlaySounds {
public:
    void update(Query<const Whale, const Position> pod, Query<const Splash, const LocalToWorld> splashes,
                const Round& round, const Time& time, Speaker& speaker) {
        const std::uint64_t ticks = time.tick - std::exchange(tick_, time.tick);
        const float passed = static_cast<float>(ticks) * time.dt;
        if (ticks == 0 || passed > 0.5F) return;
        const auto play = [&](std::string_view name, vec3 place, float volume, float speed) {
            speaker.play(
                name, {.volume = volume, .speed = speed, .position = place, .min_distance = 18, .max_distance = 400});
        };

        pod.each([&](const Whale& whale, const Position& at) {
            const Whale before = std::exchange(heard_.at(whale.place), whale);
            if (whale.blowing && random_.uniform() < 14 * passed)
                play("bubble", at.value, 1, random_.uniform(0.5F, 1.6F));
            if (whale.lunging() && !before.lunging()) play("lunge", at.value, 1, random_.uniform(0.9F, 1.1F));
            if (whale.breath > before.breath && before.breath < 0.8F && round.seconds - breathed_.at(whale.place) > 3) {
                breathed_.at(whale.place) = round.seconds;
                play("breath", at.value, 1, 1);
            }
            // A greater mouthful rings higher.
            if (whale.mouthful > before.mouthful)
                play("catch", at.value, whale.played ? 1 : 0.3F,
                     1 + std::min(static_cast<float>(whale.mouthful) / 120, 1.5F));
        });
        const std::vector<Entity> old_splashes = std::exchange(splashes_, {});
        splashes.each([&](Entity entity, const Splash& splash, const LocalToWorld& matrix) {
            splashes_.push_back(entity);
            if (splash.age < 0.5F && std::ranges::count(old_splashes, entity) == 0)
                play("splash", matrix.value[3], splash.strength, 1);
        });
        if (std::exchange(stage_, round.stage) != round.stage) {
            breathed_ = {};
            speaker.play("song");
        } else if (random_.uniform() < passed / 20) {
            speaker.play("song", {0.35F, random_.uniform(-1, 1), random_.uniform(0.5F, 1.2F)});
        }
    }

private:
    std::uint64_t tick_ = 0;
    Stage stage_ = Stage::empty;
    std::array<Whale, max_whales> heard_;
    /// When in the round each whale was last heard to breathe.
    std::array<double, max_whales> breathed_ = {};
    std::vector<Entity> splashes_;
    Random random_{6};
};

}  // namespace

void add_sounds(App& app) {
    World& world = app.world();
    if (!world.singleton<Window>().on_screen()) return;
    app.add_plugin(AudioPlugin{});
    add_all(world.singleton<Speaker>());
    app.add_system("whales.sounds", PlaySounds()).in(groups::presentation);
}

}  // namespace whales
