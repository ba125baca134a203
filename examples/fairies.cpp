// Two fairies (cellular automata) of your own: fire that eats through a wood, and a dye that spreads without being
// lost.

#include <shoal/hexworld.hpp>
#include <shoal/transform.hpp>

using namespace shoal;

Fairy wildfire(BlockKind fire) {
    const KindSet fuel{BlockKind::wood, BlockKind::leaves};
    const auto burn = [fire](const Visit& visit) {
        const Block block = visit.block();
        if (block.kind() == fire) return visit.chance(0.1F) ? Block::of(BlockKind::air).with_celsius(80) : block;
        if (visit.count({BlockKind::water, BlockKind::rain}) > 0) return block;
        return visit.count({fire}) > 0 && visit.chance(0.5F) ? block.with_kind(fire) : block;
    };
    return {.name = "wildfire", .visits = fuel | KindSet{fire}, .every = 6, .rule = burn};
}

Fairy staining() {
    const auto share = [](const Visit& visit, HexSide side) {
        const Block next = visit.neighbor(side);
        return Gift{.amount = next.kind() == BlockKind::brick ? (visit.block().amount() - next.amount()) / 4 : 0};
    };
    return {.name = "staining", .visits = {BlockKind::brick}, .gives = share};
}

void thicket(NewChunk& chunk) {
    chunk.fill_layers(0, 1, Block::of(BlockKind::brick));
    chunk.fill_layers(1, 3, Block::of(BlockKind::leaves));
}

int main() {
    HexWorldOptions options{.grid = {{1, 1}}, .generator = {.name = "thicket", .fill = thicket}};
    const BlockKind fire = *options.kinds.add({.name = "fire", .color = {1, 0.5F, 0.1F, 0.7F}, .solid = false});
    const BlockKind dye = *options.kinds.add({.name = "dye"});

    App app;
    World& world = app.world();
    app.add_plugin(HexWorldPlugin{*HexWorld::open(world.jobs(), options)});
    app.add_plugin(FairyPlugin{});
    world.set_singleton(Nature::still());  // Leave this out to have weather too.
    world.singleton<Fairies>().add(wildfire(fire));
    world.singleton<Fairies>().add(staining());
    world.spawn(Position{}, BlockObserver{.radius = 1});

    auto& blocks = world.singleton<HexWorld>();
    blocks.set({0, 2, 0}, Block::of(fire));
    blocks.set({0, 0, 0}, Block::of(BlockKind::brick).with_constituent(dye).with_amount(200));
    for (int tick = 0; tick < 180; ++tick) app.tick();

    int stain = 0;
    for (int i = 0; i < 256; ++i) stain += blocks.block({i % 16, 0, i / 16}).amount();
    const bool has_spread = blocks.block({-1, 0, 0}).constituent() == dye;
    return Census().add(blocks).blocks({BlockKind::leaves}) < 100 && has_spread && stain == 200 ? 0 : 1;
}
