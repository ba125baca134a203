// Crates and barrels tumble down a hill of blocks.

#include <shoal/hexworld.hpp>
#include <shoal/physics.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

constexpr vec3 summit{55, 34, 48};

void hill(NewChunk& chunk) {
    for (int i = 0; i < HexGrid::chunk_side * HexGrid::chunk_side; ++i) {
        const ivec3 cell(i % HexGrid::chunk_side, 0, i / HexGrid::chunk_side);
        const vec3 offset = chunk.grid().center(chunk.corner() + cell) - summit;
        const float height = summit.y - 1.2F * glm::length(vec2(offset.x, offset.z));
        chunk.fill_column(cell.x, cell.z, 0, std::max(static_cast<int>(height), 10),
                          chunk.kinds().block(BlockKind::grass));
    }
}

Status start(App& app) {
    Result<HexWorld> blocks = HexWorld::open(app.world().jobs(), {.grid = {{4, 4}}, .generator = {"hill", 1, hill}});
    if (!blocks) return blocks.error();
    World& world = app.add_plugin(HexWorldPlugin{*std::move(blocks)}).world();
    world.spawn(Position{summit}, BlockObserver{.radius = 4});
    const Collider barrel{.shape = Shape::cylinder, .height = 1, .friction = 0.2F, .rolling_resistance = 0.05F};
    const Collider crate{.shape = Shape::box, .friction = 0.2F};
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Look look = i % 3 == 0 ? Look{"cylinder", {0.7F, 0.2F, 0.15F, 1}} : Look{"cube", {0.85F, 0.6F, 0.3F, 1}};
        world.spawn(i % 3 == 0 ? barrel : crate, Body{.spin = random.direction() * 3.0F}, look, LocalToWorld{},
                    Position{summit + vec3(ivec3(i % 3 - 1, 1 + i / 9, i / 3 % 3 - 1)) * 1.8F},
                    Velocity{random.direction() * 2.0F});
    }
    return {};
}

int main(int argc, char** argv) {
    bool failed = false;  // After ten seconds, many must be well down the hill, and none in it.
    const auto stats = [&](const World& world) -> std::vector<Stat> {
        std::uint64_t down = 0;
        world.query<const Position, With<Body>>().each([&](const Position& at) {
            const auto& blocks = world.singleton<HexWorld>();
            down += at.value.y < summit.y - 8 ? 1 : 0;
            failed |= blocks.block(blocks.grid().cell_at(at.value)).kind() != BlockKind::air;
        });
        failed |= world.singleton<Time>().tick >= 600 && down < 100;
        return {{"down", down}};
    };
    const auto build = [](App& app) { app.add_plugin(PhysicsPlugin{}); };
    const auto view = [](App& app) {
        app.world().set_singleton(Camera{.target = summit - vec3(0, 9, 0), .distance = 55});
    };
    const int status =
        run_game(argc, argv, {.name = "tumble", .build = build, .start = start, .view = view, .stats = stats});
    return failed ? 1 : status;
}
