#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/hexworld/world.hpp>

namespace shoal::detail::hex {

/// What a save holds of a HexWorld.
struct SavedBlocks {
    struct Note {
        std::string name;
        std::string value;

        bool operator==(const Note&) const = default;
    };

    static SavedBlocks of(const HexWorld& blocks);

    /// Makes the world's HexWorld what it was. A file is never turned back, since that would lose what has been done in
    /// it since. Blocks with no file, or a new one, are opened anew with `options` if they are of other land.
    Status load_into(World& world, HexWorldOptions options) const;

    Status shoal_validate() const;

    BlockChanges changes;
    /// By name.
    std::vector<Note> notes;
};
SHOAL_REFLECT(SavedBlocks::Note, name, value);
SHOAL_REFLECT(SavedBlocks, changes, notes);

}  // namespace shoal::detail::hex
