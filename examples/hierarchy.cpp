// A moon that follows its planet.

#include <shoal/transform.hpp>

using namespace shoal;

int main() {
    App app;
    World& world = app.add_plugin(TransformPlugin{}).world();

    const Entity planet = world.spawn(Position{{100, 0, 0}}, Scale{{2, 1, 1}}, LocalToWorld{});
    const Entity moon = world.spawn(Position{{3, 0, 0}}, LocalToWorld{});
    if (!world.set_parent(moon, planet)) return 1;
    app.tick();
    const vec3 where = world.get<const LocalToWorld>(moon).value[3];  // 106, 0, 0

    world.destroy(planet);
    return where == vec3(106, 0, 0) && !world.alive(moon) ? 0 : 1;
}
