#include "danmaku/picture.hpp"

#include "danmaku/art.hpp"
#include "danmaku/danmaku.hpp"
#include "danmaku/hud.hpp"

namespace danmaku {
namespace {

using namespace shoal;

constexpr vec2 upright{0, 1};
constexpr vec3 ship_color{0.25F, 0.75F, 1};

/// The drawing order, from back to front. Bullets lie over all but the hit box, since they are what the player must
/// see.
enum class Layer : std::uint8_t { sky, gems, enemies, ship, bullets, hit_box };

/// The part of the field that shows, at the moment between two ticks that the picture is of.
struct Viewport {
    Viewport(const Game& game, const Player& player, const LocalPlayer& local, const Frame& frame)
        : lag(game.paused() ? 0 : frame.lag),
          ship(player.place - player.step * lag),
          half(local.overview ? game.field : half_view),
          center(glm::clamp(ship, half - game.field, game.field - half)) {}

    /// How far the frame is behind the simulation, in ticks.
    float lag;
    vec2 ship;
    vec2 half;
    vec2 center;
};

void aim_camera(Query<const Flash> flashes, const Game& game, const Player& player, const LocalPlayer& local,
                const Frame& frame, const Canvas& canvas, Camera& camera) {
    float shake = 0;
    flashes.each([&](const Flash& flash) {
        const float left = 1 - static_cast<float>(game.clock - flash.began) / Flash::ticks;
        shake = std::max(shake, 0.06F * (flash.size - 1.5F) * left * left);
    });
    const Viewport viewport(game, player, local, frame);
    const float aside = (canvas.size().x / 2 - Layout(canvas).middle) / canvas.size().y * 2 * viewport.half.y;
    const vec2 jolt = shake * heading(static_cast<float>(game.clock % 360 * 137));
    camera = Camera::flat(2 * viewport.half.y, viewport.center + vec2(aside, 0) + jolt);
}

/// Instances of one Look, gathered so that the Canvas gets them in one call.
struct SpriteBatch {
    Look look;
    std::vector<LocalToWorld> matrices = {};
    std::vector<Tint> tints = {};

    void add(Layer layer, vec2 place, vec2 size, vec4 color, vec2 up = upright) {
        const vec3 origin(place, 0.1F * static_cast<float>(layer));
        matrices.push_back({{vec3(up.y, -up.x, 0) * size.x, vec3(up, 0) * size.y, vec3(0, 0, size.x), origin}});
        tints.push_back({color});
    }

    void flush(Canvas& canvas) {
        if (!matrices.empty()) canvas.draw(look, matrices, tints);
        matrices.clear();
        tints.clear();
    }
};

/// One batch for each Look. The batches keep their memory from frame to frame.
struct SpriteBatches {
    SpriteBatches() {
        for (std::size_t i = 0; i < glyph_count; ++i) {
            solids[i].look = look_of(static_cast<Glyph>(i), Blend::mix);
            lights[i].look = look_of(static_cast<Glyph>(i), Blend::add);
        }
        // The hit box needs a Look of its own, so that it is sorted apart from the bullets that share its glyph.
        hit_box.look.shine = 0;
    }

    void flush(Canvas& canvas) {
        for (SpriteBatch* const batch : {&nebula, &specks, &hit_box}) batch->flush(canvas);
        for (SpriteBatch& batch : solids) batch.flush(canvas);
        for (SpriteBatch& batch : lights) batch.flush(canvas);
    }

    SpriteBatch nebula{nebula_look()};
    SpriteBatch specks{speck_look()};
    SpriteBatch hit_box{look_of(Glyph::orb, Blend::mix)};
    std::array<SpriteBatch, glyph_count> solids;
    std::array<SpriteBatch, glyph_count> lights;
};

/// Fills the sprite batches with one frame of the field.
class Painter {
public:
    Painter(const World& world, SpriteBatches& batches) : world_(world), batches_(batches) {}

