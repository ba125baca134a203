// Fire, smoke and sparks, and the light that they throw.

#include <shoal/audio.hpp>
#include <shoal/scene/prefab_file.hpp>

#include "figures.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "players.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr vec3 firelight{1, 0.68F, 0.38F};
constexpr float torch_candela = 15;

struct Emitters {
    ParticleEmitter sparks{.burst = 12,
                           .lifetime = {0.15F, 0.5F},
                           .speed = {2, 7},
                           .spread = 1.2F,
                           .gravity = -12.0F * up,
                           .size = {0.05F, 0.02F},
                           .color = {{1, 0.9F, 0.6F, 1}, {1, 0.45F, 0.1F, 1}},
                           .brightness = 8,
                           .stretch = 0.03F,
                           .softness = 0};
    ParticleEmitter gore{.burst = 7,
                         .lifetime = {0.3F, 0.5F},
                         .speed = {1.5F, 4.5F},
                         .spread = 0.9F,
                         .gravity = -12.0F * up,
                         .size = {0.26F, 0.1F},
                         .color = {{0.45F, 0.8F, 0.15F, 1}},
                         .size_variation = 0.5F,
                         .blend = Blend::mix,
                         .softness = 0};
    ParticleEmitter sparkle{.burst = 24,
                            .lifetime = {0.4F, 0.8F},
                            .speed = {1.5F, 4},
                            .spread = 0.7F,
                            .radius = 0.3F,
                            .drag = 2,
                            .size = {0.14F, 0},
                            .color = {{0.6F, 1, 0.8F, 1}},
                            .brightness = 4,
                            .softness = 0};
    ParticleEmitter tracer{.burst = 1,
                           .spread = 0,
                           .size = {0.07F},
                           .color = {{1, 0.8F, 0.4F, 1}},
                           .brightness = 6,
                           .stretch = 0.04F,
                           .softness = 0};

    ParticleEmitter jet{.burst = 9,
                        .lifetime = {0.25F, 0.45F},
                        .spread = 0.16F,
                        .gravity = 4.0F * up,
                        .size = {0.2F, 1.1F, 1.7F},
                        .color = {{1, 0.8F, 0.5F, 0.5F}, {1, 0.4F, 0.1F, 0.35F}, {0.5F, 0.1F, 0, 0}},
                        .size_variation = 0.3F,
                        .brightness = 1.8F,
                        .softness = 0.5F};
    ParticleEmitter beam{.burst = 1,
                         .lifetime = {0.3F, 0.4F},
                         .speed = {4, 4},
                         .spread = 0,
                         .size = {0.22F, 0},
                         .color = {{0.5F, 0.85F, 1, 1}},
                         .brightness = 3,
                         .stretch = 0.2F,
                         .softness = 0};

    // A blast, a bloater's burst and a warlord's slam, each for a radius of 1.
    ParticleEmitter bile{.burst = 30,
                         .lifetime = {0.4F, 0.9F},
                         .speed = {1, 4},
                         .spread = 1.8F,
                         .drag = 6,
                         .size = {0.25F, 0.6F, 0.7F},
                         .color = {{0.9F, 1, 0.3F, 0.6F}, {0.4F, 0.7F, 0.1F, 0.3F}, {0.2F, 0.3F, 0, 0}},
                         .size_variation = 0.4F,
                         .softness = 0.8F};
    ParticleEmitter dust{.burst = 3,
                         .lifetime = {0.35F, 0.6F},
                         .speed = {3, 4.5F},
                         .spread = 0.1F,
                         .drag = 4,
                         .size = {0.08F, 0.25F},
                         .color = {{0.8F, 0.5F, 1, 0.7F}, {0.4F, 0.2F, 0.7F, 0}},
                         .brightness = 2,
                         .softness = 0.5F};
    ParticleEmitter fireball{.burst = 26,
                             .lifetime = {0.3F, 0.6F},
                             .speed = {1, 4},
                             .spread = 1.7F,
                             .gravity = 5.0F * up,
                             .drag = 7,
                             .size = {0.4F, 0.9F, 0.8F},
                             .color = {{1, 0.85F, 0.5F, 0.8F}, {1, 0.4F, 0.1F, 0.5F}, {0.5F, 0.1F, 0, 0}},
                             .size_variation = 0.3F,
                             .brightness = 2,
                             .softness = 0.8F};
    ParticleEmitter smoke{.burst = 14,
                          .lifetime = {1.2F, 2.4F},
                          .speed = {0.5F, 2.5F},
                          .spread = 1.5F,
                          .gravity = 6.0F * up,
                          .drag = 5,
                          .size = {0.4F, 1, 1.3F},
                          .color = {{0.2F, 0.15F, 0.12F, 0},
                                    {0.12F, 0.11F, 0.12F, 0.7F},
                                    {0.14F, 0.14F, 0.17F, 0.4F},
                                    {0.15F, 0.15F, 0.2F, 0}},
                          .size_variation = 0.3F,
                          .blend = Blend::mix,
                          .softness = 1};

