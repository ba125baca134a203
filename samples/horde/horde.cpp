#include "horde.hpp"

#include <shoal/animation.hpp>
#include <shoal/navigation.hpp>
#include <shoal/net/rollback.hpp>
#include <shoal/physics.hpp>

#include "boons.hpp"
#include "corpses.hpp"
#include "effects.hpp"
#include "enemies.hpp"
#include "figures.hpp"
#include "intents.hpp"
#include "items.hpp"
#include "keep.hpp"
#include "looks.hpp"
#include "machines.hpp"
#include "players.hpp"
#include "warlord.hpp"
#include "waves.hpp"
#include "weapons.hpp"

namespace horde {

using namespace shoal;

void Plugin::build(App& app) {
    app.add_plugin(AnimationPlugin{});
    World& world = app.world();
    add_assets(world.singleton<Assets>());
    add_keep(app);
    world.set_singleton(Siege{});
    Rules& rules = world.set_singleton(Rules{});
    ControlSource& source = world.set_singleton(ControlSource{});

    Settings& settings = app.settings();
    settings.add("horde.enemies", rules.enemies, 0, Rules::max_enemies, "how many besiege the keep");
    settings.add("horde.peaceful", rules.peaceful, "players stand still, and each enemy that reaches one leaves")
        .at_start_only = true;
    settings.add("horde.players", rules.players, 1, max_players, "how many hold the keep in a new game");
    settings.add("horde.wave", rules.wave, 1, Rules::max_wave, "the wave that a new game starts with");
    settings.add("horde.lobby", rules.lobby, "each game waits until all people are ready");
    settings.add("horde.autopilot", source.autopilot, "the computer plays in a window too");
    Profile& profile = world.set_singleton(Profile{});
    settings.add("horde.sensitivity", profile.sensitivity, 0.01F, 1.5F, "how far the mouse turns the camera");
    settings.add("horde.best_score", profile.best_score, 0, INT32_MAX, "the score to beat");
    const auto read = [&source, stand_in = StandIn()](World& now, const PlayerControls& controls) mutable {
        if (source.is_by_hand()) return std::optional(source.read(now, controls));
        // Offline a seat can be left empty for the simulation's own bot, but a client has taken its seat.
        return now.has_singleton<Client>() ? std::optional(stand_in.play(now, controls.player)) : std::nullopt;
    };
    add_player_input(app, max_players, read);
    app.add_plugin(RollbackPlugin{{.input = {{"move", 1.0F / 32}, {"aim", 1.0F / 1024}, {}}}});

    // The systems run in the order of adding. No enemy is removed between the index and `add_enemies`.
    for (const auto add : {add_enemy_index, add_intents, add_players, add_boons, add_weapons, add_figures, add_machines,
                           add_enemies, add_warlords, add_waves})
        add(app);
    app.add_plugin(NavigationPlugin{}).add_plugin(PhysicsPlugin{});
    add_items(app);
    add_corpses(app);
    add_effects(app);
}

Status start(App& app) {
    World& world = app.world();
    if (Status built = build_keep(app); !built) return built;
    const Result<NavMesh> mesh = stored_mesh();
    if (!mesh) return mesh.error();
    set_nav_mesh(world, *mesh);
    world.spawn(FlowField{});
    spawn_item_kinds(world);
    world.singleton<Siege>().random = Random(world.singleton<const Seed>().value);
    begin_game(world);
    return {};
}

}  // namespace horde
