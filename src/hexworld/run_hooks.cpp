#include "hexworld/run_hooks.hpp"

#include <shoal/core/warning.hpp>

#include "hexworld/state.hpp"

namespace shoal::detail::hex {

/// What a save holds of a HexWorld.
struct SavedBlocks {
    struct Note {
        std::string name;
        std::string value;
    };

    Status shoal_validate() const {
        for (const Note& note : notes) {
            if (note.name.size() + note.value.size() > HexWorld::max_note_bytes || note.name.starts_with("shoal."))
                return Error{"a note is too large, or has a name that is kept for Shoal"};
        }
        return {};
    }

    BlockChanges changes;
    std::vector<Note> notes;
};
SHOAL_REFLECT(SavedBlocks::Note, name, value);
SHOAL_REFLECT(SavedBlocks, changes, notes);

namespace {

State& state_in(World& world) { return State::of(world.singleton<HexWorld>()); }

std::vector<SavedBlocks::Note> notes_of(const HexWorld& blocks) {
    std::vector<SavedBlocks::Note> notes;
    for (const auto& [name, value] : State::of(blocks).saver.notes()) {
        if (!value.empty() && !name.starts_with("shoal.")) notes.push_back({name, value});
    }
    return notes;
}

bool is_same_land(const Header& own, const BlockChanges& changes) {
    return own.seed == changes.seed && own.grid.chunks == changes.size && own.generator == changes.generator &&
           own.generator_version == changes.generator_version;
}

Status fill_from(const SavedBlocks& saved, HexWorld& blocks) {
    if (Status filled = blocks.set_changes(saved.changes); !filled) return filled;
    for (const SavedBlocks::Note& note : notes_of(blocks)) blocks.set_note(note.name, "");
    for (const SavedBlocks::Note& note : saved.notes) blocks.set_note(note.name, note.value);
    return {};
}

/// A file is never turned back by a load, since that would lose what has been built in it since.
Status load_blocks(const SavedBlocks& saved, World& world, HexWorldOptions options) {
    auto& blocks = world.singleton<HexWorld>();
    const Archive& archive = *State::of(blocks).archive;
    const bool fits = is_same_land(archive.header(), saved.changes);
    if (archive.writes_file()) {
        if (fits && blocks.fingerprint() == saved.changes.fingerprint && !archive.has_made_file()) return {};
        const bool loses_nothing = blocks.fingerprint() == 0 || blocks.fingerprint() == saved.changes.fingerprint ||
                                   (archive.has_made_file() && !archive.has_written());
        if (fits && loses_nothing) return fill_from(saved, blocks);
        return Error{concat({"the block world '", archive.path(), fits ? "' has changed since" : "' is other land",
                             ", and the save's blocks would replace its own. To go on from the save, give the world ",
                             "a new file or none, or move this one away"})};
    }
    if (fits) return fill_from(saved, blocks);

    options.path.clear();
    options.seed = saved.changes.seed;
    options.grid = {saved.changes.size};
    options.generator.version = std::clamp(saved.changes.generator_version, 1, options.generator.version);
    Result<HexWorld> other = HexWorld::open(world.jobs(), std::move(options));
    if (!other) return other.error();
    if (Status filled = fill_from(saved, *other); !filled) return filled;
    world.set_singleton(*std::move(other));
    return {};
}

/// Warns of each thing that goes wrong with the file, once.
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
    const HexWorldOptions& options = state_in(world).archive->options();
    if (std::error_code ignored; !options.path.empty()) {
        hooks.protect(options.path);
        hooks.protect(std::filesystem::weakly_canonical(options.path, ignored).string() + "-journal");
    }

    hooks.add_state<SavedBlocks>(
        {.save =
             [&world, before_save] {
                 before_save(world);
                 const auto& blocks = world.singleton<const HexWorld>();
                 return SavedBlocks{blocks.changes(), notes_of(blocks)};
             },
         .load = [&world, options](const SavedBlocks& saved) { return load_blocks(saved, world, options); },
         .has_own_file =
             [&world, before_save] {
                 before_save(world);
                 return state_in(world).archive->writes_file();
             }});

    hooks.on_read_only([&world, was_played = !hooks.is_read_only()] {
        State& state = state_in(world);
        const bool has_edits = was_played && state.archive->writes_file() && state.saver.has_changes();
        if (const Status saved = has_edits ? state.saver.save_now() : Status(); !saved) warn(saved.error().message);
        state.saver.stop_writing();
        if (!was_played && state.archive->has_made_file()) state.archive->remove_made_file();
    });
    hooks.on_cancel([&world] {
        State& state = state_in(world);
        state.saver.stop_writing();
        if (state.archive->has_made_file()) state.archive->remove_made_file();
    });
    hooks.on_close([&world, &reporter = app.observe<FileReporter>()] {
        auto& blocks = world.singleton<HexWorld>();
        reporter.report_damage(blocks.file_stats());
        return blocks.save();
    });
}

}  // namespace shoal::detail::hex