    // A torch.
    ParticleEmitter flame{.rate = 40,
                          .lifetime = {0.3F, 0.55F},
                          .speed = {0.3F, 0.7F},
                          .spread = 0.4F,
                          .radius = 0.06F,
                          .gravity = 2.5F * up,
                          .size = {0.26F, 0.32F, 0.08F},
                          .color = {{1, 0.75F, 0.35F, 0.5F}, {1, 0.45F, 0.1F, 0.5F}, {0.7F, 0.15F, 0, 0}},
                          .brightness = 2.5F,
                          .softness = 0};
    ParticleEmitter embers{.rate = 4,
                           .lifetime = {0.8F, 1.8F},
                           .speed = {0.8F, 1.8F},
                           .spread = 0.6F,
                           .gravity = {0.5F, 0.4F, 0},
                           .drag = 1,
                           .size = {0.05F, 0.02F},
                           .color = {{1, 0.7F, 0.3F, 1}, {1, 0.3F, 0, 0}},
                           .brightness = 6,
                           .stretch = 0.04F,
                           .softness = 0};
};

/// The system "horde.effects". It turns each Effect into particles, which go again if a rollback cancels it.
class ShowEffects {
public:
    void update(EventReader<EventUpdate<Effect>>& effects, const Time& time, Particles& particles, Blasts& blasts) {
        for (const EventUpdate<Effect>& update : effects.read()) {
            const Effect& effect = update.event;
            const Burst where{effect.place, effect.extent, 1, seconds_since(effect.tick, time)};
            switch (effect.kind) {
                case EffectKind::flame: particles.burst(update, jet_over(glm::length(effect.extent)), where); break;
                case EffectKind::beam: beam(update, where, particles); break;
                case EffectKind::volley: particles.burst(update, emitters_.sparks, where); break;
                case EffectKind::pellet:
                case EffectKind::tracer: particles.burst(update, tracer_over(glm::length(effect.extent)), where); break;
                case EffectKind::sparks: particles.burst(update, emitters_.sparks, where); break;
                case EffectKind::gore: particles.burst(update, emitters_.gore, where); break;
                case EffectKind::sparkle: particles.burst(update, emitters_.sparkle, where); break;
                case EffectKind::burst:
                case EffectKind::slam:
                case EffectKind::blast: blast(update, where, particles, blasts); break;
            }
        }
        std::erase_if(blasts.recent, [&](const EventUpdate<Effect>& each) {
            return each.event.tick > time.tick || seconds_since(each.event.tick, time) > Blasts::seconds;
        });
    }

private:
    const ParticleEmitter& tracer_over(float length) {
        constexpr float speed = 160;
        emitters_.tracer.speed = vec2(speed);
        emitters_.tracer.lifetime = vec2(std::max(length / speed, 0.02F));
        return emitters_.tracer;
    }

    const ParticleEmitter& jet_over(float length) {
        emitters_.jet.speed = vec2(1.5F, 2.3F) * length;
        return emitters_.jet;
    }

    void beam(const EventUpdate<Effect>& update, const Burst& where, Particles& particles) const {
        const int steps = 1 + static_cast<int>(4 * std::min(glm::length(where.direction), 100.0F));
        for (int i = 0; i < steps; ++i) {
            const vec3 place = where.position + where.direction * (static_cast<float>(i) / static_cast<float>(steps));
            particles.burst(update, emitters_.beam, {place, where.direction, 1, where.age});
        }
    }

    void blast(const EventUpdate<Effect>& update, const Burst& where, Particles& particles, Blasts& blasts) const {
        const Burst whole{where.position, up, glm::length(where.direction), where.age};
        if (update.event.kind == EffectKind::burst) {
            particles.burst(update, emitters_.bile, whole);
        } else if (update.event.kind == EffectKind::slam) {
            for (int i = 0; i < 32; ++i) {
                const vec3 out = math::direction_of(math::pi * static_cast<float>(i) / 16, 0);
                particles.burst(update, emitters_.dust, {whole.position + up * 0.5F, out, whole.scale, whole.age});
            }
        } else {
            particles.burst(update, emitters_.smoke, whole);
            particles.burst(update, emitters_.fireball, whole);
            for (int i = 0; i < 4; ++i)
                particles.burst(update, emitters_.sparks, {where.position, up, 2.5F, where.age});
        }
        std::erase_if(blasts.recent, [&](const EventUpdate<Effect>& each) { return each.id == update.id; });
        if (update.status != EventStatus::cancelled) blasts.recent.push_back(update);
    }

    Emitters emitters_;
};

