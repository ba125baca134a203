#include "hexworld/snapshots/saved_blocks.hpp"

#include <shoal/app/time.hpp>

#include "hexworld/state.hpp"

namespace shoal::detail::hex {
namespace {

/// The notes that are not empty, without Shoal's own.
std::vector<SavedBlocks::Note> users_notes(const Notes& all) {
    std::vector<SavedBlocks::Note> notes;
    for (const auto& [name, value] : all) {
        if (!value.empty() && !name.starts_with("shoal.")) notes.push_back({name, value});
    }
    return notes;
}

bool is_same_land(const WorldHeader& own, const BlockChanges& changes) {
    return own.seed == changes.seed && own.grid.chunks == changes.size && own.generator == changes.generator &&
           own.generator_version == changes.generator_version;
}

/// Whether loading the save would overwrite blocks or notes that it lacks. A program repeats what it does before its
/// first tick, so until then only what the file has counts.
bool would_lose_anything(const SavedBlocks& saved, const State& state, bool is_before_first_tick) {
    const ChunkStore& store = *state.store;
    const bool file_counts = is_before_first_tick && !store.has_written();
    const std::uint64_t fingerprint = file_counts ? store.fingerprint() : state.cache.fingerprint();
    const std::vector<SavedBlocks::Note> notes =
        users_notes(file_counts ? store.header().notes : state.autosaver.notes());
    const bool is_blank = fingerprint == 0 && notes.empty();
    const bool is_as_saved = fingerprint == saved.changes.fingerprint && notes == saved.notes;
    return !is_blank && !is_as_saved;
}

void put_notes(std::span<const SavedBlocks::Note> notes, HexWorld& blocks) {
    for (const SavedBlocks::Note& note : users_notes(State::of(blocks).autosaver.notes())) {
        if (std::ranges::count(notes, note) == 0) blocks.set_note(note.name, "");
    }
    for (const SavedBlocks::Note& note : notes) blocks.set_note(note.name, note.value);
}

}  // namespace

SavedBlocks SavedBlocks::of(const HexWorld& blocks) {
    return {blocks.changes(), users_notes(State::of(blocks).autosaver.notes())};
}

Status SavedBlocks::load_into(World& world, HexWorldOptions options) const {
    auto& blocks = world.singleton<HexWorld>();
    const State& state = State::of(blocks);
    const bool fits = is_same_land(state.store->header(), changes);
    const bool is_before_first_tick = world.singleton<const Time>().tick == 0;
    const bool writes_file = state.store->writes_file();
    const bool file_is_new = is_before_first_tick && state.store->has_made_file();
    if (writes_file && !file_is_new && (!fits || would_lose_anything(*this, state, is_before_first_tick))) {
        return Error{concat({"the block world '", state.store->path(), fits ? "' has changed since" : "' is other land",
                             ", and the save's blocks would replace its own. To go on from the save, give the world ",
                             "a new file or none, or move this one away"})};
    }
    if (fits) {
        Status filled = blocks.fingerprint() == changes.fingerprint ? Status() : blocks.set_changes(changes);
        if (filled) State::of(blocks).cache.set_age(changes.age);
        if (filled) put_notes(notes, blocks);
        return filled;
    }

    options.seed = changes.seed;
    options.grid = {changes.size};
    options.generator.version = std::clamp(changes.generator_version, 1, options.generator.version);
    const auto open_filled = [&](const std::string& path) -> Result<HexWorld> {
        options.path = path;
        Result<HexWorld> opened = HexWorld::open(world.jobs(), options);
        if (const Status filled = opened ? opened->set_changes(changes) : Status(); !filled) return filled.error();
        if (opened) put_notes(notes, *opened);
        return opened;
    };
    // The blocks are tried in memory before a file that was made for other land is made again.
    Result<HexWorld> other = open_filled("");
    if (other && writes_file) {
        State::of(blocks).autosaver.stop_writing();
        state.store->remove_made_file();
        other = open_filled(state.store->path());
    }
    if (!other) return other.error();
    world.set_singleton(*std::move(other));
    return {};
}

Status SavedBlocks::shoal_validate() const {
    for (const Note& note : notes) {
        if (note.name.size() + note.value.size() > HexWorld::max_note_bytes || note.name.starts_with("shoal."))
            return Error{"a note is too large, or has a name that is kept for Shoal"};
    }
    return {};
}

}  // namespace shoal::detail::hex
