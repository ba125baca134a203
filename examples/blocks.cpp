// A block (voxel) world with a kind and a terrain generator of its own, kept in a file.

#include <shoal/hexworld.hpp>
#include <shoal/transform.hpp>

#include <cstdio>

using namespace shoal;

void salt_flats(NewChunk& chunk) {
    chunk.fill_layers(0, 40, chunk.kinds().block(BlockKind::stone));
    chunk.fill_layers(40, 41, chunk.kinds().block(*chunk.kinds().find("salt")));
}

void drill(Query<const Position> rigs, HexWorld& blocks) {
    rigs.each([&](const Position& rig) {
        if (const BlockHit hit = cast_ray(blocks, {rig.value, {0, -1, 0}}, 30))
            blocks.set(hit.cell, blocks.kinds().block(BlockKind::air));
    });
}

int main() {
    std::remove("flats.world");

    HexWorldOptions options{.path = "flats.world", .seed = 1, .generator = {.name = "flats", .fill = salt_flats}};
    if (!options.kinds.add({.name = "salt", .color = {1, 0.96F, 0.92F, 1}})) return 1;

    App app;
    Result<HexWorld> opened = HexWorld::open(app.world().jobs(), options);
    if (!opened) return std::fprintf(stderr, "%s\n", opened.error().message.c_str());
    app.add_plugin(HexWorldPlugin{*std::move(opened)});
    app.world().spawn(Position{{-10, 50, 0}}, BlockObserver{.radius = 2});
    app.add_system("drill", drill);
    for (int tick = 0; tick < 5; ++tick) app.tick();

    auto& blocks = app.world().singleton<HexWorld>();
    const Status saved = blocks.save();

    return saved && surface_layer(blocks, blocks.grid().cell_at({-10, 0, 0})) == 36 ? 0 : 1;
}
