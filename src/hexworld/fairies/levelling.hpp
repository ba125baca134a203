#pragma once

#include "hexworld/fairies/bodies_of_water.hpp"
#include "hexworld/fairies/site.hpp"

namespace shoal::detail::hex {

/// The one fairy that looks further than the next block: five bits of pressure cannot tell two levels apart that are
/// within a metre. In each body of deep water it moves water from the highest surfaces to the lowest.
class Leveller {
public:
    /// For the bodies that reach into a section that is awake for `fairy`. A surface rises or sinks by at most `rate`.
    void decide(JobSystem& jobs, const Range& range, FairySet fairy, int rate, SimdTarget simd);

    bool has_edits(int slot) const { return !by_slot_[slot].empty(); }
    /// Writes what a section becomes.
    void apply(const Site& site, Block* out) const;

private:
    /// A block that can give or take. Its key orders it by level, and then by cell.
    struct Surface {
        std::uint64_t key;
        Block block;
        int slot;
    };

    /// What the block of a surface becomes.
    using Edit = Surface;

    /// What one job needs, and what it has decided.
    struct alignas(64) Desk {
        void note(const BodiesOfWater::Top& top);
        /// Returns whether any water moves.
        bool pair_up(int rate);
        void level(std::span<const BodiesOfWater::Top> body, int rate);

        std::vector<Surface> givers;
        std::vector<Surface> takers;
        std::vector<Edit> roofed;
        std::vector<Edit> edits;
    };

    BodiesOfWater bodies_;
    std::vector<Desk> desks_;
    std::vector<std::vector<std::pair<int, Block>>> by_slot_;
};

}  // namespace shoal::detail::hex
