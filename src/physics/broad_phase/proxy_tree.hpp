#pragma once

#include <atomic>

#include "physics/broad_phase/bvh.hpp"
#include "physics/shapes/proxy.hpp"
#include "physics/shapes/shape_cache.hpp"

namespace shoal::detail {

/// Proxies with their BVH. Once built, a tree only ever loses proxies, and those stay in it with a mark. So one who has
/// noted its `removals` can go on searching it as it was then, also while another thread removes more.
class ProxyTree {
public:
    /// Scratch memory for `build`.
    struct Workspace {
        UninitializedVector<BvhEntry> unsorted;
        UninitializedVector<BvhEntry> sorted;
        HilbertOrder order;
    };

    /// Fills the tree anew. The proxies get new ids, in the order of the leaves.
    void build(std::span<const Proxy> proxies, Workspace& workspace, const StepContext& context);

    const Bvh& bvh() const { return bvh_; }
    /// The number of ids, with those that have been removed.
    std::size_t size() const { return proxies_.size(); }
    const Proxy& operator[](std::size_t id) const { return proxies_[id]; }

    void remove(std::size_t id) { std::atomic_ref(proxies_[id].removal).store(++removals_, std::memory_order_relaxed); }
    /// How many proxies have been removed so far.
    std::uint32_t removals() const { return removals_; }
    /// Whether a proxy was still there after that many removals.
    bool has(std::size_t id, std::uint32_t removals) const {
        return removals == 0 || std::atomic_ref(proxies_[id].removal).load(std::memory_order_relaxed) - 1 >= removals;
    }

private:
    UninitializedVector<Proxy> proxies_;
    Bvh bvh_;
    std::uint32_t removals_ = 0;
};

/// The colliders of a world at one moment, for searches. Nothing that happens to the world later changes it.
struct ColliderView {
    static constexpr std::size_t max_trees = 11;

    struct Tree {
        std::shared_ptr<const ProxyTree> proxies;
        std::uint32_t removals = 0;
    };

    /// The trees that have proxies, the largest first.
    std::array<Tree, max_trees> trees;
    std::size_t tree_count = 0;
    ShapeCache::Lease shapes;
    SimdTarget simd;
    bool planar = false;

    std::span<const Tree> used() const { return std::span(trees).first(tree_count); }
};

}  // namespace shoal::detail
