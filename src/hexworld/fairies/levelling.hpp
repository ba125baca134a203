#pragma once

#include "hexworld/fairies/range.hpp"
#include "hexworld/mask_kernels.hpp"

namespace shoal::detail::hex {

/// The one fairy that looks further than the next block: five bits of pressure cannot tell two levels apart that are
/// within a metre. It finds each body of deep water, and moves water from its highest surfaces to its lowest.
class Leveller {
public:
    struct Edit {
        ivec3 cell;
        Block block;
    };

    /// The edits of one turn, for the bodies that reach into a section that is awake for `fairy`. A surface rises or
    /// sinks by at most `rate`.
    std::span<const Edit> turn(Range& range, FairySet fairy, int rate, SimdTarget simd);

private:
    /// A section's deep water, and that of it which no body has reached yet.
    struct Water {
        ColumnMarks deep;
        ColumnMarks left;
    };

    /// Some layers of a column.
    struct Span {
        const Plot* plot;
        int section;
        int column;
        unsigned layers;
    };

    /// A block that can give or take. Its key orders it by level, and then by cell.
    struct Surface {
        std::uint64_t key;
        Block block;
    };

    Water* water_of(const Plot* plot, int section);
    void reach(const Plot* plot, int section, int column, unsigned layers);
    void explore(const Span& span);
    void note_top(const Span& span, int y);
    void level(int rate);

    std::span<const Plot> plots_;
    SimdTarget simd_;
    /// For each section of the range, its place in `waters_`, or -1.
    std::vector<int> slots_;
    std::vector<std::unique_ptr<Water>> waters_;
    int waters_used_ = 0;
    std::vector<Span> pending_;

    /// Of the body at hand.
    std::vector<Surface> givers_;
    std::vector<Surface> takers_;
    std::vector<Edit> roofed_;
    int top_layer_ = 0;

    std::vector<Edit> edits_;
};

}  // namespace shoal::detail::hex
