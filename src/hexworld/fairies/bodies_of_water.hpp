#pragma once

#include "hexworld/blocks/section_kernels.hpp"
#include "hexworld/fairies/simulated_region.hpp"

namespace shoal::detail::hex {

/// Finds the bodies of deep water by flood fill: the connected components of the blocks that pass pressure on to one
/// another.
class BodiesOfWater {
public:
    /// A block of a body of water that has no deep water directly above it.
    struct Top {
        const SimulatedChunk* chunk;
        int column;
        int layer;
    };

    /// Finds every body of water that reaches into a section that is awake for `fairy`.
    void find(JobSystem& jobs, const SimulatedRegion& region, FairySet fairy, SimdTarget simd);

    /// How many bodies the last `find` found.
    std::size_t size() const { return ends_.size(); }
    /// The top blocks of one body of water.
    std::span<const Top> operator[](std::size_t body) const {
        const std::size_t first = body > 0 ? ends_[body - 1] : 0;
        return std::span(tops_).subspan(first, ends_[body] - first);
    }

private:
    /// The masks of one section's deep water, and of the part of it that the flood fill has not reached yet.
    struct SectionWater {
        const SimulatedChunk* chunk;
        int section;
        /// The groups that have any deep water.
        GroupSet groups;
        ColumnMasks deep;
        ColumnMasks unvisited;
    };

    /// An entry on the flood fill's stack: a bitmask of layers in one column.
    struct Span {
        SectionWater* masks;
        int column;
        unsigned layers;
    };

    SectionWater& add_section(const SimulatedChunk& chunk, int section);
    void compute_masks(SectionWater& masks) const;
    /// A section's masks, computed on first use. Null if the section has no water or is not simulated.
    SectionWater* section_at(const SimulatedChunk* chunk, int section);
    /// Finds each body of water in a column that the flood fill has not reached yet.
    void flood_from(SectionWater& masks, int column);
    /// Pushes the unvisited runs of a column that touch `layers`, and marks them as visited.
    void visit(SectionWater* masks, int column, unsigned layers);
    /// Extends the flood fill from a span to its neighbours, and records the span's tops.
    void explore(Span span);

    SimdTarget simd_;
    /// For each section slot of the simulated region: its masks, or null if they are not computed.
    std::vector<SectionWater*> slots_;
    std::vector<std::unique_ptr<SectionWater>> sections_;
    std::size_t sections_used_ = 0;
    std::vector<Span> stack_;

    /// The tops of all bodies, one body after another. `ends_` has the end of each body's share.
    std::vector<Top> tops_;
    std::vector<std::size_t> ends_;
};

}  // namespace shoal::detail::hex
