#include <shoal/ecs/detail/storage.hpp>

#include <algorithm>
#include <bit>

#include "ecs/commands/placeholder.hpp"
#include "ecs/queries/query_cache.hpp"
#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/chunk_pool.hpp"
#include "ecs/storage/shared_values.hpp"
#include "ecs/storage/stale_chunks.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {
namespace {

std::string_view name_or_nothing(const TypeInfo* type) { return type ? type->name : ""; }

void destroy_rows(const RowRange& range) {
    for (const Column& column : range.chunk.archetype->arrays) {
        destroy_values(column, range.chunk.value(column, range.first), range.count);
    }
}

/// Destroys every value of a chunk, the sparse ones too. `whole` is the chunk's used rows.
void destroy_chunk(const RowRange& whole) {
    destroy_rows(whole);
    for (SparseColumn* column : whole.chunk.archetype->sparse_columns) column->clear(whole.chunk.id());
}

/// Copies the enable bits of the components that both chunks have, into rows that were unused and so have their bits
/// set.
void copy_enable_bits(const RowRange& to, const ChunkHeader& from, std::uint32_t from_row) {
    for (const Column& column : from.archetype->enableable_columns) {
        const ColumnLayout* layout = to.chunk.archetype->layouts.find(*column.type);
        for (std::uint32_t i = 0; layout && i < to.count; ++i) {
            if (!Bit(from.bits(column.layout), from_row + i).get())
                Bit(to.chunk.bits(*layout), to.first + i).set(false);
        }
    }
}

}  // namespace

Storage::Storage(JobSystem& job_system)
    : chunks_{ChunkHeader{.archetype = &null_archetype_}},
      jobs_(job_system),
      shared_values_(std::make_unique<SharedValues>()),
      pool_(std::make_unique<ChunkPool>()),
      queries_(std::make_unique<QueryCache>()),
      archetypes_(std::make_unique<ArchetypeGraph>(*queries_, *shared_values_)),
      running_systems_(std::make_unique<RunningSystems>()) {}

Storage::~Storage() {
    archetypes_->each([&](const Archetype& archetype) {
        if (!archetype.trivial) each_chunk(archetype, [](const RowRange& range) { destroy_chunk(range); });
    });
}

void Storage::collect_garbage() {
    if (freezes_.load(std::memory_order_relaxed) != 0) return;
    archetypes_->free_unused([&](Archetype& archetype) { release_spare_slabs(archetype); });
}

void Storage::collect_garbage_if_due() {
    if (archetypes_->is_collection_due()) collect_garbage();
}

inline EntityLocation Storage::next_location(Archetype& archetype) {
    if (archetype.last_rows == chunk_rows) [[unlikely]] {
        return open_chunk(archetype);
    }
    return {archetype.tail, archetype.last_rows};
}

inline void Storage::commit_rows(Archetype& archetype, EntityLocation first, std::uint32_t rows) {
    if (first.row() == 0) [[unlikely]] {
        use_chunks(archetype, archetype.used_chunks + 1);
    }
    archetype.last_rows = first.row() + rows;
    chunks_[first.chunk()].rearranged = restructured_ = now();
}

