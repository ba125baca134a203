#pragma once

#include <shoal/math.hpp>

#include <array>

#include "visual/plain_screen.hpp"

namespace plain {

/// A simulation in which all that happens follows from one input for each tick, which a test changes before it rolls
/// back. Its entities walk and turn about y, rest, leap, change their Looks and archetypes, die and are born.
class MispredictedCrowd {
public:
    /// An entity that never moves, in archetypes of its own.
    struct Resting {};

    explicit MispredictedCrowd(Screen& screen, int count = 900) : screen_(screen) {
        Random random(1);
        for (int i = 0; i < count; ++i) {
            const Entity entity = spawn(screen.world, random);
            if (i % 3 == 0) screen.world.add(entity, Resting{});
        }
        screen.app.add_system("crowd", [this](World& world) { step(world); });
    }

    /// Changes the input of one of the last few ticks, and rolls back to it.
    void correct(Random& random) {
        const std::uint64_t ticks =
            1 + random.below(static_cast<std::uint32_t>(std::min<std::uint64_t>(6, screen_.tick() - 1)));
        ++inputs_.at(screen_.tick() - ticks);
        screen_.roll_back(ticks);
        restored_tick = screen_.tick() - ticks;
    }

    /// The tick to which the last correction went back.
    std::uint64_t restored_tick = 0;

private:
    static Look any_look(Random& random) {
        return random.below(4) == 0 ? Look{.model = "cone", .max_glide = 0.9F} : Look{};
    }

    static Entity spawn(World& world, Random& random) {
        const Entity entity = world.spawn(any_look(random), Position{random.in_box(vec3(-4), vec3(4))}, Rotation{},
                                          Scale{vec3(2)}, LocalToWorld{}, ShaderValues{});
        world.get<ShaderValues>(entity) = numbered(entity.index);
        return entity;
    }

    void step(World& world) const {
        const std::uint64_t tick = world.singleton<const Time>().tick;
        Random random(1000 * tick + inputs_.at(tick));
        const auto walkers = world.query<Position, Rotation, Without<Resting>>();
        if (random.below(5) > 0) {
            walkers.each([&](Position& position, Rotation& rotation) {
                if (random.below(4) == 0) return;
                position.value += random.in_box(vec3(-0.3F), vec3(0.3F)) * (random.below(60) == 0 ? 40.0F : 1.0F);
                rotation.value = math::angle_axis(random.uniform(-0.1F, 0.1F), {0, 1, 0}) * rotation.value;
            });
        }
        const std::vector<Entity> all = world.query<const Look, Including<Disabled>>().entities();
        for (std::uint32_t change = random.below(12); change > 0; --change) {
            const Entity entity = all[random.below(static_cast<std::uint32_t>(all.size()))];
            if (!world.alive(entity)) continue;
            switch (random.below(7)) {
                case 0: world.destroy(entity); break;
                case 1: world.add(entity, any_look(random)); break;
                case 2: world.add(entity, Tint{}); break;
                case 3: world.remove<Tint>(entity); break;
                case 4: world.set_enabled(entity, !world.enabled(entity)); break;
                default: spawn(world, random);
            }
        }
    }

    Screen& screen_;
    std::array<std::uint64_t, 1000> inputs_{};
};

}  // namespace plain
