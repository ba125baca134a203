#include "world_host.hpp"

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/describe.hpp>

namespace shoal::python {
namespace {

const std::shared_ptr<const cli::Program>& module_program() {
    static const auto* const program = new std::shared_ptr<const cli::Program>(new cli::Program(catalog().program));
    return *program;
}

Status open_bare(Simulation& simulation, const std::string& path, const TypeRegistry& types) {
    const Result<std::vector<FileFact>> facts = describe_file(path);
    if (!facts) return facts.error();
    LoadOptions options;
    for (const FileFact& fact : *facts) {
        const bool names_a_type =
            fact.section == "components" || fact.section == "singleton_bytes" || fact.section == "unread_events";
        if (names_a_type && !types.knows(fact.name)) options.renamed[fact.name] = "";
    }
    const auto bare = std::make_shared<cli::Program>(cli::Program{.main_game = Game()});
    if (Status started = simulation.start({.program = bare}); !started) return started;
    const Result<LoadReport> loaded = load_world(simulation.world(), path, options);
    if (!loaded) return loaded.error();
    for (const auto& [type, dropped] : options.renamed) warn(detail::concat({path, ": ", type, " is left out"}));
    return {};
}

}  // namespace

WorldHost::WorldHost(int threads, const std::string& simd)
    : simd_(insist(SimdTarget::named(simd))), jobs_(make_jobs(threads)), monitor_("world", jobs_->thread_count() > 1) {}

WorldHost::~WorldHost() {
    if (!monitor_.is_orphaned()) return;
    std::ignore = simulation_.release();
    std::ignore = jobs_.release();
}

void WorldHost::start(const std::string& scene, std::optional<std::uint64_t> seed, const TextPairs& settings,
                      const std::optional<std::string>& path) {
    const InstanceRecipe recipe{module_program(), scene, {}, seed, to_assignments(settings)};
    replace("load", [&](Simulation& next) { return next.start(recipe, path); });
}

void WorldHost::start_from(const std::string& scene, std::optional<std::uint64_t> seed, const TextPairs& settings,
                           const nb::bytes& save) {
    const InstanceRecipe recipe{module_program(), scene, {}, seed, to_assignments(settings)};
    const std::string_view bytes(save.c_str(), save.size());
    replace("load", [&](Simulation& next) { return next.start_from(recipe, bytes); });
}

void WorldHost::start_bare(const std::string& path) {
    replace("load", [&](Simulation& next) { return open_bare(next, path, types_); });
}

void WorldHost::close() {
    monitor_.call([&] {
        require_no_views("close the world");
        const std::unique_ptr<Simulation> last = std::move(simulation_);
        if (last) last->app().run_hooks().close().require();
    });
}

void WorldHost::tick(std::uint64_t count) {
    monitor_.call([&] { require_no_views("tick"); });
    monitor_.call_released([&] {
        App& app = whole_simulation().app();
        SHOAL_REQUIRE(has_game(), "this world is a save without its game, and cannot tick. Open it with its scene");
        is_broken_ = true;
        for (; count > 0 && !monitor_.interrupts.poll(); --count) app.tick();
        is_broken_ = false;
    });
}

Simulation::Snapshot WorldHost::snapshot() {
    return use([&] { return *whole_simulation().snapshot(); });
}

void WorldHost::restore(const Simulation::Snapshot& snapshot) {
    if (is_broken_ || !simulation_) return replace("restore", [&](Simulation& next) { return next.restore(snapshot); });
    restructure("restore", [&] { return insist(simulation().restore(snapshot)), true; });
}

std::optional<std::string> WorldHost::save(const std::string& path) {
    const Status saved = use([&] { return whole_simulation().instance().save(path); });
    return saved ? std::nullopt : std::optional(std::string(to_str(saved.error().message).c_str()));
}

nb::tuple WorldHost::export_state() {
    return use([&] {
        SHOAL_REQUIRE(has_game(), "this world is a save without its game. Open the save again in its place");
        const std::string bytes = *whole_simulation().save();
        const InstanceRecipe& recipe = simulation().instance().recipe();
        TextPairs settings;
        for (const Assignment& each : recipe.settings) settings.emplace_back(each.name, each.value);
        const bool is_own_scene = recipe.program->main_game && recipe.scene == recipe.program->main_game->name;
        return nb::make_tuple(is_own_scene ? "" : recipe.scene, recipe.seed, settings,
                              nb::bytes(bytes.data(), bytes.size()));
    });
}

nb::object WorldHost::render(int width, int height) {
    NewArray<std::uint8_t> picture = new_picture(width, height);
    monitor_.note_threads();
    use([&] { return whole_simulation().render(width, height, picture.elements()).require(), true; });
    return std::move(picture).release();
}

nb::object WorldHost::lend_memory(nb::object self, const TypeInfo* written) {
    struct Lease {
        ~Lease() { --host->live_views_; }

        nb::object keeps_host_alive;
        WorldHost* host;
    };
    if (written) written_types_.insert(written);
    ++live_views_;
    return nb::capsule(new Lease{std::move(self), this}, [](void* own) noexcept { delete static_cast<Lease*>(own); });
}

void WorldHost::require_no_views(const char* action) {
    note_writes_through_views();
    if (live_views_ == 0) return;
    const std::string message = detail::concat(
        {"cannot ", action, " while a view of the world is alive. Delete its arrays, and any slices of them"});
    throw nb::buffer_error(message.c_str());
}

Simulation& WorldHost::simulation() const {
    SHOAL_REQUIRE(simulation_, "the world is closed");
    return *simulation_;
}

void WorldHost::replace(const char* action, FunctionRef<Status(Simulation&)> start) {
    monitor_.call([&] { require_no_views(action); });
    monitor_.call_released([&] {
        auto next = std::make_unique<Simulation>(InstanceOptions{.jobs = jobs_.get(), .simd = simd_});
        insist(start(*next));
        simulation_ = std::move(next);
        is_broken_ = false;
    });
}

/// A write through a view leaves no change version, so each viewed column counts as written until its view is gone.
void WorldHost::note_writes_through_views() {
    for (const TypeInfo* type : written_types_) {
        const untyped::Term term{untyped::Term::Kind::write, type};
        untyped::Query(world(), {&term, 1}).each_chunk([](const Chunk&, std::span<const untyped::ColumnView>) {});
    }
    if (!written_types_.empty()) simulation().app().note_edit();
    if (live_views_ == 0) written_types_.clear();
}

Simulation& WorldHost::whole_simulation() const {
    SHOAL_REQUIRE(!is_broken_, "a tick of this world has failed halfway. Restore a snapshot, or load a save");
    return simulation();
}

bool WorldHost::has_game() const { return simulation().instance().recipe().program == module_program(); }

}  // namespace shoal::python