    void paint() {
        paint_sky();
        world_.query<const Gem, const Position>().each([&](const Gem& gem, const Position& position) {
            solid(Glyph::gem, Layer::gems, glide(position, gem.step), 0.36F, {0.2F, 0.95F, 0.65F, 0.9F});
        });
        paint_enemies();
        if (game_.screen != Screen::title && game_.screen != Screen::lost) paint_ship();
        paint_bullets();
        world_.query<const Flash, const Position>().each(
            [&](Entity entity, const Flash& flash, const Position& at) { paint_flash(flash, at.value, entity.index); });
        world_.query<const Shockwave, const Position>().each([&](const Shockwave& wave, const Position& position) {
            const float age = since(wave.began);
            const vec3 color = wave.damage > 0 ? vec3(0.3F, 1, 0.75F) : vec3(0.6F, 0.6F, 0.9F);
            light(Glyph::halo, position.value, Shockwave::growth * age / 0.94F, {color, 1 - age / Shockwave::ticks});
        });
    }

private:
    void paint_sky() {
        // One stage's sky melts into the next.
        const float melted =
            game_.act == Act::waves && game_.stage > 0 ? std::min(since(game_.act_began) / 120, 1.0F) : 1;
        const vec3 sky = glm::mix(sky_of(game_.stage - 1), sky_of(game_.stage), melted);
        batches_.nebula.add(Layer::sky, viewport_.center, viewport_.half + 1.0F, {sky, cycle(6000)});

        Random random(1);
        for (int star = 0; star < 90; ++star) {
            const vec3 pick = random.in_box(vec3(0), vec3(1));
            const float nearness = pick.z * pick.z;
            const float fallen = glm::fract(pick.y + cycle(900 - static_cast<int>(740 * nearness)));
            const vec2 place = viewport_.center + viewport_.half * vec2(2 * pick.x - 1, 1.05F - 2.1F * fallen);
            batches_.specks.add(Layer::sky, place, {0.022F, 0.03F + 0.22F * nearness}, {0.7F, 0.8F, 1, 0.3F});
        }
    }

    void paint_enemies() {
        world_.query<const Raider, const Enemy, const Position>().each(
            [&](const Raider& raider, const Enemy& enemy, const Position& position) {
                const Foe* const foe = numbered(script_.foes, raider.foe);
                if (!foe) return;
                const vec2 up = foe->figure == Figure::wheel ? heading(360 * cycle(200))
                                                             : glm::normalize(vec2(6 * enemy.step.x, -1));
                solid(static_cast<Glyph>(foe->figure), Layer::enemies, glide(position, enemy.step), 1.55F * foe->radius,
                      flinch(enemy, foe->color), up);
            });
        const Stage* const stage = numbered(script_.stages, game_.stage);
        world_.query<const Enemy, const Position, With<Boss>>().each([&](const Enemy& enemy, const Position& position) {
            const vec3 color = stage ? stage->boss_color : vec3(1);
            const vec2 place = glide(position, enemy.step);
            light(Glyph::sigil, place, 3.7F + 0.2F * heading(360 * cycle(190)).x, {color, 0.4F},
                  heading(360 * cycle(500)));
            solid(Glyph::boss, Layer::enemies, place, 2.7F, flinch(enemy, color),
                  glm::normalize(vec2(3 * enemy.step.x, 1)));
        });
    }

    void paint_ship() {
        const vec2 place = viewport_.ship;
        const float alpha = player_.shield % 8 < 4 ? 1 : 0.45F;
        const vec3 color = player_.doom > 0 ? vec3(1, 0.1F, 0.1F) : ship_color;
        solid(Glyph::ship, Layer::ship, place, 0.85F, {color, alpha}, glm::normalize(vec2(player_.step.x, 1)));
        light(Glyph::shot, place - vec2(0, 0.95F), 0.6F + 0.1F * cycle(3), {1, 0.55F, 0.2F, 0.9F});
        const bool slow = world_.singleton<Controls>().slow;
        batches_.hit_box.add(Layer::hit_box, place, vec2(Player::hit_radius * (slow ? 3.2F : 2.2F)),
                             {1, 0.1F, 0.3F, 1});
        if (slow) light(Glyph::halo, place, Player::graze_radius / 0.94F, {ship_color, 0.6F});
        if (player_.shield > 0)
            light(Glyph::halo, place, 0.9F + static_cast<float>(player_.shield) / 150, {color, 0.7F});

        world_.query<const Position, const Velocity, With<Shot>>().each([&](const Position& at,
                                                                            const Velocity& velocity) {
            light(Glyph::shot, glide(at, velocity.value * tick_seconds), 0.8F, {ship_color, 0.45F}, way_of(velocity));
        });
    }

