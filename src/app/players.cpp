#include <shoal/app/players.hpp>

namespace shoal::detail {

void add_players(App& app, PlayerInputSource source) {
    World& world = app.world();
    const int seats = source.max_players;
    SHOAL_REQUIRE(seats >= 1 && seats <= PlayerInputSource::seat_limit, "a game cannot have ", seats,
                  " players; it may have from 1 to ", PlayerInputSource::seat_limit);
    SHOAL_REQUIRE(!world.has_singleton<PlayerInputSource>(), "add_player_input was called twice; a game has one type ",
                  "of input for its players");
    app.add_plugin(InputPlugin{});
    world.set_singleton(std::move(source));
    LocalPlayers& local = world.set_singleton(LocalPlayers());
    app.settings().add("players.local", local.count, 1, seats, "how many play at this machine, with a gamepad each");
    app.settings().on_change([&local, &input = world.singleton<Input>()](const Settings::Entry& changed) {
        if (changed.name == "players.local") input.set_player_count(local.count);
    });
}

void read_local_players(World& world) {
    auto& source = world.singleton<PlayerInputSource>();
    const LocalPlayers local = world.singleton<const LocalPlayers>();
    auto& devices = world.singleton<Input>();
    devices.set_player_count(std::max(local.count, 1));
    source.advance(world, source.max_players, [&](int player, void* input) {
        return local.contains(player) && source.read(world, {player, devices, player - local.first}, input);
    });
}

}  // namespace shoal::detail