/// Fills a row with the archetype's last entity, which keeps the table dense. `vacate(column, value)` must first
/// destroy each value of the row, or move it out.
template <bool trivial, class Vacate>
[[gnu::always_inline]] inline void Storage::swap_remove(EntityLocation gap, const Vacate& vacate) {
    // A copy, which the compiler need not load again after each store.
    const ChunkHeader header = chunks_[gap.chunk()];
    Archetype& archetype = *header.archetype;
    const EntityLocation last(archetype.tail, --archetype.last_rows);
    chunks_[gap.chunk()].rearranged = chunks_[last.chunk()].rearranged = restructured_ = now();
    const std::size_t row_in_slab = std::size_t{header.index_in_slab} * chunk_rows + gap.row();
    const auto value_in_gap = [&](const Column& column) {
        return header.slab + std::size_t{column.layout.values.offset} * header.slab_chunks +
               row_in_slab * column.stride;
    };
    if (last == gap) {
        for (const Column& column : archetype.arrays) vacate(column, column.in_tail(last.row()));
    } else {
        const Entity moved = archetype.tail_entities[last.row()];
        header.entities()[gap.row()] = moved;
        for (const Column& column : archetype.arrays) {
            std::byte* const value = value_in_gap(column);
            vacate(column, value);
            relocate<trivial>(column, value, column.in_tail(last.row()));
        }
        if (!trivial && !archetype.sparse_columns.empty()) move_sparse(archetype, gap, last);
        entities_.move(moved, gap);
    }
    if constexpr (!trivial) {
        for (const Column& column : archetype.enableable_columns) {
            const Bit vacated(chunks_[last.chunk()].bits(column.layout), last.row());
            Bit(header.bits(column.layout), gap.row()).set(vacated.get());
            vacated.set(true);
        }
    }
    if (last.row() == 0) [[unlikely]] {
        shrink_to(archetype, archetype.used_chunks - 1);
    }
}

inline EntityLocation Storage::arrive(Archetype& target, Entity entity) {
    const EntityLocation to = next_location(target);
    commit_rows(target, to, 1);
    target.tail_entities[to.row()] = entity;
    entities_.move(entity, to);
    return to;
}

template <bool trivial>
EntityLocation Storage::move_row(const ArchetypeEdge& edge, Entity entity, EntityLocation from) {
    const EntityLocation to = arrive(*edge.target, entity);
    if constexpr (!trivial) {
        const ChunkHeader& source = chunks_[from.chunk()];
        if (!source.archetype->enableable_columns.empty())
            copy_enable_bits({chunks_[to.chunk()], to.row(), 1}, source, from.row());
        if (!source.archetype->sparse_columns.empty()) move_sparse(*source.archetype, to, from);
    }
    const Column* const* target_columns = edge.target_columns.data();
    swap_remove<trivial>(from, [&, row = to.row()](const Column& column, std::byte* value) {
        if (const Column* target_column = *target_columns++) {
            relocate<trivial>(column, target_column->in_tail(row), value);
        } else if constexpr (!trivial) {
            destroy_values(column, value, 1);
        }
    });
    return to;
}

Entity Storage::append(Archetype& archetype) {
    const EntityLocation location = next_location(archetype);
    const Entity entity = entities_.allocate(location);
    commit_rows(archetype, location, 1);
    return archetype.tail_entities[location.row()] = entity;
}

Entity Storage::append_copy(const ArchetypeEdge& edge, EntityLocation source) {
    const Entity entity = append(*edge.target);
    const std::uint32_t row = edge.target->last_rows - 1;
    const ChunkHeader header = chunks_[source.chunk()];
    const Column* const* target_columns = edge.target_columns.data();
    for (const Column& column : header.archetype->arrays) {
        if (const Column* target_column = *target_columns++) {
            copy_bytes(target_column->in_tail(row), header.value(column, source.row()), column.stride);
        }
    }
    return entity;
}

void Storage::append(Archetype& archetype, std::size_t count, FunctionRef<void(const RowRange&)> construct,
                     FunctionRef<void(const RowRange&)> done) {
    SHOAL_REQUIRE(count <= Entity::max_count && count / chunk_rows <= ChunkPool::max_bytes / archetype.chunk_bytes,
                  "cannot make ", count, " entities: a world holds ", Entity::max_count,
                  " at most, in 32 GiB of chunks");
    entities_.reserve(count);
    while (count > 0) {
        const EntityLocation first = next_location(archetype);
        const auto rows = static_cast<std::uint32_t>(std::min<std::size_t>(count, chunk_rows - first.row()));
        const RowRange range{chunks_[first.chunk()], first.row(), rows};
        construct(range);
        entities_.allocate(first, {range.chunk.entities() + range.first, rows});
        commit_rows(archetype, first, rows);
        done(range);
        count -= rows;
    }
}

void Storage::each_chunk(const Archetype& archetype, FunctionRef<void(const RowRange&)> visit) const {
    for (std::size_t i = 0; i < archetype.used_chunks; ++i) {
        visit({chunks_[archetype.chunks[i]], 0, archetype.rows_in(i)});
    }
}