    void paint_bullets() {
        // Smaller than a few pixels, a glyph would cost far more than it shows.
        const bool as_specks = viewport_.half.y > 3 * half_view.y;
        const vec2 twirl = heading(360 * cycle(90));
        world_.query<const BulletKind, const Position, const Velocity, const Expiry, With<Bullet>>().each(
            [&](const BulletKind& kind, const Position& position, const Velocity& velocity, const Expiry& expiry) {
                const vec2 place = glide(position, velocity.value * tick_seconds);
                const float size = kind.radius * (kind.figure == Figure::rice   ? 3.6F
                                                  : kind.figure == Figure::ring ? 2.1F
                                                                                : 2.6F);
                if (glm::any(glm::greaterThan(glm::abs(place - viewport_.center), viewport_.half + size))) return;
                if (as_specks) return batches_.specks.add(Layer::bullets, place, vec2(kind.radius), {kind.color, 0.2F});
                const vec2 up = kind.figure == Figure::star ? twirl : way_of(velocity);
                const float alpha = std::min(0.3F - since(expiry.tick) / 12, 1.0F);
                solid(static_cast<Glyph>(kind.figure), Layer::bullets, place, size, {kind.color, alpha}, up);
            });
    }

    void paint_flash(const Flash& flash, vec2 place, std::uint64_t seed) {
        const float age = std::max(since(flash.began), 0.0F) / std::min(16 + 14 * flash.size, float{Flash::ticks});
        if (age >= 1) return;
        const float left = 1 - age;
        const float spread = flash.size * (1 - left * left * left);
        light(Glyph::glow, place, 1.6F * flash.size * left, {flash.color, left});
        if (flash.size < 0.3F) return;
        if (flash.size > 0.5F) light(Glyph::halo, place, 1.5F * spread, {flash.color, left * left});
        Random random(flash.began, seed);
        for (int spark = static_cast<int>(std::min(12 * flash.size, 100.0F)); spark > 0; --spark) {
            const vec2 way = heading(random.uniform(0, 360));
            const float reach = random.uniform(0.8F, 2.8F);
            light(Glyph::shot, place + way * reach * spread, (0.3F + 0.12F * flash.size) * left, {flash.color, left},
                  way);
        }
    }

    void solid(Glyph glyph, Layer layer, vec2 place, float size, vec4 color, vec2 up = upright) {
        batches_.solids[static_cast<std::size_t>(glyph) % glyph_count].add(layer, place, vec2(size), color, up);
    }

    void light(Glyph glyph, vec2 place, float size, vec4 color, vec2 up = upright) {
        batches_.lights[static_cast<std::size_t>(glyph)].add(Layer::ship, place, vec2(size), color, up);
    }

    vec2 glide(const Position& position, vec2 step) const { return vec2(position.value) - step * viewport_.lag; }
    /// The ticks from a moment of the game's clock to this frame.
    float since(int moment) const { return static_cast<float>(game_.clock - moment) - viewport_.lag; }
    /// A sawtooth wave that rises from 0 to 1 in `ticks`.
    float cycle(int ticks) const {
        return (static_cast<float>(game_.clock % ticks) - viewport_.lag) / static_cast<float>(ticks);
    }

    vec4 flinch(const Enemy& enemy, vec3 color) const {
        return {glm::mix(color, vec3(1), since(enemy.hurt_at) < 2.5F ? 0.45F : 0), 1};
    }

    vec3 sky_of(int index) const {
        const Stage* const stage = numbered(script_.stages, index);
        return stage ? stage->sky : Stage().sky;
    }

    static vec2 way_of(const Velocity& velocity) {
        const float speed = glm::length(vec2(velocity.value));
        return speed > 0 ? vec2(velocity.value) / speed : upright;
    }

    const World& world_;
    SpriteBatches& batches_;
    const Script& script_ = world_.singleton<Script>();
    const Game& game_ = world_.singleton<Game>();
    const Player& player_ = world_.singleton<Player>();
    Viewport viewport_{game_, player_, world_.singleton<LocalPlayer>(), world_.singleton<Frame>()};
};

class PaintField {
public:
    void update(const World& world, Canvas& canvas) {
        Painter(world, batches_).paint();
        batches_.flush(canvas);
    }

private:
    SpriteBatches batches_;
};

}  // namespace

void add_picture(App& app) {
    app.add_system("danmaku.camera", aim_camera).in(groups::presentation);
    app.add_system("danmaku.picture", PaintField()).in(groups::presentation);
}

}  // namespace danmaku
