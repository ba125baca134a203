#pragma once

#include "hexworld/fairies/range.hpp"
#include "hexworld/mask_kernels.hpp"

namespace shoal::detail::hex {

/// Finds the bodies of deep water: the blocks that pass pressure on to one another.
class BodiesOfWater {
public:
    /// A block of a body that has no more of it above.
    struct Top {
        const Plot* plot;
        int column;
        int layer;
    };

    /// Those that reach into a section that is awake for `fairy`.
    void find(JobSystem& jobs, const Range& range, FairySet fairy, SimdTarget simd);

    std::size_t size() const { return ends_.size(); }
    std::span<const Top> operator[](std::size_t body) const {
        const std::size_t first = body > 0 ? ends_[body - 1] : 0;
        return std::span(tops_).subspan(first, ends_[body] - first);
    }

private:
    /// A section's deep water, and that of it which no body has reached yet.
    struct Pool {
        const Plot* plot;
        int section;
        ColumnMarks deep;
        ColumnMarks left;
    };

    /// Some layers of a column.
    struct Span {
        Pool* pool;
        int column;
        unsigned layers;
    };

    Pool& add_pool(const Plot& plot, int section);
    void survey(Pool& pool) const;
    Pool* pool_at(const Plot* plot, int section);
    void reach(Pool* pool, int column, unsigned layers);
    void explore(Span span);

    SimdTarget simd_;
    /// For each section of the range.
    std::vector<Pool*> slots_;
    std::vector<std::unique_ptr<Pool>> pools_;
    std::size_t pools_used_ = 0;
    std::vector<Span> pending_;

    std::vector<Top> tops_;
    std::vector<std::size_t> ends_;
};

}  // namespace shoal::detail::hex
