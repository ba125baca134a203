#include <shoal/runner/instance.hpp>

#include <shoal/runner/paths.hpp>

#include <filesystem>

#include "runner/game_app.hpp"
#include "runner/output/output_checks.hpp"
#include "runner/samples.hpp"
#include "runner/saved_game.hpp"

namespace shoal {

using namespace detail::runner;

struct GameInstance::State {
    State(InstanceRecipe its_recipe, const InstanceOptions& options)
        : recipe(std::move(its_recipe)),
          built(*recipe.program, {.headless = true, .simd = options.simd}, options.jobs) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (!has_started) built.app.run_hooks().cancel();
    }

    Status start(const Scene& scene, const InstanceOptions& options);

    InstanceRecipe recipe;
    GameApp built;
    bool has_started = false;
};

Status GameInstance::State::start(const Scene& scene, const InstanceOptions& options) {
    App& app = built.app;
    if (options.read_only) app.run_hooks().make_read_only();
    if (Status added = built.build_games(scene); !added) return added;
    for (const Assignment& each : recipe.settings) {
        if (Status valid = app.settings().check(each); !valid) return valid;
    }
    GivenOptions given{.has_seed = recipe.seed.has_value()};
    for (const Assignment& each : recipe.settings) given.settings.push_back((*app.settings().find(each.name))->name);

    SceneOptions start{.seed = recipe.seed, .settings = recipe.settings};
    std::optional<SavedGame> saved;
    if (options.load) {
        Result<SavedGame> read = SavedGame::read(*options.load, app);
        if (!read) return read.error();
        saved = *std::move(read);
        const Result<std::vector<Assignment>> own = scene.settings_for(app);
        if (!own) return own.error();
        saved->add_overrides_to(start, *own, app);
        recipe.seed = start.seed;
        recipe.settings = start.settings;
    }
    if (Status added = scene.add_to(app, start); !added) return added;
    app.world().set_singleton(std::move(given));
    if (Status started = built.start_games(); !started) return started;

    if (options.picture) {
        built.screen.width = options.picture->x;
        built.screen.height = options.picture->y;
        built.screen.shows_stats = false;
        if (const Result<bool> opened = built.open_window(); !opened) return opened.error();
    }
    if (Status loaded = saved ? saved->load_into(app, label_of(recipe.scene)) : Status(); !loaded) return loaded;
    has_started = true;
    return {};
}

Result<GameInstance> GameInstance::create(InstanceRecipe recipe, const InstanceOptions& options) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(recipe.program, "an instance needs a program");
    if (!recipe.parsed_scene) {
        const Result<const Game*> built_in = find_built_in(*recipe.program, recipe.scene);
        if (!built_in) return built_in.error();
        const Result<Scene> scene = read_scene(*built_in, recipe.scene);
        if (!scene) return scene.error();
        if (*built_in) recipe.scene = (*built_in)->name;
        recipe.parsed_scene = *scene;
    }
    const Scene scene = *recipe.parsed_scene;
    auto state = std::make_unique<State>(std::move(recipe), options);
    if (const Status started = state->start(scene, options); !started) return started.error();
    return GameInstance(std::move(state));
}

GameInstance::GameInstance(std::unique_ptr<State> state) : state_(std::move(state)) {}
GameInstance::GameInstance(GameInstance&& other) noexcept = default;
GameInstance& GameInstance::operator=(GameInstance&& other) noexcept = default;
GameInstance::~GameInstance() = default;

App& GameInstance::app() const { return state_->built.app; }
const InstanceRecipe& GameInstance::recipe() const { return state_->recipe; }
std::vector<Stat> GameInstance::stats() const { return state_->built.stats(); }

Status GameInstance::save(const std::string& path) const {
    if (looks_like_file(recipe().scene) && cli::is_same_file(path, recipe().scene))
        return Error{detail::concat({"cannot write '", path, "': it is the world's scene"})};
    if (Status free = check_not_in_use(path, app().run_hooks()); !free) return free;
    return save_world(app().world(), path, label_of(recipe().scene), {.self_contained = true});
}

std::vector<std::uint8_t> GameInstance::draw() {
    draw_screenshot(app());
    return screenshot_pixels(app());
}

}  // namespace shoal
