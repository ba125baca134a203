#include "transform/hierarchy.hpp"

#include <atomic>
#include <cstring>

#include "transform/affine.hpp"

namespace shoal::detail {
namespace {

/// How many chunks one job takes, and about how many entities where it looks them up one by one.
constexpr std::size_t chunks_a_job = 16;
constexpr std::size_t entities_a_job = 512;

/// A level is scanned for if it has at least one in this many of all children. Looking a child up costs as much as
/// passing over about that many.
constexpr std::size_t scan_ratio = 8;

template <class T>
auto value_or_default(const Lookup<const T>& lookup, Entity entity) {
    const T* component = lookup.try_get(entity);
    return component ? component->value : T().value;
}

/// Compares bits, so that a NaN equals itself and the two zeros differ.
bool same_bits(const LocalToWorld& a, const LocalToWorld& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

}  // namespace

LocalToWorld local_matrix(Entity entity, const Lookup<const Position>& positions,
                          const Lookup<const Rotation>& rotations, const Lookup<const Scale>& scales) {
    return LocalToWorld::from(value_or_default(positions, entity), value_or_default(rotations, entity),
                              value_or_default(scales, entity));
}

/// One run of the system.
class HierarchyPropagation::Pass {
public:
    /// Starts the walk. `found_` has the parents that count as moved without a comparison.
    void find_moved_parents() {
        std::size_t candidates = 0;
        for (const TransformChunk& chunk : scratch.changed_chunks_) candidates += chunk.has_children ? chunk.size() : 0;
        if (candidates > 0) {
            find_parents(candidates, [&] {
                each_chunk(scratch.changed_chunks_, [&](const TransformChunk& chunk) { update_roots(chunk); });
                each_chunk(scratch.changed_chunks_, [&](const TransformChunk& chunk) { find_stale_parents(chunk); });
            });
        }
        std::vector<Entity>& tops = scratch.found_;
        scratch.moved_.keep_highest(tops, parents);
        jobs.parallel_for(tops.size(), entities_a_job, [&](std::size_t begin, std::size_t end) {
            for (const Entity top : std::span(tops).subspan(begin, end - begin)) {
                if (const Parent* link = parents.try_get(top)) update_child(top, matrix_of(link->entity));
            }
        });
    }

    /// Updates all descendants of the parents in `found_`, a level at a time.
    void propagate(const AllChildren& children) {
        if (scratch.found_.empty()) return;
        const std::size_t all = children.row_count();
        scratch.child_chunks_.clear();
        while (!scratch.found_.empty()) {
            scratch.moved_.add_level(scratch.found_, child_lists, parent_matrices);
            const bool wide = scratch.moved_.frontier_children() * scan_ratio >= all;
            if (!wide || !scan_level(children)) walk_level();
        }
    }

    /// Updates the changed entities without children that the walk has not reached.
    void update_leaves() {
        each_chunk(scratch.changed_chunks_, [&](const TransformChunk& chunk) {
            if (chunk.has_children) return;
            update_children(
                chunk, [&](Entity parent) { return scratch.moved_.contains(parent) ? nullptr : &matrix_of(parent); });
        });
    }

    HierarchyPropagation& scratch;
    Lookup<const Parent> parents;
    Lookup<const Children> child_lists;
    Lookup<const Position> positions;
    Lookup<const Rotation> rotations;
    Lookup<const Scale> scales;
    Lookup<LocalToWorld> matrices;
    Lookup<const LocalToWorld> parent_matrices;
    SimdTarget simd;
    JobSystem& jobs;
    /// How much of `found_` is filled, during `find_parents`.
    std::atomic<std::size_t> found_count = 0;

private:
    const mat4x3& matrix_of(Entity parent) const { return matrix_or_identity(parent_matrices.try_get(parent)); }

    void each_chunk(std::span<const TransformChunk> chunks, FunctionRef<void(const TransformChunk&)> visit) const {
        jobs.parallel_for(chunks.size(), chunks_a_job, [&](std::size_t begin, std::size_t end) {
            for (const TransformChunk& chunk : chunks.subspan(begin, end - begin)) visit(chunk);
        });
    }

    /// Runs `search`, whose jobs may `report` up to `most` parents. Their order in `found_` depends on timing, which
    /// no matrix does.
    void find_parents(std::size_t most, FunctionRef<void()> search) {
        found_count = scratch.found_.size();
        scratch.found_.resize(found_count + most);
        search();
        scratch.found_.resize(found_count);
    }

    void report(std::span<const Entity> found) {
        const std::size_t first = found_count.fetch_add(found.size(), std::memory_order_relaxed);
        std::ranges::copy(found, scratch.found_.data() + first);
    }

    /// Reports the entities of a chunk whose rows pass a test, and returns whether there are any.
    template <class Test>
    bool report_rows(const TransformChunk& chunk, const Test& test) {
        Entity found[TransformChunk::capacity];
        std::size_t count = 0;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (test(row)) found[count++] = chunk.entities[row];
        }
        report({found, count});
        return count > 0;
    }

