#pragma once

#include <shoal/ecs.hpp>
#include <shoal/transform/components.hpp>

namespace shoal::detail {

/// The queue of a breadth-first walk down the hierarchy: the parents whose children need new matrices. The last level
/// to be added is the *frontier*. This is scratch memory, and no part of the simulation's state.
class MovedParents {
public:
    struct Entry {
        Entity first_child;
        /// The parent's final world matrix, or the identity if it has none.
        const mat4x3* matrix;
    };

    /// Empties the queue. The cost follows what was in it.
    void clear();

    /// Removes the repeats from a list of entities, and those that have an ancestor in it. Call it after `clear`.
    void keep_highest(std::vector<Entity>& entities, const Lookup<const Parent>& parents);

    /// Makes these parents the frontier.
    void add_level(std::span<const Entity> parents, const Lookup<const Children>& child_lists,
                   const Lookup<const LocalToWorld>& matrices);

    std::span<const Entry> frontier() const { return std::span(queue_).subspan(frontier_begin_); }
    /// How many children the parents of the frontier have.
    std::size_t frontier_children() const { return frontier_children_; }

    /// Whether an entity is in any level.
    bool contains(Entity entity) const { return mark_of(entity) >= first_entry; }

    /// The matrix of an entity in the frontier, or null for any other entity.
    const mat4x3* frontier_matrix(Entity entity) const {
        const std::uint32_t mark = mark_of(entity);
        return mark >= first_entry + frontier_begin_ ? queue_[mark - first_entry].matrix : nullptr;
    }

private:
    /// What is known of an entity: nothing; that neither it nor an ancestor has moved; that one has; or its place in
    /// the queue, counted from `first_entry`.
    static constexpr std::uint32_t unknown = 0, still = 1, moved = 2, first_entry = 3;

    std::uint32_t mark_of(Entity entity) const { return entity.index < marks_.size() ? marks_[entity.index] : unknown; }
    void set_mark(Entity entity, std::uint32_t mark);
    bool has_moved_ancestor(Entity entity, const Lookup<const Parent>& parents);

    std::vector<Entry> queue_;
    std::size_t frontier_begin_ = 0;
    std::size_t frontier_children_ = 0;
    /// By entity index.
    std::vector<std::uint32_t> marks_;
    /// The entity indices that are set in `marks_`, so that clearing them needs no scan.
    std::vector<std::uint32_t> marked_;
};

}  // namespace shoal::detail