/// The system "horde.torches". The keep has only a light for each, which this gives a stick, a flame, a flicker and a
/// crackle.
class BurnTorches {
public:
    void update(Query<PointLight, const LocalToWorld, With<PrefabNode>> torches, const Time& time,
                LocalObjects& locals) {
        const float seconds = static_cast<float>(time.tick % 100'000) * time.dt;
        const bool is_first = !std::exchange(are_lit_, true);
        torches.each([&](PointLight& light, const LocalToWorld& matrix) {
            const vec3 place = matrix.value[3];
            const float flicker = 0.1F * math::sin(13 * seconds + place.x) + 0.06F * math::sin(29 * seconds + place.z);
            light = {firelight, torch_candela * (1 + flicker), 13, true};
            if (!is_first) return;
            const Look stick{.color = {0.2F, 0.13F, 0.08F, 1}, .casts_shadow = false};
            locals.spawn(stick, Position{place - up * 0.45F}, Scale{{0.08F, 0.6F, 0.08F}});
            for (const ParticleEmitter& emitter : {Emitters().flame, Emitters().embers})
                locals.spawn(emitter, Position{place - up * 0.12F});
            locals.spawn(SoundSource{.sound = "fire", .max_distance = 14}, Position{place});
        });
    }

private:
    bool are_lit_ = false;
};

/// The flash is a local object, so that it stays on the muzzle between ticks, and shows once however often its tick
/// runs.
void flash_muzzles(EventReader<Gunshot>& shots, LocalObjects& locals) {
    const Look glow{
        .model = "sphere", .color = {2.2F, 1.6F, 0.7F, 1}, .shader = "horde.glow", .blend = Blend::add, .lit = false};
    const Events<Gunshot> all = shots.read();
    for (const Gunshot& shot : all.last(std::min<std::size_t>(all.size(), max_players))) {
        locals.spawn(glow, PointLight{{1, 0.82F, 0.55F}, 6, 8}, LocalAnchor{shot.rifle},
                     Position{muzzle + vec3(0, 0, 0.2F)}, Scale{{0.2F, 0.2F, 0.55F}}, LocalLifetime{0.05F});
    }
}

/// A warlord glows, and as he winds up, a ring grows to how far his slam will reach.
void mark_warlords(Query<const Warlord, const Position> warlords, Canvas& canvas) {
    const Look ring{.model = "horde.ring", .color = {1, 0.25F, 0.6F, 0.8F}, .lit = false, .casts_shadow = false};
    warlords.each([&](const Warlord& lord, const Position& position) {
        canvas.light({{0.7F, 0.4F, 1}, lord.windup > 0 ? 90.0F : 25.0F, 12}, position.value + up * 3.3F);
        if (!(lord.windup > 0)) return;
        for (const float share : {1.0F, 1 - lord.windup / Warlord::windup_time}) {
            const float scale = std::max(share, 0.01F) * Warlord::slam_radius / ring_radius;
            canvas.draw(ring, std::array{LocalToWorld::from(position.value + up, no_rotation, {scale, 1, scale})});
        }
    });
}

/// Lights blasts, pick-ups and burning fuses.
void draw_glows(const World& world, const Time& time, const Blasts& blasts, Canvas& canvas) {
    for (const EventUpdate<Effect>& blast : blasts.recent) {
        const float heat = 1 - seconds_since(blast.event.tick, time) / Blasts::seconds;
        const vec3 color = blast.event.kind == EffectKind::blast   ? firelight
                           : blast.event.kind == EffectKind::burst ? vec3(0.15F, 0.25F, 0.05F)
                                                                   : vec3(0.4F, 0.2F, 0.7F);
        canvas.light({color, 700 * heat * heat, 22}, blast.event.place + up * 1.5F);
    }
    const Look halo{.model = "sphere", .shader = "horde.glow", .blend = Blend::add, .lit = false};
    const auto glow = [&](vec3 place, float size, vec4 color) {
        canvas.draw(halo, std::array{LocalToWorld::from(place, no_rotation, vec3(size))}, std::array{Tint{color}});
        canvas.light({color, 1.5F, 2.5F}, place + up * 0.6F);
    };
    world.query<With<Pickup>, const Position>().each([&](Entity pickup, const Position& position) {
        glow(position.value, 1.1F, {item_colors[static_cast<std::size_t>(item_in(world, pickup))], 0.3F});
    });
    world.query<const Explosive, const Position>().each([&](const Explosive& explosive, const Position& position) {
        if (explosive.is_lit) glow(position.value, 0.6F, {1, 0.4F, 0.15F, 0.8F});
    });
}

}  // namespace

void add_particles(App& app) {
    app.add_plugin(LocalObjectsPlugin{});
    app.world().set_singleton(Blasts());
    app.add_system("horde.effects", ShowEffects()).in(groups::presentation);
    app.add_system("horde.torches", BurnTorches()).in(groups::presentation);
    app.add_system("horde.flashes", flash_muzzles).in(groups::presentation);
    app.add_system("horde.rings", mark_warlords).in(groups::presentation);
    app.add_system("horde.glows", draw_glows).in(groups::presentation);
}

}  // namespace horde
