#include "physics/broad_phase/proxy_store.hpp"

namespace shoal::detail {

bool ProxyStore::put_if_loose(const Proxy& proxy) {
    const Place place = proxy.entity.index < places_.size() ? places_[proxy.entity.index] : Place();
    if (place.tree != Place::loose) return false;
    loose_[place.id] = proxy;
    changed_at_[place.id] = views_made_;
    if (!has_news()) has_news_.store(true, std::memory_order_relaxed);
    return true;
}

void ProxyStore::put(const Proxy& proxy) {
    if (put_if_loose(proxy)) return;
    erase(proxy.entity.index);
    grow_to(places_, proxy.entity.index) = {Place::loose, static_cast<std::uint32_t>(loose_.size())};
    loose_.push_back(proxy);
    loose_indices_.push_back(proxy.entity.index);
    changed_at_.push_back(views_made_);
    has_news_.store(true, std::memory_order_relaxed);
}

void ProxyStore::erase(std::uint32_t index) {
    if (!find(index)) return;
    const Place place = places_[index];
    if (place.tree == Place::loose) {
        erase_loose(place.id);
    } else {
        trees_[place.tree]->remove(place.id);
    }
    places_[index] = {};
    has_news_.store(true, std::memory_order_relaxed);
}

void ProxyStore::erase_loose(std::uint32_t id) {
    places_[loose_indices_[id] = loose_indices_.back()].id = id;
    loose_indices_.pop_back();
    loose_[id] = loose_.back();
    changed_at_[id] = changed_at_.back();
    loose_.pop_back();
    changed_at_.pop_back();
}

void ProxyStore::settle(FunctionRef<bool(std::uint32_t, std::uint64_t)> is_idle, const StepContext& context) {
    batch_.clear();
    for (auto id = static_cast<std::uint32_t>(loose_.size()); id-- > 0;) {
        if (!is_idle(loose_indices_[id], views_made_ - changed_at_[id])) continue;
        batch_.push_back(loose_[id]);
        erase_loose(id);
    }
    for (std::size_t tree = 0; tree < tree_count; ++tree) {
        if (trees_[tree] && 2 * std::size_t{trees_[tree]->removals()} > trees_[tree]->size()) dissolve(tree);
    }
    if (!batch_.empty()) merge_batch(context);

    occupied_count_ = 0;
    for (std::size_t tree = tree_count; tree-- > 0;) {
        if (trees_[tree]) occupied_[occupied_count_++] = trees_[tree].get();
    }
}

void ProxyStore::dissolve(std::size_t tree) {
    const std::shared_ptr<ProxyTree> old = std::move(trees_[tree]);
    for (std::size_t id = 0; old && id < old->size(); ++id) {
        if (old->has(id, old->removals())) batch_.push_back((*old)[id]);
    }
    has_news_.store(true, std::memory_order_relaxed);
}

void ProxyStore::merge_batch(const StepContext& context) {
    std::uint32_t level = 0;
    for (dissolve(level); batch_.size() > std::uint64_t{64} << 3 * level;) dissolve(++level);
    ProxyTree& tree = *(trees_[level] = std::make_shared<ProxyTree>());
    tree.build(batch_, workspace_, context);
    for (std::uint32_t id = 0; id < tree.size(); ++id) places_[tree[id].entity.index] = {level, id};
}

std::shared_ptr<ProxyTree> ProxyStore::unused_loose_tree() {
    for (const std::shared_ptr<ProxyTree>& tree : loose_trees_) {
        // Dropping a copy, unlike reading the count, orders the rebuild after the searches of the tree's last holder.
        if (std::shared_ptr(tree).use_count() == 2) return tree;
    }
    return loose_trees_.emplace_back(std::make_shared<ProxyTree>());
}

void ProxyStore::fill(ColliderView& view, const StepContext& context) {
    view.trees = {};
    view.tree_count = 0;
    for (std::size_t tree = tree_count; tree-- > 0;) {
        if (trees_[tree]) view.trees[view.tree_count++] = {trees_[tree], trees_[tree]->removals()};
    }
    if (!loose_.empty()) {
        std::shared_ptr<ProxyTree> tree = unused_loose_tree();
        tree->build(loose_, workspace_, context);
        view.trees[view.tree_count++] = {std::move(tree)};
    }
    ++views_made_;
    has_news_.store(false, std::memory_order_relaxed);
}

}  // namespace shoal::detail