void Storage::erase(Entity entity, EntityLocation location) {
    entities_.release(entity, now());
    if (archetype_at(location).trivial)
        return swap_remove<true>(location, [](const Column& /*column*/, std::byte* /*value*/) {});
    destroy_sparse(archetype_at(location), location);
    swap_remove<false>(location, [](const Column& column, std::byte* value) { destroy_values(column, value, 1); });
}

void Storage::erase_all(Archetype& archetype) {
    each_chunk(archetype, [&](const RowRange& range) {
        entities_.release(range.entities(), now());
        if (!archetype.trivial) destroy_chunk(range);
    });
    restructured_ = now();
    shrink_to(archetype, 0);
}

EntityLocation Storage::move(const ArchetypeEdge& edge, Entity entity, EntityLocation from) {
    return archetype_at(from).trivial ? move_row<true>(edge, entity, from) : move_row<false>(edge, entity, from);
}

void Storage::move_all(const ArchetypeEdge& edge, Archetype& source, FunctionRef<void(const RowRange&)> arrived) {
    Archetype& target = *edge.target;
    // All memory is taken first, so that running out of it cannot leave the entities half moved.
    while (target.chunks.size() * chunk_rows < target.size() + source.size()) add_slab(target);

    each_chunk(source, [&](const RowRange& from) {
        for (std::uint32_t row = 0; row < from.count;) {
            const EntityLocation first = next_location(target);
            const RowRange to{chunks_[first.chunk()], first.row(),
                              std::min(from.count - row, chunk_rows - first.row())};
            const Column* const* target_columns = edge.target_columns.data();
            for (const Column& column : source.arrays) {
                std::byte* values = from.chunk.value(column, row);
                if (const Column* target_column = *target_columns++) {
                    relocate(column, to.chunk.value(*target_column, to.first), values, to.count);
                } else {
                    destroy_values(column, values, to.count);
                }
            }
            copy_enable_bits(to, from.chunk, row);
            for (std::uint32_t i = 0; i < to.count; ++i) {
                const Entity entity = to.chunk.entities()[to.first + i] = from.entities()[row + i];
                entities_.move(entity, first + i);
            }
            for (std::uint32_t i = 0; i < to.count && !source.sparse_columns.empty(); ++i)
                move_sparse(source, first + i, {from.chunk.id(), row + i});
            commit_rows(target, first, to.count);
            arrived(to);
            row += to.count;
        }
    });
    shrink_to(source, 0);
}

Entity Storage::move_as_new(const ArchetypeEdge& edge, Entity entity, EntityLocation from) {
    const EntityLocation to = move(edge, entity, from);
    const Entity renewed = entities_.renew(entity, to, now());
    std::memcpy(&edge.target->tail_entities[to.row()], &renewed, sizeof renewed);
    return renewed;
}

void Storage::revive(const Revival& revival, Entity entity, EntityLocation from, EntityLocation prefab) {
    const Archetype& waiting = archetype_at(from);
    for (std::size_t i = 0; !waiting.trivial && i < waiting.arrays.size(); ++i) {
        const Column& column = waiting.arrays[i];
        if (column.trivial || !revival.prefab_columns[i]) continue;
        column.type->operations.assign(chunks_[from.chunk()].value(column, from.row()),
                                       chunks_[prefab.chunk()].value(*revival.prefab_columns[i], prefab.row()));
    }

    const std::uint32_t row = arrive(*revival.edge.target, entity).row();
    const ChunkHeader pattern = chunks_[prefab.chunk()];
    const Column* const* target_columns = revival.edge.target_columns.data();
    const Column* const* prefab_columns = revival.prefab_columns.data();
    const auto vacate = [&](const Column& column, std::byte* value) {
        std::byte* const to = (*target_columns++)->in_tail(row);
        const Column* const original = *prefab_columns++;
        if (!column.trivial) return column.type->operations.relocate(to, value);
        copy_bytes(to, original ? pattern.value(*original, prefab.row()) : value, column.stride);
    };
    swap_remove<false>(from, vacate);
}

