#pragma once

#include "physics/broad_phase/proxy_tree.hpp"
#include "physics/support/index_set.hpp"

namespace shoal::detail {

/// Holds one proxy for each collider, by its entity's index, so that the cost of a change does not grow with their
/// number.
///
/// Proxies that have lately changed are *loose*, in a plain list. The others are *settled* in a few trees, each eight
/// times the size of the last, as in a log-structured merge tree: new ones go into the smallest, and a full tree is
/// merged into the next. A settled proxy that changes is marked as removed, and becomes loose.
class ProxyStore {
public:
    /// An entity's proxy, or null. The address lasts until the next `put`, `erase` or `settle`.
    const Proxy* find(std::uint32_t index) const {
        const Place place = index < places_.size() ? places_[index] : Place();
        if (place.tree == Place::nowhere) return nullptr;
        return place.tree == Place::loose ? &loose_[place.id] : &(*trees_[place.tree])[place.id];
    }

    /// Replaces a proxy that is loose, and returns true. Threads may do this for different entities at once.
    bool put_if_loose(const Proxy& proxy);
    /// Adds or replaces a proxy, which is then loose.
    void put(const Proxy& proxy);
    void erase(std::uint32_t index);

    /// Settles the loose proxies for which `is_idle(index, age)` holds, and rebuilds the trees that have lost half of
    /// theirs. The age is the number of views that have been made since the proxy last changed.
    void settle(FunctionRef<bool(std::uint32_t index, std::uint64_t age)> is_idle, const StepContext& context);

    /// Visits the settled proxies that overlap `probe`, as `Bvh::each_overlap` does.
    template <class F>
    void each_settled(const BvhEntry& probe, const F& visit) const {
        for (const ProxyTree* tree : std::span(occupied_).first(occupied_count_)) {
            tree->bvh().each_overlap(probe, [&](std::uint32_t id) {
                if (tree->has(id, tree->removals())) visit((*tree)[id]);
            });
        }
    }

    /// Whether a proxy has changed or settled since the last `fill`.
    bool has_news() const { return has_news_.load(std::memory_order_relaxed); }
    /// Gives a view all the trees, with one more that it builds of the loose proxies.
    void fill(ColliderView& view, const StepContext& context);

private:
    static constexpr std::size_t tree_count = ColliderView::max_trees - 1;

    struct Place {
        static constexpr std::uint32_t nowhere = UINT32_MAX;
        static constexpr std::uint32_t loose = nowhere - 1;

        /// An index into `trees_`, or one of the two constants.
        std::uint32_t tree = nowhere;
        std::uint32_t id = 0;
    };

    void erase_loose(std::uint32_t id);
    /// Moves the remaining proxies of a tree to `batch_`.
    void dissolve(std::size_t tree);
    /// Builds `batch_` into the smallest tree that can hold it together with all the smaller trees.
    void merge_batch(const StepContext& context);
    std::shared_ptr<ProxyTree> unused_loose_tree();

    /// By entity index.
    std::vector<Place> places_;
    std::vector<Proxy> loose_;
    /// For each loose proxy, the value of `views_made_` at its last change.
    std::vector<std::uint64_t> changed_at_;
    /// For each loose proxy, its entity index, so that `settle` need not fetch what other threads have just written.
    std::vector<std::uint32_t> loose_indices_;
    std::array<std::shared_ptr<ProxyTree>, tree_count> trees_;
    /// The trees that are not null, the largest first.
    std::array<const ProxyTree*, tree_count> occupied_{};
    std::size_t occupied_count_ = 0;
    /// The trees of loose proxies that views have had. One that no view holds any more is used again.
    std::vector<std::shared_ptr<ProxyTree>> loose_trees_;
    std::uint64_t views_made_ = 0;
    std::atomic<bool> has_news_ = true;
    std::vector<Proxy> batch_;
    ProxyTree::Workspace workspace_;
};

}  // namespace shoal::detail
