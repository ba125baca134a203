// Serializing a world: snapshots for rollback, rewinding, save games, and recording and replaying a run.

#include <shoal/scene.hpp>

#include <cstdio>

namespace game {

using namespace shoal;

struct Score {
    int points = 0;
};
SHOAL_REFLECT(Score, points);

struct Controls {
    bool fire = false;
};
SHOAL_REFLECT(Controls, fire);

// The keyboard is no part of the simulation, so snapshots and saves leave it alone.
struct Keyboard {
    static constexpr bool shoal_transient = true;
    int presses = 0;
};

struct Plugin {
    static void build(App& app) {
        app.world().set_singleton(Score{});
        app.world().set_singleton(Keyboard{});
        app.add_input<Controls>(
            [](World& world) { return Controls{.fire = std::exchange(world.singleton<Keyboard>().presses, 0) > 0}; });
        app.add_system("score", [](const Controls& controls, Score& score) { score.points += controls.fire ? 10 : 1; });
    }
};

void play(App& app, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        app.world().singleton<Keyboard>().presses = tick % 3;
        app.tick();
    }
}

template <class Outcome>
int fail(const Outcome& outcome) {
    std::fprintf(stderr, "%s\n", outcome.error().message.c_str());
    return 1;
}

int in_memory(App& app) {
    World& world = app.world();
    const std::uint64_t hash = world.state_hash();

    Snapshot snapshot;
    if (const Status captured = snapshot.capture(world); !captured) return fail(captured);
    play(app, 10);
    snapshot.restore(world);

    auto& rewinder = app.observe<Rewinder>();
    play(app, 100);
    rewinder.go_to(rewinder.oldest());
    return world.state_hash() == hash ? 0 : 1;
}

int on_disk(App& app) {
    play(app, 10);
    App later;
    later.add_plugin(Plugin{});

    if (const Status saved = save_world(app.world(), "game.save", "level 1"); !saved) return fail(saved);
    const Result<LoadReport> loaded = load_world(later.world(), "game.save", {.renamed = {{"Score.total", "points"}}});
    if (!loaded) return fail(loaded);
    for (const std::string& note : loaded->notes) std::puts(note.c_str());
    return later.world().state_hash() == app.world().state_hash() ? 0 : 1;
}

int replayed(App& app) {
    auto& recorder = app.observe<Recorder>();
    play(app, 60);
    if (const Status written = recorder.write("game.replay"); !written) return fail(written);

    const Result<Recording> recording = Recording::read("game.replay");
    if (!recording) return fail(recording);
    App again;
    again.world().set_singleton(Seed{recording->seed()});
    again.add_plugin(Plugin{});
    if (const Status set = again.settings().set(recording->settings()); !set) return fail(set);
    const auto& replay = again.observe<Replay>(*recording);
    while (!replay.finished() && replay.status()) again.tick();
    if (!replay.status()) return fail(replay.status());
    return again.world().state_hash() == app.world().state_hash() ? 0 : 1;
}

}  // namespace game

int main() {
    int failures = 0;
    for (const auto part : {game::in_memory, game::on_disk, game::replayed}) {
        shoal::App app;
        app.add_plugin(game::Plugin{});
        failures += part(app);
    }
    return failures;
}
