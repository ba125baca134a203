// Bells, the game of docs/tutorial.md. A line that names a step is added in that step.

#include <shoal/net.hpp>  // Step 6
#include <shoal/runner.hpp>

#include "ghosts.hpp"  // Step 3
#include "heroes.hpp"
#include "level.hpp"    // Step 2
#include "screens.hpp"  // Step 5
#include "sounds.hpp"   // Step 4

void build(App& app) {
    add_heroes(app);
    add_level(app);   // Step 2
    add_ghosts(app);  // Step 3
    app.add_plugin(PhysicsPlugin{});
    app.add_plugin(RollbackPlugin{});  // Step 6
}

void view(App& app) {
    app.world().set_singleton(Camera{.distance = 36, .yaw = 0, .pitch = 1.1F, .control = CameraControl::none});
    light_level(app);                                                             // Step 2
    app.add_system("show_happenings", show_happenings).in(groups::presentation);  // Step 3
    add_sounds(app);                                                              // Step 4
    add_screens(app);                                                             // Step 5
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "bells", .build = build, .view = view}); }
