#pragma once

#include "hexworld/fairies/bodies_of_water.hpp"
#include "hexworld/fairies/stencil.hpp"

namespace shoal::detail::hex {

/// The fairy that brings connected water to one level (communicating vessels), by moving water from each body's highest
/// surfaces to its lowest. It alone is not a local rule, since five bits of pressure cannot tell two levels apart that
/// are within a metre.
class WaterLeveller {
public:
    /// Works out this turn's edits for the bodies of water that reach into a section that is awake for `fairy`. A
    /// surface rises or sinks by at most `rate`.
    void decide(JobSystem& jobs, const SimulatedRegion& region, FairySet fairy, int rate, SimdTarget simd);

    /// Whether `decide` has changed any block of the section in this slot of the simulated region.
    bool has_edits(int slot) const { return !by_slot_[slot].empty(); }
    /// Makes a patch of the edits that the last `decide` has for the visited section.
    void apply(const Stencil& stencil, SectionPatch& patch) const;

private:
    /// A block at a water surface, which can give or take water. `key` has the water level in its high bits and the
    /// cell in its low bits, so it sorts by level first.
    struct Surface {
        std::uint64_t key;
        Block block;
        int slot;
    };

    /// A change to one block: its key gives the cell, and its block the new value.
    using Edit = Surface;

    /// One job's scratch memory, and the edits that the job has decided on.
    struct alignas(64) Workspace {
        /// Adds the surface at a top block of a body of water to `givers`, and to `takers` if it has room for more.
        void add_surface(const BodiesOfWater::Top& top);
        /// Pairs the highest surfaces with the lowest, and adds an edit for each end of a flow. Returns whether any
        /// water moves.
        bool pair_up(int rate);
        void level(std::span<const BodiesOfWater::Top> body, int rate);

        std::vector<Surface> givers;
        std::vector<Surface> takers;
        /// The body's tops that lie under a roof, and so take their pressure from its highest surface.
        std::vector<Edit> roofed;
        std::vector<Edit> edits;
    };

    BodiesOfWater bodies_;
    std::vector<Workspace> workspaces_;
    /// For each section slot of the simulated region: the blocks to change, by their index in the section.
    std::vector<std::vector<std::pair<int, Block>>> by_slot_;
};

}  // namespace shoal::detail::hex
