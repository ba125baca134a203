#include <shoal/flock.hpp>
#include <shoal/physics.hpp>

#include "whales/looks.hpp"
#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr float lunge_speed = 9;
/// The share of a whale's speed that `pace` adds or takes.
constexpr float pace_range = 0.35F;
constexpr float pitch_rate = 1.1F;
/// The rate, per second, at which a whale's velocity follows the speed and heading that it swims at.
constexpr float grip = 3;
/// The distance from which fish notice a whale.
constexpr float swimming_reach = 8;
constexpr float lunging_reach = 12;
/// A whale turns back this far outside the fish's sea.
constexpr float leeway = 14;

// Shares of a full breath: a second under water, a second of bubbles, a lunge, and a second in the air.
constexpr float diving_cost = 1 / 100.0F;
constexpr float blowing_cost = 1 / 18.0F;
constexpr float lunging_cost = 0.08F;
constexpr float breathing_gain = 0.6F;

constexpr Collider hull{.shape = Shape::capsule, .radius = Whale::girth, .height = Whale::length - 2, .friction = 0};
constexpr Body bulk{.mass = 30'000, .turns = false, .may_sleep = false, .gravity = 0};
constexpr Predator menace{
    .radius = Whale::girth, .size = {0, Whale::length - 3, 0}, .reach = swimming_reach, .weight = 22};

void turn(Whale& whale, vec3 place, float extent, float dt) {
    float steer = whale.helm.steer.x;
    if (std::max(std::abs(place.x), std::abs(place.z)) > extent + leeway)
        steer = std::clamp(wrapped(whale.yaw - bearing(-chart(place))), -1.0F, 1.0F);
    // When a whale climbs or dives, the same sweep of its nose is more of a turn about the vertical.
    whale.yaw = wrapped(whale.yaw - steer * Whale::turn_rate / std::max(math::cos(whale.pitch), 0.4F) * dt);
    whale.bank += (0.55F * steer - whale.bank) * std::min(2.5F * dt, 1.0F);

    // Only a lunge takes a whale out of the water. Otherwise it levels out in time.
    const float room = whale.lunging() ? Whale::steepest : std::max(-0.8F - place.y, -1.0F) * 0.3F;
    const float wanted = std::min(whale.helm.steer.y * Whale::steepest, room);
    whale.pitch = approach(whale.pitch, wanted, std::min(pitch_rate, 4 * std::abs(wanted - whale.pitch)) * dt);
}

void breathe(Whale& whale, vec3 place, Round& round, float dt) {
    whale.since_lunge = std::min(whale.since_lunge + dt, 100.0F);
    if (whale.helm.lunge && whale.can_lunge()) {
        whale.since_lunge = 0;
        whale.mouthful = 0;
        whale.breath -= lunging_cost;
        round.lunges += round.stage == Stage::playing ? 1 : 0;
    }
    const bool in_air = place.y > Whale::breathing_height;
    whale.blowing = whale.helm.blow && whale.breath > 0 && !in_air && !whale.lunging();
    const float change = in_air ? breathing_gain : -diving_cost - (whale.blowing ? blowing_cost : 0);
    whale.breath = std::clamp(whale.breath + change * dt, 0.0F, 1.0F);
}

void propel(Whale& whale, vec3 place, vec3& velocity, float dt) {
    const float vigour = whale.breath > 0 ? 1 + pace_range * whale.helm.pace : 1 - pace_range;
    const float speed = whale.lunging() ? lunge_speed : Whale::cruise * vigour;
    whale.stroke = wrapped(whale.stroke + 0.65F * speed * dt);
    const float afloat = std::clamp(0.2F - place.y / 1.2F, 0.0F, 1.0F);
    velocity += (whale.heading() * speed - velocity) * std::min(afloat * grip * dt, 1.0F);
    velocity.y -= (1 - afloat) * 14 * dt;
}

void swim(Query<Whale, const Position, Velocity, Rotation, Predator> pod, Lookup<Mouth> mouths, Round& round,
          const Time& time) {
    pod.each([&](Whale& whale, const Position& position, Velocity& velocity, Rotation& rotation, Predator& threat) {
        breathe(whale, position.value, round, time.dt);
        turn(whale, position.value, round.extent, time.dt);
        propel(whale, position.value, velocity.value, time.dt);
        rotation.value = whale.rotation();
        threat.reach = whale.lunging() ? lunging_reach : swimming_reach;
        if (mouths.has(whale.mouth)) mouths.set_enabled(whale.mouth, whale.lunging());
    });
}

}  // namespace

Entity spawn_whale(World& world, int place) {
    // Whales start in a shallow V of eight. Further Vs lie below the first, and after four layers, behind it.
    const int rank = (place % 8 + 1) / 2;
    const int layer = place / 8 % 4;
    const int wave = place / 32;
    const vec3 start = vec3(place % 2 == 0 ? 8 : -8, -0.5F, -3) * static_cast<float>(rank) +
                       vec3(0, -6 - 4 * layer, -world.singleton<const Round>().extent) - vec3(0, 0, 14 * wave);
    const Whale whale{.place = static_cast<std::uint8_t>(place), .stroke = static_cast<float>(place)};
    const Entity body =
        world.spawn(whale, Position{start}, Rotation{whale.rotation()}, Velocity{whale.heading() * Whale::cruise},
                    LocalToWorld::from(start, whale.rotation()), SortKey{static_cast<std::uint32_t>(place)}, hull, bulk,
                    menace, whale_look(), ShaderValues{});
    const Entity mouth = world.spawn(Mouth{body}, Position{{0, Whale::to_mouth, 0}},
                                     Collider{.radius = Whale::mouth_radius, .layers = 0});
    world.set_enabled<Mouth>(mouth, false);
    SHOAL_REQUIRE(world.set_parent(mouth, body), "a new mouth cannot be its whale's ancestor");
    world.get<Whale>(body).mouth = mouth;
    return body;
}

void set_swimming(World& world, Entity whale, bool swims) {
    if (world.has<Body>(whale) == swims) return;
    const auto set = [&]<class T>(const T& part) { swims ? world.add(whale, part) : void(world.remove<T>(whale)); };
    set(SortKey{world.get<const Whale>(whale).place});
    set(hull);
    set(bulk);
    set(menace);
    world.add(whale, Rotation{world.get<const Whale>(whale).rotation()});
}

void add_swimming(App& app) { app.add_system("whales.swim", swim); }

}  // namespace whales