    /// If a chunk has roots with transforms of their own, updates them and reports those that have moved.
    void update_roots(const TransformChunk& chunk) {
        if (chunk.parents || !(chunk.positions || chunk.rotations || chunk.scales)) return;
        MatrixBuffer fresh;
        chunk.local_matrices(simd, fresh.values);
        if (report_rows(chunk, [&](std::size_t row) { return !same_bits(fresh.values[row], chunk.matrices[row]); }))
            std::copy_n(fresh.values, chunk.size(), chunk.matrices_to_write(matrices));
    }

    /// If a chunk has entities with both a parent and children, reports those whose matrix does not follow from the
    /// one that their parent has now. Each of the others is right, or has an ancestor that is reported.
    void find_stale_parents(const TransformChunk& chunk) {
        if (!chunk.parents || !chunk.has_children) return;
        const mat4x3* outer[TransformChunk::capacity];
        for (std::size_t row = 0; row < chunk.size(); ++row) outer[row] = &matrix_of(chunk.parents[row].entity);
        MatrixBuffer fresh;
        chunk.local_matrices(simd, fresh.values);
        multiply_matrices(simd, {outer, chunk.size()}, fresh.values, fresh.values);
        report_rows(chunk, [&](std::size_t row) { return !same_bits(fresh.values[row], chunk.matrices[row]); });
    }

    void update_child(Entity child, const mat4x3& outer) const {
        if (LocalToWorld* const matrix = matrices.try_get(child))
            matrix->value = multiply_affine(outer, local_matrix(child, positions, rotations, scales).value);
    }

    /// Updates the children in a chunk for which `outer_of(parent)` gives a matrix, and returns how many those are.
    template <class OuterOf>
    std::size_t update_children(const TransformChunk& chunk, const OuterOf& outer_of) {
        const mat4x3* outer[TransformChunk::capacity];
        std::size_t count = 0;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            outer[row] = outer_of(chunk.parents[row].entity);
            count += outer[row] ? 1 : 0;
        }
        if (count == 0) return 0;
        if (chunk.has_children) report_rows(chunk, [&](std::size_t row) { return outer[row] != nullptr; });
        if (chunk.matrices) {
            MatrixBuffer local;
            chunk.local_matrices(simd, local.values);
            multiply_matrices(simd, {outer, chunk.size()}, local.values, chunk.matrices_to_write(matrices));
        }
        return count;
    }

    /// The top-down step: updates the frontier's children by following each parent's list, and replaces `found_` with
    /// those that have children.
    void walk_level() {
        const std::span<const MovedParents::Entry> frontier = scratch.moved_.frontier();
        const std::size_t children = scratch.moved_.frontier_children();
        const std::size_t batch = frontier.size() * entities_a_job / (children + 1) + 1;
        scratch.found_.clear();
        find_parents(children, [&] {
            jobs.parallel_for(frontier.size(), batch, [&](std::size_t begin, std::size_t end) {
                for (const MovedParents::Entry& parent : frontier.subspan(begin, end - begin)) {
                    for (Entity child = parent.first_child; child; child = parents[child].next_sibling) {
                        update_child(child, *parent.matrix);
                        if (child_lists.has(child)) report({&child, 1});
                    }
                }
            });
        });
    }

    /// The bottom-up step: does what `walk_level` does, by asking every child whether its parent is in the frontier.
    /// Returns false if that missed some, which queries hide, as they do a prefab.
    bool scan_level(const AllChildren& children) {
        if (scratch.child_chunks_.empty()) TransformChunk::collect(children, scratch.child_chunks_);
        const MovedParents& moved = scratch.moved_;
        std::atomic<std::size_t> updated = 0;
        scratch.found_.clear();
        find_parents(moved.frontier_children(), [&] {
            each_chunk(scratch.child_chunks_, [&](const TransformChunk& chunk) {
                updated += update_children(chunk, [&](Entity parent) { return moved.frontier_matrix(parent); });
            });
        });
        return updated == moved.frontier_children();
    }
};

void HierarchyPropagation::update(OverwrittenParents overwritten, BareParents bare, ChangedMembers changed,
                                  AllChildren children, Lookup<const Parent> parents,
                                  Lookup<const Children> child_lists, Lookup<const Position> positions,
                                  Lookup<const Rotation> rotations, Lookup<const Scale> scales,
                                  Lookup<LocalToWorld> matrices, Lookup<const LocalToWorld> parent_matrices,
                                  const SimdTarget& simd, JobSystem& jobs) {
    // All change filters are read before the first write, which they would see too.
    found_.clear();
    const auto note = [&](Entity parent) { found_.push_back(parent); };
    overwritten.each(note);
    bare.each(note);
    TransformChunk::collect(changed, changed_chunks_);
    moved_.clear();

    Pass pass{*this, parents, child_lists, positions, rotations, scales, matrices, parent_matrices, simd, jobs};
    pass.find_moved_parents();
    pass.propagate(children);
    pass.update_leaves();
}

}  // namespace shoal::detail
