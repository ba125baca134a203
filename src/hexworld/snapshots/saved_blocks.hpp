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

    /// Puts these blocks and notes into the world's HexWorld. It never rolls a world file back, since that would lose
    /// later edits. A HexWorld with different generated terrain is reopened with `options`, if it has no file or one
    /// that was just created.
    Status load_into(World& world, HexWorldOptions options) const;

    Status shoal_validate() const;

    BlockChanges changes;
    /// The user's notes, sorted by name.
    std::vector<Note> notes;
};
SHOAL_REFLECT(SavedBlocks::Note, name, value);
SHOAL_REFLECT(SavedBlocks, changes, notes);

}  // namespace shoal::detail::hex
