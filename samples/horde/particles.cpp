#include <shoal/scene/prefab_file.hpp>
#include <shoal/visual/lights.hpp>

#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The instances of one Look in this frame.
struct ParticleBatch {
    Look look;
    std::vector<LocalToWorld> matrices = {};
    std::vector<Tint> tints = {};

    void add(vec3 place, vec3 size, vec4 color, quat rotation = no_rotation) {
        matrices.push_back(LocalToWorld::from(place, rotation, size));
        tints.push_back({color});
    }
};

/// Particles keep no state: each follows from its effect's entity and age.
struct Particles {
    ParticleBatch chips{{.casts_shadow = false}};
    ParticleBatch streaks{{.blend = Blend::add, .lit = false}};
    ParticleBatch glows{{.model = "sphere", .shader = "horde.glow", .blend = Blend::add, .lit = false}};
    ParticleBatch smoke{{.model = "sphere", .shader = "horde.glow", .blend = Blend::mix, .lit = false}};

    /// Bits that are thrown from a point, fall and shrink.
    struct Spray {
        int count;
        float speed;
        vec3 drift;
        float size;
        vec3 color;
    };

    static void spray(ParticleBatch& batch, vec3 place, const Spray& bits, const Fading& fading, Random& random) {
        const float age = fading.age;
        for (int i = 0; i < bits.count; ++i) {
            const vec3 way = random.direction();
            const vec3 velocity = way * (bits.speed * random.uniform(0.4F, 1)) + bits.drift;
            batch.add(place + velocity * age - up * (6 * age * age), vec3(bits.size * (1 - age / fading.span)),
                      vec4(bits.color, 1), math::angle_axis(9 * age, way));
        }
    }

    void add_tracer(const Effect& tracer, float progress) {
        const float length = glm::length(tracer.extent);
        const float tail = 0.7F * progress;
        streaks.add(tracer.place + tracer.extent * ((1 + tail) / 2), {0.045F, 0.045F, length * (1 - tail)},
                    {1, 0.8F, 0.4F, 1 - 0.7F * progress}, math::look_rotation(tracer.extent, up));
    }

    void add_blast(const Effect& blast, const Fading& fading, Random& random) {
        const float radius = glm::length(blast.extent);
        const float spread = 1 - 1 / (1 + 14 * fading.age);
        const float heat = std::max(1 - fading.age / 0.55F, 0.0F);
        const float left = 1 - fading.age / fading.span;
        if (heat > 0) glows.add(blast.place, 2.2F * radius * spread * vec3(1, 0.6F, 1), {1, 0.6F, 0.3F, 0.5F * heat});
        for (int i = 0; i < 12; ++i) {
            vec3 way = random.direction();
            way.y = std::abs(way.y);
            const vec3 place = blast.place + way * (0.4F * radius * spread) + up * (1.6F * fading.age);
            const vec3 size(radius * spread * random.uniform(0.35F, 0.6F));
            smoke.add(place, size * 1.15F, {0.16F, 0.14F, 0.13F, 0.75F * left * (1 - heat * heat)});
            if (heat > 0) glows.add(place, size, {1, 0.25F + 0.5F * heat, 0.25F * heat, heat});
        }
        spray(streaks, blast.place, {30, 13, up * 6.0F, 0.14F, {1, 0.6F, 0.2F}}, fading, random);
    }

    void add(const Effect& effect, const Fading& fading, Random random) {
        switch (effect.kind) {
            case EffectKind::tracer: return add_tracer(effect, fading.age / fading.span);
            case EffectKind::blast: return add_blast(effect, fading, random);
            case EffectKind::sparks:
                return spray(streaks, effect.place, {6, 3, effect.extent * 2.5F, 0.07F, {1, 0.8F, 0.4F}}, fading,
                             random);
            case EffectKind::gore:
                return spray(chips, effect.place, {5, 2.5F, effect.extent * 2.0F + up, 0.14F, {0.5F, 0.9F, 0.15F}},
                             fading, random);
            case EffectKind::sparkle:
                return spray(streaks, effect.place, {14, 2, up * 4.5F, 0.1F, {0.6F, 1, 0.8F}}, fading, random);
        }
    }

    void add_torch(vec3 place, float seconds) {
        const float flicker = 1 + 0.12F * math::sin(17 * seconds + place.x) + 0.08F * math::sin(29 * seconds + place.z);
        chips.add(place - up * 0.4F, {0.08F, 0.6F, 0.08F}, {0.2F, 0.13F, 0.08F, 1});
        glows.add(place + up * 0.1F, {0.26F, 0.55F * flicker, 0.26F}, {1, 0.75F, 0.3F, 1});
        glows.add(place, vec3(1.3F * flicker), {1, 0.45F, 0.12F, 0.3F});
    }
};

}  // namespace

void draw_particles(const World& world, Canvas& canvas) {
    Particles particles;
    const auto& time = world.singleton<Time>();
    world.query<const Effect, const Fading>().each([&](Entity entity, const Effect& effect, const Fading& fading) {
        particles.add(effect, fading, Random(entity.index));
    });
    world.query<With<PointLight, PrefabNode>, const LocalToWorld>().each([&](const LocalToWorld& torch) {
        particles.add_torch(torch.value[3], static_cast<float>(time.tick % 100'000) * time.dt);
    });
    world.query<With<Pickup>, const Position>().each([&](Entity pickup, const Position& position) {
        const vec3 color = item_colors[static_cast<std::size_t>(item_in(world, pickup))];
        particles.glows.add(position.value, vec3(1.3F), vec4(color, 0.35F));
    });
    world.query<const Explosive, const Position>().each([&](const Explosive& explosive, const Position& position) {
        if (explosive.is_lit) particles.glows.add(position.value, vec3(0.6F), {1, 0.4F, 0.15F, 0.8F});
    });
    for (const ParticleBatch* const batch : {&particles.chips, &particles.smoke, &particles.streaks, &particles.glows})
        canvas.draw(batch->look, batch->matrices, batch->tints);
}

}  // namespace horde
