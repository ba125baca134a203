#pragma once

#include "hexworld/blocks/column_groups.hpp"

namespace shoal::detail::hex {

/// New bytes for some groups of a section, in some of its planes. Comparing and applying a patch
/// cost only what it holds.
struct SectionPatch {
    /// Starts a patch with no groups, which is to replace these planes.
    void reset(PlaneSet its_planes) {
        planes = its_planes;
        groups = 0;
    }

    /// Replaces one block of `section`, and takes the rest of its group from there. The patch must have all planes.
    void set(const Section& section, int index, Block block);

    PlaneSet planes = 0;
    GroupSet groups = 0;
    /// The new bytes, laid out as `Section::bytes`. Only those of `planes` and `groups` mean anything.
    alignas(64) std::uint8_t bytes[Section::byte_count];
};

}  // namespace shoal::detail::hex
