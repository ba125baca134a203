#pragma once

#include <shoal/ecs/entity.hpp>

#include <array>

#include "physics/support/index_set.hpp"

namespace shoal::detail {

/// Adjacency lists of numbered edges, such as contacts or joints, that each join two entities. An edge is listed under
/// the indices of its ends, whatever their generations. An end that is a default handle is listed nowhere.
class EntityGraph {
public:
    using Ends = std::array<Entity, 2>;

    /// The ends of an edge. Both are default handles for one that is not in use.
    Ends ends(std::uint32_t edge) const {
        if (2 * std::size_t{edge} >= links_.size()) return {};
        return {links_[2 * std::size_t{edge}].entity, links_[2 * std::size_t{edge} + 1].entity};
    }

    /// Gives an edge other ends. With default handles it is removed.
    void set(std::uint32_t edge, const Ends& ends) {
        grow_to(links_, 2 * std::size_t{edge} + 1);
        for (std::uint32_t side = 0; side < 2; ++side) {
            unlink(2 * edge + side);
            link(2 * edge + side, ends[side]);
        }
    }

    /// How many edges an entity index has.
    std::uint32_t degree(std::uint32_t index) const { return index < lists_.size() ? lists_[index].count : 0; }

    /// Calls `visit(edge, other_end)` for each edge of an entity index, in no stated order.
    template <class F>
    void each_edge(std::uint32_t index, const F& visit) const {
        for (std::uint32_t at = index < lists_.size() ? lists_[index].first : none; at != none; at = links_[at].next)
            visit(at / 2, links_[at ^ 1].entity);
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// One end of an edge, in the doubly linked list of its entity.
    struct Link {
        Entity entity;
        std::uint32_t previous = none;
        std::uint32_t next = none;
    };
    struct List {
        std::uint32_t first = none;
        std::uint32_t count = 0;
    };

    void link(std::uint32_t at, Entity entity) {
        links_[at] = {entity};
        if (!entity) return;
        List& list = grow_to(lists_, entity.index);
        links_[at].next = std::exchange(list.first, at);
        if (links_[at].next != none) links_[links_[at].next].previous = at;
        ++list.count;
    }

    void unlink(std::uint32_t at) {
        const Link& old = links_[at];
        if (!old.entity) return;
        List& list = lists_[old.entity.index];
        (old.previous == none ? list.first : links_[old.previous].next) = old.next;
        if (old.next != none) links_[old.next].previous = old.previous;
        --list.count;
    }

    std::vector<Link> links_;
    std::vector<List> lists_;
};

}  // namespace shoal::detail
