#pragma once

#include <shoal/jobs.hpp>
#include <shoal/math/vector.hpp>
#include <shoal/simd/target.hpp>
#include <shoal/spatial/detail/cell_layout.hpp>

#include <span>

namespace shoal {

/// A uniform grid (spatial hash) for fixed-radius neighbour search: it finds the points near a point. Space has no
/// edge, and memory follows the number of points, however far apart.
///
/// `build` sorts the points so that those near each other are mostly close in memory; a point's place in that order is
/// its *slot*. The order depends on the points and the radius alone. After `build`, any number of threads may search.
class NeighborGrid {
public:
    /// The arrays by slot may be read this many elements past their end, so a SIMD loop needs no special last step.
    static constexpr std::size_t padding = 64;
    static constexpr std::size_t max_points = std::size_t{1} << 28;

    /// Points in consecutive slots, with the slots of everything that may be near them.
    struct Group {
        std::size_t first = 0;
        std::size_t size = 0;
        /// The candidates' slots, ascending. They include every point within the radius of a member, and so the members
        /// too.
        std::span<const std::uint32_t> candidates;
        /// A long list of candidates comes in several calls. `begins` marks the first of them, and `ends` the last.
        bool begins = true;
        bool ends = true;
    };

    /// The slots [begin, end).
    struct SlotRange {
        std::uint32_t begin;
        std::uint32_t end;
    };

    /// Points in consecutive slots, with the slots of the cells around them.
    struct Neighborhood {
        std::size_t first = 0;
        std::size_t size = 0;
        /// The ranges ascend and share no slot, and some may be empty. They hold every point within the radius of a
        /// member.
        std::span<const SlotRange> ranges;
    };

    /// Copies and sorts the points, for searches of about `radius`. A point that is not finite is never found. From the
    /// third call with as many points, nothing is allocated.
    void build(std::span<const vec3> points, float radius, JobSystem& jobs, SimdTarget simd = {});

    std::size_t size() const { return points_.size; }

    /// By slot: the index that the point had in `build`, and its coordinates.
    std::span<const std::uint32_t> order() const { return {points_.order, size()}; }
    std::span<const float> x() const { return {points_.x, size()}; }
    std::span<const float> y() const { return {points_.y, size()}; }
    std::span<const float> z() const { return {points_.z, size()}; }

    /// Calls `visit(index)` once for each point that is less than `radius` from `center`. Any radius works.
    void each_within(vec3 center, float radius, FunctionRef<void(std::uint32_t index)> visit) const;

    /// For SIMD kernels: covers the slots [begin, end) with groups of up to `lanes` points. Put one point in each lane
    /// and add up the candidates under a mask. Each point then meets its neighbours in ascending order however the
    /// groups are cut, so its sums have the same bits at every width.
    void each_group(std::size_t begin, std::size_t end, std::size_t lanes, FunctionRef<void(const Group&)> visit) const;

    /// Like `each_group`, for a kernel that culls its own candidates: covers the slots [begin, end) with groups of up
    /// to `size` points, and gives each the whole of the cells around it.
    void each_neighborhood(std::size_t begin, std::size_t end, std::size_t size,
                           FunctionRef<void(const Neighborhood&)> visit) const;

private:
    Scratch memory_;
    detail::CellLayout layout_;
    detail::SortedPoints points_;
    float radius_ = 1;
    SimdTarget simd_;
};

}  // namespace shoal
