#include "hexworld/run_hooks.hpp"

#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>

#include "hexworld/snapshots/saved_blocks.hpp"
#include "hexworld/state.hpp"

namespace shoal::detail::hex {

namespace {

State& state_in(World& world) { return State::of(world.singleton<HexWorld>()); }

/// Warns once of each thing that goes wrong with the world file.
class FileReporter final : public AppObserver {
public:
    explicit FileReporter(App& app) : world_(app.world()) {}

    void report_damage(const FileStats& file) {
        for (; damaged_ < file.damage.size(); ++damaged_) warn(file.damage[damaged_]);
    }

private:
    void between_ticks() override {
        const FileStats file = world_.singleton<const HexWorld>().file_stats();
        report_damage(file);
        if (std::exchange(failure_, file.problem) == file.problem) return;
        warn(failure_.empty() ? "the world is saved again" : failure_ + ". The changes are kept in memory");
    }

    const World& world_;
    std::size_t damaged_ = 0;
    std::string failure_;
};

}  // namespace

void add_run_hooks(App& app, void (*before_save)(World& world)) {
    World& world = app.world();
    RunHooks& hooks = app.run_hooks();
    const HexWorldOptions& options = state_in(world).store->options();
    if (std::error_code ignored; !options.path.empty()) {
        hooks.protect(options.path);
        hooks.protect(path_text(std::filesystem::weakly_canonical(native_path(options.path), ignored)) + "-journal");
    }

    hooks.add_state<SavedBlocks>(
        {.save =
             [&world, before_save] {
                 before_save(world);
                 return SavedBlocks::of(world.singleton<const HexWorld>());
             },
         .load = [&world, options](const SavedBlocks& saved) { return saved.load_into(world, options); },
         .has_own_file =
             [&world, before_save] {
                 before_save(world);
                 return state_in(world).store->writes_file();
             }});

    hooks.on_read_only([&world, was_played = !hooks.is_read_only()] {
        State& state = state_in(world);
        const bool has_edits = was_played && state.store->writes_file() && state.autosaver.has_changes();
        if (const Status saved = has_edits ? state.autosaver.save_now() : Status(); !saved) warn(saved.error().message);
        state.autosaver.stop_writing();
        if (!was_played && state.store->has_made_file()) state.store->remove_made_file();
    });
    hooks.on_cancel([&world] {
        State& state = state_in(world);
        state.autosaver.stop_writing();
        if (state.store->has_made_file()) state.store->remove_made_file();
    });
    hooks.on_close([&world, &reporter = app.observe<FileReporter>()] {
        auto& blocks = world.singleton<HexWorld>();
        reporter.report_damage(blocks.file_stats());
        return blocks.save();
    });
}

}  // namespace shoal::detail::hex