void Storage::reset(std::span<const ArchetypeSize> sizes, std::size_t free_ids, std::span<const Entity> retired_ids) {
    std::size_t entities = 0;
    for (const auto [archetype, rows] : sizes) {
        while (archetype->chunks.size() < chunks_for(rows)) add_slab(*archetype);
        entities += rows;
    }
    const bool same_order = std::ranges::equal(sizes, archetypes_->occupied(), {}, &ArchetypeSize::archetype);
    std::vector<Archetype*> vacated = same_order ? std::vector<Archetype*>() : archetypes_->in_order();
    entities_.reset(entities, free_ids, retired_ids);

    const auto resize = [&](Archetype& archetype, std::size_t rows) {
        if (rows == archetype.size()) return;
        for (std::size_t i = chunks_for(rows); i < archetype.used_chunks && !archetype.trivial; ++i)
            destroy_chunk({chunks_[archetype.chunks[i]], 0, archetype.rows_in(i)});
        use_chunks(archetype, static_cast<std::uint32_t>(chunks_for(rows)));
        archetype.last_rows = static_cast<std::uint32_t>((rows + chunk_rows - 1) % chunk_rows + 1);
        release_spare_slabs(archetype);
        restructured_ = now();
    };
    for (const auto [archetype, rows] : sizes) resize(*archetype, rows);
    if (same_order) return;

    // Each archetype that stays goes to the end of the order in turn, which leaves the others in front.
    for (const auto [archetype, rows] : sizes) {
        archetypes_->note_empty(*archetype);
        archetypes_->note_occupied(*archetype);
    }
    for (Archetype* archetype : vacated) {
        if (sizes.empty() || archetype->occupied_since < sizes.front().archetype->occupied_since) resize(*archetype, 0);
    }
    restructured_ = now();
}

bool Storage::put_entities(std::uint32_t chunk, std::span<const Entity> ids, std::size_t old_rows) {
    // After a rollback nearly all ids are as they were, so they are compared a cache line at a time.
    constexpr std::size_t line = cache_line / sizeof(Entity);
    Entity* const stored = chunks_[chunk].entities();
    bool differs = old_rows != ids.size();
    for (std::size_t first = 0; first < ids.size(); first += line) {
        if (first + line <= std::min(ids.size(), old_rows)) {
            std::uint64_t difference = 0;
            for (std::size_t i = 0; i < line; ++i)
                difference |=
                    std::bit_cast<std::uint64_t>(stored[first + i]) ^ std::bit_cast<std::uint64_t>(ids[first + i]);
            if (difference == 0) continue;
        }
        for (std::size_t row = first; row < std::min(first + line, ids.size()); ++row) {
            differs = differs || stored[row] != ids[row];
            entities_.assign(stored[row] = ids[row], {chunk, static_cast<std::uint32_t>(row)});
        }
    }
    return differs;
}

EntityLocation Storage::open_chunk(Archetype& archetype) {
    if (archetype.used_chunks == archetype.chunks.size()) add_slab(archetype);
    const std::uint32_t id = archetype.chunks[archetype.used_chunks];
    const ChunkHeader& header = chunks_[id];
    for (const Column& column : archetype.enableable_columns)
        std::memset(header.bits(column.layout), 0xff, sizeof(RowMask));
    for (const Column& column : archetype.columns) {
        const TypeInfo& type = *column.type;
        if (type.kind == ComponentKind::chunk && type.size > 0) type.operations.construct(header.value(column, 0));
    }
    return {id, 0};
}

void Storage::use_chunks(Archetype& archetype, std::uint32_t count) {
    const bool was_empty = std::exchange(archetype.used_chunks, count) == 0;
    if (count == 0) return archetypes_->note_empty(archetype);
    if (was_empty) archetypes_->note_occupied(archetype);
    archetype.tail = archetype.chunks[count - 1];
    const ChunkHeader& tail = chunks_[archetype.tail];
    archetype.tail_entities = tail.entities();
    for (Column& column : archetype.columns) column.tail = tail.array(column.layout.values);
}

