#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/hexworld/world.hpp>

namespace shoal::detail::hex {

/// What a saved game holds of a HexWorld: its changed chunks and the user's notes.
struct SavedBlocks {
    struct Note {
        std::string name;
        std::string value;

        bool operator==(const Note&) const = default;
    };

    static SavedBlocks of(const HexWorld& blocks);

    /// Puts these blocks and notes into the world's HexWorld. A world file is never turned back, since that would lose
    /// later edits. A HexWorld of other land is opened anew with `options`, if it has no file or a new one.
    Status load_into(World& world, HexWorldOptions options) const;

    Status shoal_validate() const;

    BlockChanges changes;
    /// The user's notes, sorted by name.
    std::vector<Note> notes;
};
SHOAL_REFLECT(SavedBlocks::Note, name, value);
SHOAL_REFLECT(SavedBlocks, changes, notes);

}  // namespace shoal::detail::hex
