#pragma once

#include "heroes.hpp"

inline void add_level(App& app) {
    World& world = app.world();
    const auto wall = [&](vec3 middle, vec3 size) {
        world.spawn(Collider{.shape = Shape::box}, Position{middle}, Scale{size}, Look{}, LocalToWorld{});
    };
    for (const int side : {-1, 1}) {
        wall({18 * side, 1.5F, 0}, {1, 3, 25});
        wall({0, 1.5F, 12 * side}, {35, 3, 1});
        wall({7 * side, 1, 2 * side}, {1, 2, 10});
        for (const int end : {-1, 1})
            world.spawn(PointLight{{1, 0.7F, 0.4F}, 60, 16}, Position{{11 * side, 3, 6 * end}}, LocalToWorld{});
    }
    wall({0, 0.4F, -6}, {5, 0.8F, 2});
}

inline void light_level(App& app) {
    const vec3 night(0.03F, 0.04F, 0.1F);
    app.world().set_singleton(Environment{
        .above = night, .horizon = night, .below = night, .ambient = {0.3F, 0.33F, 0.5F}, .sun_color = vec3(0.3F)});
    app.world().set_singleton(PostEffects{.bloom = 0.5F});
}
