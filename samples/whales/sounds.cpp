#include <shoal/audio.hpp>
#include <shoal/render.hpp>

#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr float sample_seconds = 1.0F / Sound::rate;

/// A sound sampled from `wave(t)`, which is called for each moment in turn. The sound fades in and out, so that it does
/// not click.
Sound synthesise(float seconds, FunctionRef<float(float t)> wave) {
    Sound sound;
    for (int i = 0; static_cast<float>(i) * sample_seconds < seconds; ++i) {
        const float t = static_cast<float>(i) * sample_seconds;
        sound.samples.push_back(wave(t) * std::min({t / 0.004F, (seconds - t) / 0.03F, 1.0F}));
    }
    return sound;
}

/// A sine oscillator whose pitch may glide, with phase modulation for overtones.
class Oscillator {
public:
    float next(float hertz, float overtones = 0) {
        phase_ = wrapped(phase_ + 2 * math::pi * hertz * sample_seconds);
        return std::sin(phase_ + overtones * std::sin(phase_));
    }

private:
    float phase_ = 0;
};

/// White noise through a two-pole low-pass filter, at about the same loudness for any cutoff.
class LowPassNoise {
public:
    float next(float hertz) {
        const float share = std::min(2 * math::pi * hertz * sample_seconds, 1.0F);
        first_ += share * (random_.uniform(-1, 1) - first_);
        second_ += share * (first_ - second_);
        return second_ / std::sqrt(share);
    }

private:
    Random random_{5};
    float first_ = 0;
    float second_ = 0;
};

void add_all(Speaker& speaker) {
    Oscillator tone;
    LowPassNoise noise;
    const auto add = [&](std::string_view name, float seconds, FunctionRef<float(float t)> wave) {
        speaker.add(name, synthesise(seconds, wave)).require();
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
                const Round& round, const Camera& camera, const Time& time, Speaker& speaker) {
        const std::uint64_t ticks = time.tick - std::exchange(tick_, time.tick);
        const float passed = static_cast<float>(ticks) * time.dt;
        if (ticks == 0 || passed > 0.5F) return;
        const auto play = [&](std::string_view name, vec3 place, float volume, float speed) {
            const vec3 way = place - camera.eye();
            const float distance = glm::length(way) + 1;
            speaker.play(name,
                         {volume * std::min(18 / distance, 1.0F), glm::dot(way, camera.axes()[0]) / distance, speed});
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
    add_all(world.set_singleton(Speaker::open()));
    app.add_system("whales.sounds", PlaySounds()).in(groups::presentation);
}

}  // namespace whales
