#include "items.hpp"

#include <shoal/physics.hpp>

#include "effects.hpp"
#include "layout.hpp"
#include "looks.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr ItemTraits items[] = {{"bullets", 150, 900}, {"grenades", 2, 8}, {"medkits", 1, 3}};

Entity entity_of(const World& world, Item item) {
    Entity found;
    world.query<const ItemKind>().each([&](Entity entity, const ItemKind& kind) {
        if (kind.item == item) found = entity;
    });
    return found;
}

/// Moves as much from a pick-up to a player as they can carry. The rest stays for another.
void pick_up(World& world, Entity player, Entity pickup) {
    if (!world.has<Pickup>(pickup) || world.get<const Player>(player).is_down()) return;
    const Item item = item_in(world, pickup);
    const std::uint32_t limit = traits_of(item).limit;
    const std::uint32_t held = std::min(count_held(world, player, item), limit);
    const std::uint32_t offered = count_held(world, pickup, item);
    const std::uint32_t taken = std::min(offered, limit - held);
    if (taken == 0) return;
    set_held(world, player, item, held + taken);
    set_held(world, pickup, item, offered - taken);
    ++world.singleton<Siege>().pickups;
    if (const auto* const at = world.try_get<const Position>(pickup)) show(world, {EffectKind::sparkle, at->value});
    if (!world.has<Holds>(pickup)) world.destroy(pickup);
}

void touch_pickups(EventReader<Collision>& collisions, Lookup<const Player> players, Commands& commands) {
    for (const Collision& touch : collisions.read()) {
        const Collision seen = players.has(touch.a) ? touch : touch.from(touch.b);
        if (seen.phase != CollisionPhase::exit && players.has(seen.a))
            commands.call([player = seen.a, pickup = seen.b](World& world) { pick_up(world, player, pickup); });
    }
}

void spin_pickups(Query<With<Pickup>, Rotation> pickups, const Time& time) {
    const quat turn = math::angle_axis(2 * time.dt, up);
    pickups.each([&](Rotation& rotation) { rotation.value = glm::normalize(turn * rotation.value); });
}

}  // namespace

const ItemTraits& traits_of(Item item) { return items[static_cast<std::size_t>(item)]; }

void spawn_item_kinds(World& world) {
    for (const Item item : {Item::bullets, Item::grenades, Item::medkits}) world.spawn(ItemKind{item});
}

std::uint32_t count_held(const World& world, Entity holder, Item item) {
    const Holds* const holds = world.related<const Holds>(holder, entity_of(world, item));
    return holds ? holds->count : 0;
}

void set_held(World& world, Entity holder, Item item, std::uint32_t count) {
    const Entity kind = entity_of(world, item);
    if (kind && count > 0) return world.relate(holder, Holds{count}, kind);
    world.unrelate<Holds>(holder, kind);
}

bool spend(World& world, Entity holder, Item item) {
    const std::uint32_t count = count_held(world, holder, item);
    if (count > 0) set_held(world, holder, item, count - 1);
    return count > 0;
}

Item item_in(const World& world, Entity pickup) {
    const auto* const kind = world.try_get<const ItemKind>(world.targets<Holds>(pickup).first());
    return kind ? kind->item : Item::bullets;
}

Entity spawn_pickup(World& world, Item item, vec3 floor) {
    const ItemTraits& traits = traits_of(item);
    const vec3 place = floor + up * 0.7F;
    const Entity pickup =
        world.spawn(Pickup{}, Collider{.radius = 0.8F, .layers = layer::pickup, .mask = layer::player, .trigger = true},
                    Position{place}, Rotation{}, Look{.model = "horde." + std::string(traits.name), .shine = 0.5F},
                    LocalToWorld::from(place), OfThisGame{});
    set_held(world, pickup, item, traits.bundle);
    return pickup;
}

void drop_loot(World& world, vec3 floor, Breed breed) {
    Random& random = world.singleton<Siege>().random;
    if (random.below(breed == Breed::warlord ? 1 : breed == Breed::brute ? 2 : 45) != 0) return;
    const std::uint32_t roll = random.below(10);
    const Item item = roll < 5 ? Item::bullets : roll < 9 ? Item::grenades : Item::medkits;
    world.add(spawn_pickup(world, item, floor), Fading{40});
}

void add_items(App& app) {
    app.add_system("horde.pickups", touch_pickups);
    app.add_system("horde.spin", spin_pickups);
}

}  // namespace horde
