// Hulls, height fields, compound bodies, shape casts, and a terrain of one's own.

#include <shoal/physics.hpp>

using namespace shoal;

/// Paving stones of 1 m at y = 0, of which each lies further along x.
struct Path {
    int stones = 8;
};
SHOAL_REFLECT(Path, stones);

void add_stones(const Path& path, const Bounds& box, const TerrainPieces& out) {
    const int last = std::min(static_cast<int>(box.high.x) + 1, path.stones - 1);
    for (int i = std::max(static_cast<int>(box.low.x), 0); i <= last; ++i)
        out.add(static_cast<std::uint32_t>(i), {.shape = Shape::box}, {i, -0.5F, 0});
}

std::uint64_t revision_of(const Path& path) { return static_cast<std::uint64_t>(path.stones); }

int main() {
    App app;
    World& world = app.world();
    world.set_singleton(Path{});
    set_terrain<Path>(world, {.pieces = add_stones, .revision = revision_of});
    app.add_plugin(PhysicsPlugin{});

    world.spawn(Collider{.shape = Shape::height_field},
                HeightField{.columns = 3, .heights = {1, 1, 1, 0, 0, 0, 1, 1, 1}}, Position{{0, -10, 0}},
                Scale{{20, 1, 20}});
    const CollisionMesh wedge{.vertices = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0.5F, 0}}};
    const Entity rock = world.spawn(Collider{.shape = Shape::hull}, wedge, Body{}, Position{{6, 1, -0.3F}});

    const Entity hammer = world.spawn(Body{.mass = 0}, Position{{2, 1, 0}});
    const Entity handle = world.spawn(Collider{.shape = Shape::box, .size = {1, 0.1F, 0.1F}, .density = 700});
    const Entity head = world.spawn(Collider{.shape = Shape::box, .size = {0.1F, 0.1F, 0.4F}, .density = 7800},
                                    Position{{0.55F, 0, 0}});
    for (const Entity part : {handle, head}) world.set_parent(part, hammer).require();

    for (int tick = 0; tick < 120; ++tick) app.tick();
    world.singleton<Path>().stones = 4;
    for (int tick = 0; tick < 180; ++tick) app.tick();

    const Hit hit = Space(world).cast_shape({.shape = Shape::cylinder}, {{2, 5, 0}, {0, -1, 0}});
    const bool weighs = std::abs(world.get<Body>(hammer).total_mass() - 38.2F) < 0.01F;
    return weighs && (hit.entity == handle || hit.entity == head) && world.get<Position>(rock).value.y < -9 ? 0 : 1;
}
