#pragma once

#include <shoal/ecs.hpp>

#include <algorithm>
#include <array>

#include "transform/kernels.hpp"

namespace shoal::detail {

/// Consecutive entities of one chunk, with their transform components. A component that they lack is null.
struct TransformChunk {
    /// The most entities. Their matrices fit on the stack, and in the first-level cache.
    static constexpr std::size_t capacity = 128;

    /// A query that `collect` can read.
    template <class... Filters>
    using Source =
        Query<Optional<const Position>, Optional<const Rotation>, Optional<const Scale>, Optional<const LocalToWorld>,
              Optional<const Parent>, Optional<const Children>, Including<Disabled>, Filters...>;

    /// Replaces `chunks` with those of a query. Nothing counts as written.
    template <class... Filters>
    static void collect(const Source<Filters...>& query, std::vector<TransformChunk>& chunks) {
        chunks.clear();
        query.each_chunk([&](Chunk chunk, std::span<const Position> p, std::span<const Rotation> r,
                             std::span<const Scale> s, std::span<const LocalToWorld> m, std::span<const Parent> up,
                             std::span<const Children> down) {
            for (std::size_t row = 0; row < chunk.size(); row += capacity) {
                const auto from_row = [&](auto column) { return column.empty() ? nullptr : &column[row]; };
                chunks.push_back({chunk.entities.subspan(row, std::min(capacity, chunk.size() - row)), from_row(p),
                                  from_row(r), from_row(s), from_row(m), from_row(up), !down.empty()});
            }
        });
    }

    std::size_t size() const { return entities.size(); }

    /// The array of the entities' matrices, which then counts as changed.
    LocalToWorld* matrices_to_write(const Lookup<LocalToWorld>& lookup) const { return &lookup[entities[0]]; }

    /// Writes each entity's matrix from its own space to its parent's.
    void local_matrices(SimdTarget simd, LocalToWorld* out) const {
        compose_matrices(simd, {{out, size()}, positions, rotations, scales});
    }

    std::span<const Entity> entities;
    const Position* positions;
    const Rotation* rotations;
    const Scale* scales;
    const LocalToWorld* matrices;
    const Parent* parents;
    bool has_children;
};

/// Room for the matrices of a TransformChunk, which is left uninitialised.
union MatrixBuffer {
    MatrixBuffer() {}  // NOLINT(modernize-use-equals-default): that would be deleted.

    LocalToWorld values[TransformChunk::capacity];
};

}  // namespace shoal::detail
