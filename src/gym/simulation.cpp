#include <shoal/gym/simulation.hpp>

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene/save.hpp>

#include "gym/viewer.hpp"

namespace shoal {
namespace {

Status load_bytes(std::string_view save, App& app) {
    const Result<SaveFile> file = SaveFile::parse(save, "the saved game");
    if (!file) return file.error();
    const Result<LoadReport> loaded = file->load_into(app.world());
    if (!loaded) return loaded.error();
    app.note_edit();
    return {};
}

}  // namespace

struct Simulation::Snapshot::Contents {
    std::shared_ptr<const InstanceRecipe> recipe;
    /// A game with state outside its world has a save instead, since only that holds such state.
    shoal::Snapshot world = {};
    std::string save = {};
};

Simulation::Simulation(InstanceOptions options) : options_(std::move(options)) {}
Simulation::~Simulation() = default;

void Simulation::adopt(GameInstance instance, std::shared_ptr<const InstanceRecipe> recipe) {
    recipe_ = recipe ? std::move(recipe) : std::make_shared<InstanceRecipe>(instance.recipe());
    instance_ = std::make_unique<GameInstance>(std::move(instance));
}

Status Simulation::start(InstanceRecipe recipe, std::optional<std::string> load) {
    InstanceOptions options = options_;
    options.load = std::move(load);
    Result<GameInstance> made = GameInstance::create(std::move(recipe), options);
    if (!made) return made.error();
    adopt(*std::move(made), nullptr);
    return {};
}

Status Simulation::start_from(InstanceRecipe recipe, std::string_view save) {
    Result<GameInstance> made = GameInstance::create(std::move(recipe), options_);
    if (!made) return made.error();
    if (Status loaded = load_bytes(save, made->app()); !loaded) return loaded;
    adopt(*std::move(made), nullptr);
    return {};
}

GameInstance& Simulation::instance() const {
    SHOAL_REQUIRE(instance_, "the simulation has not been started");
    return *instance_;
}

Result<std::string> Simulation::save() const { return save_to_memory(world(), {}, {.self_contained = true}); }

Result<Simulation::Snapshot> Simulation::snapshot() const {
    auto contents = std::make_shared<Snapshot::Contents>(recipe_);
    if (serialization::external_state(world()).empty()) {
        if (const Status captured = contents->world.capture(world()); !captured) return captured.error();
    } else {
        Result<std::string> bytes = save();
        if (!bytes) return bytes.error();
        contents->save = *std::move(bytes);
    }
    Snapshot snapshot;
    snapshot.contents_ = std::move(contents);
    return snapshot;
}

Status Simulation::put_back(const Snapshot::Contents& contents, App& app) {
    if (contents.world.empty()) return load_bytes(contents.save, app);
    contents.world.restore(app.world());
    app.note_edit();
    return {};
}

Status Simulation::restore(const Snapshot& snapshot) {
    SHOAL_REQUIRE(snapshot.contents_, "the snapshot is empty");
    const Snapshot::Contents& contents = *snapshot.contents_;
    if (contents.recipe == recipe_) return put_back(contents, app());
    Result<GameInstance> made = GameInstance::create(*contents.recipe, options_);
    if (!made) return made.error();
    if (Status restored = put_back(contents, made->app()); !restored) return restored;
    adopt(*std::move(made), contents.recipe);
    return {};
}

Status Simulation::render(int width, int height, std::span<std::uint8_t> pixels) {
    const Result<Snapshot> now = snapshot();
    if (!now) return now.error();
    if (!viewer_) viewer_ = std::make_unique<detail::Viewer>();
    return viewer_->draw(recipe_, {width, height}, [&](App& copy) { return put_back(*now->contents_, copy); }, pixels);
}

}  // namespace shoal
