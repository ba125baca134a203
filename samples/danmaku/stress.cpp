#include "danmaku/stress.hpp"

#include "danmaku/armory.hpp"
#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

constexpr float bullets_per_view = 10'000;

/// A bullet from one arm of one of the emitters that stand in a grid over the field, and fire `pattern` without a
/// break.
StressBullet stress_bullet(std::size_t kind, const Pattern& pattern, int born, int lifetime, Game& game) {
    const auto across = static_cast<std::uint32_t>(2 * game.field.x / half_view.x);
    const vec2 cell{game.random.below(across), game.random.below(across)};
    const auto arm = static_cast<float>(game.random.below(pattern.count));
    const float volleys = static_cast<float>(born % (360 * pattern.every)) / static_cast<float>(pattern.every);
    return {kind, ((2.0F * cell + 1.0F) / static_cast<float>(across) - 1.0F) * game.field,
            pattern.speed * heading(pattern.turn * volleys + arm * 360 / static_cast<float>(pattern.count)),
            born + lifetime};
}

void top_up(World& world) {
    Game& game = world.singleton<Game>();
    if (game.mode != Mode::stress || !game.playing()) return;
    Armory& armory = world.singleton<Armory>();
    const auto alive = static_cast<int>(world.query<Bullet>().count());
    top_up_bullets(world.singleton<const Script>(), game, alive, world.singleton<const Rules>().stress,
                   [&](const StressBullet& each) {
                       launch(world, armory.prefabs[each.kind], each.place, each.velocity, each.expiry);
                       ++armory.fired;
                   });
}

}  // namespace

vec2 stress_field(int bullets) {
    return half_view * std::sqrt(std::max(static_cast<float>(bullets) / bullets_per_view, 1.0F));
}

void top_up_bullets(const Script& script, Game& game, int alive, int wanted,
                    FunctionRef<void(const StressBullet&)> make) {
    if (script.patterns.empty()) return;
    const Pattern& pattern = script.patterns.front();
    int missing = wanted - alive;
    for (auto shares = static_cast<int>(pattern.bullets.size()); shares > 0; --shares) {
        const BulletKind* const kind =
            named(script.bullets, pattern.bullets[(shares + game.clock) % pattern.bullets.size()]);
        if (!kind) continue;
        const int lifetime = ticks_in(kind->lifetime);
        for (int left = missing / shares; left > 0; --left, --missing) {
            // The first bullets get random ages, or they would all end in one tick, again and again.
            const int born = game.clock - (alive == 0 ? static_cast<int>(game.random.below(lifetime)) : 0);
            make(stress_bullet(kind - script.bullets.data(), pattern, born, lifetime, game));
        }
    }
}

// The system comes last, after all that end bullets, so that the count is whole at the end of every tick.
void add_stress(App& app) { app.add_system("danmaku.stress", top_up).in(group).last(); }

}  // namespace danmaku
