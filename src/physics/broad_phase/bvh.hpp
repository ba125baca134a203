#pragma once

#include "physics/broad_phase/hilbert_order.hpp"
#include "physics/support/parallel_collector.hpp"

namespace shoal::detail {

/// An unordered pair of 32-bit ids. The lower id is in the upper half, so that pairs sort as plain numbers.
using IdPair = std::uint64_t;

constexpr IdPair pair_of(std::uint32_t a, std::uint32_t b) { return IdPair{std::min(a, b)} << 32 | std::max(a, b); }
constexpr std::uint32_t first_of(IdPair pair) { return static_cast<std::uint32_t>(pair >> 32); }
constexpr std::uint32_t second_of(IdPair pair) { return static_cast<std::uint32_t>(pair); }

/// A bounding volume hierarchy (BVH) that is cheap enough to build anew in every tick: an 8-wide packed Hilbert R-tree.
///
/// Every eight entries in HilbertOrder make a leaf, and every eight nodes a parent, so one SIMD test covers a node and
/// there are no pointers. The tree's shape follows from its entries and their order alone.
class Bvh {
public:
    static constexpr std::size_t width = 8;
    static constexpr std::size_t max_levels = 11;

    /// The bounds and filters of up to eight children, as a structure of arrays with one *slot* for each child.
    struct alignas(64) Node {
        float low[3][width];
        float high[3][width];
        /// The union of the layers, and of the masks, of all entries below a slot. An empty slot has no layer.
        std::uint32_t layers[width];
        std::uint32_t mask[width];

        BvhEntry slot(std::size_t i) const {
            return {{{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}}, layers[i], mask[i]};
        }
    };

    /// Tests the entry with this id, and returns how far the search must still reach, which prunes the rest.
    using EntryTest = FunctionRef<float(std::uint32_t id)>;

    /// Rebuilds the tree. An entry's id is its index in `boxes`.
    void build(std::span<const BvhEntry> boxes, JobSystem& jobs, SimdTarget simd);

    /// Rebuilds the tree from entries that the caller has sorted by locality. A search then saves looking their ids up.
    void build_in_order(std::span<const BvhEntry> boxes, JobSystem& jobs, SimdTarget simd);

    /// Finds each pair of entries that overlap, where each is on a layer of the other's mask.
    void find_pairs(JobSystem& jobs, ParallelCollector<IdPair>& pairs) const;
    /// Like `find_pairs`, for a crowd: pairs each entry with only the first `most` partners after it in the tree.
    void find_some_pairs(std::size_t most, JobSystem& jobs, ParallelCollector<IdPair>& pairs) const;

    /// Visits the entries that overlap `probe`, where each is on a layer of the other's mask, in no stated order. For a
    /// probe that has no layer, the entries' masks do not count.
    void each_overlap(const BvhEntry& probe, FunctionRef<void(std::uint32_t id)> visit) const;

    /// Probes the entries that a box of half size `half` meets as it moves along a ray, roughly nearest first. `reach`
    /// is in lengths of `direction`.
    void each_on_ray(vec3 origin, vec3 direction, vec3 half, float reach, std::uint32_t mask, EntryTest probe) const;

    /// Probes the entries within `reach` of a point, roughly nearest first.
    void each_near(vec3 point, float reach, std::uint32_t mask, EntryTest probe) const;

    // The layout, for the traversal kernels. Level 0 has the leaves, and slot s of node n stands for node 8n + s of the
    // level below.

    std::size_t levels() const { return levels_; }
    const Node& node(std::size_t level, std::size_t index) const { return nodes_[starts_[level] + index]; }
    std::uint32_t id_at(std::size_t leaf, std::size_t slot) const {
        const std::size_t place = leaf * width + slot;
        return order_.size() == 0 ? static_cast<std::uint32_t>(place) : order_[place];
    }

private:
    void fill_levels(std::span<const BvhEntry> boxes, std::size_t count, JobSystem& jobs);

    SimdTarget simd_;
    HilbertOrder order_;
    UninitializedVector<Node> nodes_;
    /// For each level, the index in `nodes_` of its first node.
    std::array<std::size_t, max_levels + 1> starts_{};
    std::size_t levels_ = 0;
};

}  // namespace shoal::detail