void Storage::add_slab(Archetype& archetype) {
    const std::size_t bytes =
        ChunkPool::next_slab_bytes(archetype.chunks.size(), archetype.chunk_bytes, archetype.has_shared);
    const auto count = static_cast<std::uint16_t>(bytes / archetype.chunk_bytes);
    if (const std::size_t needed = archetype.chunks.size() + count; needed > archetype.written_stride) {
        const std::size_t stride = std::max(needed, 2 * archetype.written_stride);
        std::vector<Version> written(stride * archetype.column_count);
        for (std::uint32_t column = 0; column < archetype.column_count; ++column)
            std::copy_n(archetype.written_of(column), archetype.chunks.size(), written.data() + column * stride);
        archetype.written = std::move(written);
        archetype.written_stride = stride;
    }
    if (const std::size_t missing = count - std::min<std::size_t>(count, free_chunks_.size()); missing > 0) {
        const std::size_t total = chunks_.size() + missing;
        SHOAL_REQUIRE(total <= EntityLocation::max_chunks, "a world holds at most 32 GiB of chunks");
        for (const std::unique_ptr<SparseColumn>& column : sparse_columns_) column->cover(total);
        chunks_.resize(total);
        for (std::size_t i = 1; i <= missing; ++i) free_chunks_.push_back(static_cast<std::uint32_t>(total - i));
    }
    std::byte* const slab = pool_->take(bytes);
    for (std::uint16_t index = 0; index < count; ++index) {
        chunks_[free_chunks_.back()] = {slab, &archetype, count, index,
                                        static_cast<std::uint32_t>(archetype.chunks.size())};
        archetype.chunks.push_back(free_chunks_.back());
        free_chunks_.pop_back();
    }
}

/// Cuts an archetype down to its first `chunks` chunks, which are full. The later ones must be empty.
void Storage::shrink_to(Archetype& archetype, std::uint32_t chunks) {
    use_chunks(archetype, chunks);
    archetype.last_rows = chunk_rows;
    release_spare_slabs(archetype);
}

/// Returns an archetype's unused slabs to the pool. One spare chunk stays, so that a count that wavers around the edge
/// of a slab costs nothing. An empty archetype with shared values keeps none, since a world may pass through very many
/// of those.
void Storage::release_spare_slabs(Archetype& archetype) {
    const std::uint32_t chunks = archetype.used_chunks;
    const std::size_t kept = chunks == 0 && archetype.has_shared ? 0 : chunks + 1;
    while (!archetype.chunks.empty()) {
        const ChunkHeader& last = chunks_[archetype.chunks.back()];
        if (archetype.chunks.size() - last.slab_chunks < kept) return;
        free_chunks_.insert(free_chunks_.end(), archetype.chunks.rbegin(),
                            archetype.chunks.rbegin() + last.slab_chunks);
        archetype.chunks.resize(archetype.chunks.size() - last.slab_chunks);
        pool_->give(last.slab, ChunkPool::slab_bytes(last.slab_chunks, archetype.chunk_bytes));
    }
}

void Storage::fail_dead(Entity entity, const char* action, const TypeInfo* type) {
    const char* const cause = !entity ? " is a default handle"
                              : entity.is_placeholder()
                                  ? " is a placeholder, which only the Commands that made it understand"
                                  : " is dead, or belongs to another world. Ask alive() first";
    fail({caller_name(), " cannot ", action, type ? " " : "", name_or_nothing(type), ": entity ", entity.index, ":",
          entity.generation, cause});
}

void Storage::fail_missing(Entity entity, const char* action, const TypeInfo& type) const {
    require_alive(entity, action, &type);
    fail({caller_name(), " cannot ", action, " ", type.name, ": entity ", entity.index, ":", entity.generation,
          " has none. Use try_get() or has() where it may be absent"});
}

void Storage::fail_frozen(const char* action, const TypeInfo* type) {
    fail({caller_name(), " cannot ", action, name_or_nothing(type),
          " while a query iterates, a hook runs or systems share the world. Record the change in Commands, or make it "
          "after the loop in a system that takes World&"});
}

}  // namespace shoal::detail
