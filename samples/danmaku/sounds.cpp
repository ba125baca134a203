#include "danmaku/sounds.hpp"

#include <shoal/audio.hpp>
#include <shoal/render.hpp>

#include "danmaku/state.hpp"

namespace danmaku {
namespace {

using namespace shoal;

void add_bleeps(Speaker& speaker) {
    SineOscillator tone;
    LowPassNoise noise;
    const auto add = [&](std::string_view name, float seconds, FunctionRef<float(float t)> wave) {
        const auto dying = [&](float t) { return wave(t) * std::exp(-4 * t / seconds); };
        speaker.add(name, synthesize(seconds, dying)).require();
    };
    add("graze", 0.05F, [&](float /*t*/) { return 0.08F * tone.next(2400, 1); });
    add("gem", 0.09F, [&](float t) { return 0.08F * tone.next(1200 + 5000 * t); });
    add("gain", 0.5F, [&](float t) { return 0.2F * tone.next(523 * (1 + std::floor(t * 12) / 4), 0.8F); });
    add("bomb", 1.3F, [&](float t) { return 0.6F * noise.next(90 + 3000 * std::exp(-4 * t)); });
    add("hit", 0.6F, [&](float t) { return 0.3F * tone.next(900 * std::exp(-5 * t), 3); });
    add("alarm", 1.6F, [&](float t) { return 0.25F * tone.next(330 + 220 * glm::fract(2.5F * t), 1.4F); });
}

/// The system "danmaku.sounds", which hears what has changed since the last frame.
class PlaySounds {
public:
    void update(const Game& game, const Player& player, Speaker& speaker) {
        const Game game_before = std::exchange(game_, game);
        const Player before = std::exchange(player_, player);
        if (!game_before.playing() || game.clock < game_before.clock) return;
        const PlayOptions at_ship{.pan = 0.6F * std::clamp(player.place.x / half_view.x, -1.0F, 1.0F)};
        if (player.grazes > before.grazes) speaker.play("graze", at_ship);
        if (player.power > before.power) speaker.play("gem", at_ship);
        if (player.guns() > before.guns() || player.lives > before.lives) speaker.play("gain");
        if (player.bombs < before.bombs) speaker.play("bomb");
        if (player.hits > before.hits) speaker.play("hit", at_ship);
        if (game.act != game_before.act && game.act != Act::waves)
            speaker.play(game.act == Act::boss ? "alarm" : "gain");
    }

private:
    Game game_;
    Player player_;
};

}  // namespace

void add_sounds(App& app) {
    if (!app.world().singleton<Window>().on_screen()) return;
    app.add_plugin(AudioPlugin{});
    add_bleeps(app.world().singleton<Speaker>());
    app.add_system("danmaku.sounds", PlaySounds()).in(groups::presentation);
}

}  // namespace danmaku
