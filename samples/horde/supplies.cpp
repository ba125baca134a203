#include "supplies.hpp"

#include <shoal/physics.hpp>

#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr float walk = layout::upstairs;

constexpr std::pair<Item, vec3> stores[] = {
    {Item::bullets, {-6, 0, -14}},       {Item::grenades, {-2, 0, -14.5F}},     {Item::medkits, {2, 0, -14.5F}},
    {Item::grenades, {6, 0, -14}},       {Item::bullets, {-2, walk, -12}},      {Item::grenades, {2, walk, -12}},
    {Item::bullets, {-9, walk, 17.5F}},  {Item::medkits, {14.5F, walk, 14.5F}}, {Item::bullets, {14, walk, -13}},
    {Item::medkits, {-17.5F, walk, -4}}, {Item::bullets, {-3.5F, 0, -2}}};

constexpr vec3 powder_places[] = {{-3.6F, 0, 12},      {3.8F, 0, 11},      {-12.5F, 0, 4}, {-3.5F, 0, 26},
                                  {3.5F, 0, 29},       {-25, 0, 5},        {12, 0, 6.5F},  {-7.8F, 0, -2},
                                  {18.4F, walk, 0.2F}, {-14.8F, walk, -11}};

Entity spawn_prop(World& world, Shape shape, const Look& look, vec3 floor, vec3 size) {
    const vec3 place = floor + up * (size.y / 2);
    const Collider collider{.shape = shape, .height = 1, .layers = layer::prop, .rolling_resistance = 0.1F};
    return world.spawn(Prop{}, collider, Body{.mass = 25}, Position{place}, Rotation{}, Velocity{}, Scale{size}, look,
                       LocalToWorld::from(place, no_rotation, size), OfThisGame{});
}

Entity spawn_barrel(World& world, const char* model, vec3 floor) {
    return spawn_prop(world, Shape::cylinder, look::plain(model, vec3(1)), floor, {0.8F, 1.1F, 0.8F});
}

}  // namespace

Entity spawn_crate(World& world, vec3 floor) {
    return spawn_prop(world, Shape::box, {.shader = "horde.crate", .shine = 0}, floor, vec3(1));
}

Entity spawn_powder(World& world, vec3 floor) {
    const Entity barrel = spawn_barrel(world, "horde.powder", floor);
    world.add(barrel, Explosive{.radius = 8, .fuse = 0.15F});
    return barrel;
}

void stack_props(World& world) {
    constexpr std::pair<vec3, int> pyramids[] = {{{6.5F, 0, 7}, 4},     {{-10, 0, 12.5F}, 3}, {{-6, 0, -4.6F}, 2},
                                                 {{-3, 0, 9.5F}, 2},    {{6, 0, -8.5F}, 2},   {{-12, walk, -14.5F}, 2},
                                                 {{10, walk, 18.3F}, 2}};
    for (const auto& [middle, base] : pyramids) {
        for (int row = 0; row < base; ++row) {
            for (int i = 0; i < base - row; ++i)
                spawn_crate(world, middle + vec3(0.55 * (2 * i + row + 1 - base), row, 0));
        }
    }
    for (const vec3 place : {vec3(-14.6F, 0, -8), vec3(14.6F, 0, -8), vec3(-14, 0, 14.4F), vec3(-6.5F, 0, -9)}) {
        for (const vec3 offset : {vec3(-0.45F, 0, 0), vec3(0.45F, 0, 0), vec3(0, 0, 0.8F)})
            spawn_barrel(world, "horde.barrel", place + offset);
    }
}

void restock(World& world) {
    world.destroy(world.query<With<Pickup>, Without<Fading>>());
    world.destroy(world.query<With<Prop, Explosive>>());
    for (const auto& [item, floor] : stores) spawn_pickup(world, item, floor);
    for (const vec3 floor : powder_places) spawn_powder(world, floor);
}

}  // namespace horde
