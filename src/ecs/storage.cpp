#include <shoal/ecs/detail/storage.hpp>

#include <bit>

#include "ecs/archetypes.hpp"
#include "ecs/chunk_pool.hpp"
#include "ecs/placeholder.hpp"
#include "ecs/query_cache.hpp"
#include "ecs/running_systems.hpp"
#include "ecs/shared_values.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {
namespace {

std::string_view name_or_nothing(const TypeInfo* type) { return type ? type->name : ""; }

void destroy_rows(const Run& run) {
    for (const Column& column : run.chunk.archetype->arrays) {
        destroy_values(column, run.chunk.value(column, run.first), run.count);
    }
}

/// Copies the bits of the enableable components that both have, to rows that were not in use.
void copy_switches(const Run& to, const ChunkSlot& from, std::uint32_t from_row) {
    for (const Column& column : from.archetype->switches) {
        const Site* site = to.chunk.archetype->sites.find(*column.type);
        for (std::uint32_t i = 0; site && i < to.count; ++i) {
            if (!Bit(from.bits(column.site), from_row + i).get()) Bit(to.chunk.bits(*site), to.first + i).set(false);
        }
    }
}

}  // namespace

Storage::Storage(JobSystem& job_system)
    : chunks_{ChunkSlot{.archetype = &nowhere_}},
      jobs_(job_system),
      shared_values_(std::make_unique<SharedValues>()),
      pool_(std::make_unique<ChunkPool>()),
      queries_(std::make_unique<QueryCache>()),
      archetypes_(std::make_unique<Archetypes>(*queries_, *shared_values_)),
      running_systems_(std::make_unique<RunningSystems>()) {}

Storage::~Storage() {
    archetypes_->each(
        [&](const Archetype& archetype) { each_run(archetype, [](const Run& run) { destroy_rows(run); }); });
}

void Storage::collect_garbage() {
    if (freezes_.load(std::memory_order_relaxed) != 0) return;
    archetypes_->free_unused([&](Archetype& archetype) { release_spare_slabs(archetype); });
}

void Storage::collect_garbage_if_due() {
    if (archetypes_->is_collection_due()) collect_garbage();
}

inline Place Storage::next_place(Archetype& archetype) {
    if (archetype.last_rows == archetype.capacity) [[unlikely]] {
        return open_chunk(archetype);
    }
    return {archetype.tail, archetype.last_rows};
}

inline void Storage::commit_rows(Archetype& archetype, Place first, std::uint32_t rows) {
    if (first.row() == 0) [[unlikely]] {
        use_chunks(archetype, archetype.used_chunks + 1);
    }
    archetype.last_rows = first.row() + rows;
    chunks_[first.chunk()].rearranged = now();
}

/// Moves the archetype's last entity into a row whose values are gone.
template <bool plain>
[[gnu::always_inline]] inline void Storage::close_gap(Place gap) {
    const ChunkSlot slot = chunks_[gap.chunk()];  // A copy, which the compiler need not load again after each store.
    Archetype& archetype = *slot.archetype;
    const Place last(archetype.tail, --archetype.last_rows);
    chunks_[gap.chunk()].rearranged = chunks_[last.chunk()].rearranged = now();
    if (last != gap) {
        const Entity moved = archetype.tail_entities[last.row()];
        slot.entities()[gap.row()] = moved;
        for (const Column& column : archetype.arrays) {
            relocate<plain>(column, slot.value(column, gap.row()), column.in_tail(last.row()));
        }
        entities_.move(moved, gap);
    }
    if constexpr (!plain) {
        for (const Column& column : archetype.switches) {
            const Bit vacated(chunks_[last.chunk()].bits(column.site), last.row());
            Bit(slot.bits(column.site), gap.row()).set(vacated.get());
            vacated.set(true);
        }
    }
    if (last.row() == 0) [[unlikely]] {
        shrink_to(archetype, archetype.used_chunks - 1);
    }
}

template <bool plain>
Place Storage::move_row(const Route& route, Entity entity, Place from) {
    Archetype& target = *route.target;
    const Place to = next_place(target);
    commit_rows(target, to, 1);
    target.tail_entities[to.row()] = entity;
    entities_.move(entity, to);

    const ChunkSlot source = chunks_[from.chunk()];
    const Column* const* landings = route.landings.data();
    for (const Column& column : source.archetype->arrays) {
        if (const Column* landing = *landings++) {
            relocate<plain>(column, landing->in_tail(to.row()), source.value(column, from.row()));
        } else if constexpr (!plain) {
            destroy_values(column, source.value(column, from.row()), 1);
        }
    }
    if constexpr (!plain) copy_switches({chunks_[to.chunk()], to.row(), 1}, source, from.row());
    close_gap<plain>(from);
    return to;
}

Entity Storage::append(Archetype& archetype) {
    const Place place = next_place(archetype);
    const Entity entity = entities_.take(place);
    commit_rows(archetype, place, 1);
    return archetype.tail_entities[place.row()] = entity;
}

Entity Storage::append_copy(const Route& route, Place source) {
    const Entity entity = append(*route.target);
    const std::uint32_t row = route.target->last_rows - 1;
    const ChunkSlot slot = chunks_[source.chunk()];
    const Column* const* landings = route.landings.data();
    for (const Column& column : slot.archetype->arrays) {
        if (const Column* landing = *landings++) {
            copy_bytes(landing->in_tail(row), slot.value(column, source.row()), column.stride);
        }
    }
    return entity;
}

void Storage::append(Archetype& archetype, std::size_t count, FunctionRef<void(const Run&)> construct,
                     FunctionRef<void(const Run&)> done) {
    SHOAL_REQUIRE(count <= Entity::max_count && count <= std::size_t{Place::max_chunks} * archetype.capacity,
                  "cannot make ", count, " entities: a world holds ", Entity::max_count,
                  " at most, in 32 GiB of chunks");
    entities_.reserve(count);
    while (count > 0) {
        const Place first = next_place(archetype);
        const auto rows = static_cast<std::uint32_t>(std::min<std::size_t>(count, archetype.capacity - first.row()));
        const Run run{chunks_[first.chunk()], first.row(), rows};
        construct(run);
        entities_.take(first, {run.chunk.entities() + run.first, rows});
        commit_rows(archetype, first, rows);
        done(run);
        count -= rows;
    }
}

void Storage::each_run(const Archetype& archetype, FunctionRef<void(const Run&)> visit) const {
    for (std::size_t i = 0; i < archetype.used_chunks; ++i) {
        visit({chunks_[archetype.chunks[i]], 0, archetype.rows_in(i)});
    }
}

void Storage::erase(Entity entity, Place place) {
    entities_.release(entity);
    if (archetype_at(place).plain) return close_gap<true>(place);
    destroy_rows({chunks_[place.chunk()], place.row(), 1});
    close_gap<false>(place);
}

void Storage::erase_all(Archetype& archetype) {
    each_run(archetype, [&](const Run& run) {
        entities_.release(run.entities());
        destroy_rows(run);
    });
    shrink_to(archetype, 0);
}

Place Storage::move(const Route& route, Entity entity, Place from) {
    return archetype_at(from).plain ? move_row<true>(route, entity, from) : move_row<false>(route, entity, from);
}

void Storage::move_all(const Route& route, Archetype& source, FunctionRef<void(const Run&)> arrived) {
    Archetype& target = *route.target;
    // All memory is taken first, so that running out of it cannot leave the entities half moved.
    while (target.chunks.size() * target.capacity < target.size() + source.size()) add_slab(target);

    each_run(source, [&](const Run& from) {
        for (std::uint32_t row = 0; row < from.count;) {
            const Place first = next_place(target);
            const Run to{chunks_[first.chunk()], first.row(),
                         std::min(from.count - row, target.capacity - first.row())};
            const Column* const* landings = route.landings.data();
            for (const Column& column : source.arrays) {
                std::byte* values = from.chunk.value(column, row);
                if (const Column* landing = *landings++) {
                    relocate(column, to.chunk.value(*landing, to.first), values, to.count);
                } else {
                    destroy_values(column, values, to.count);
                }
            }
            copy_switches(to, from.chunk, row);
            for (std::uint32_t i = 0; i < to.count; ++i) {
                const Entity entity = to.chunk.entities()[to.first + i] = from.entities()[row + i];
                entities_.move(entity, first + i);
            }
            commit_rows(target, first, to.count);
            arrived(to);
            row += to.count;
        }
    });
    shrink_to(source, 0);
}

Entity Storage::renew(Entity entity) {
    const Place place = place_of(entity);
    entities_.release(entity);
    return chunks_[place.chunk()].entities()[place.row()] = entities_.take(place);
}

void Storage::start_over(std::span<const Extent> extents, std::span<const Entity> unused_ids) {
    std::size_t entities = 0;
    for (const auto [archetype, rows] : extents) {
        while (archetype->chunks.size() * archetype->capacity < rows) add_slab(*archetype);
        entities += rows;
    }
    const std::vector<Archetype*> occupied = archetypes_->in_order();
    entities_.start_over(entities + unused_ids.size(), unused_ids);

    for (Archetype* archetype : occupied) {
        if (!archetype->plain) each_run(*archetype, [](const Run& run) { destroy_rows(run); });
        use_chunks(*archetype, 0);
        archetype->last_rows = archetype->capacity;
    }
    for (const auto [archetype, rows] : extents) {
        use_chunks(*archetype, static_cast<std::uint32_t>((rows - 1) / archetype->capacity + 1));
        archetype->last_rows = static_cast<std::uint32_t>((rows - 1) % archetype->capacity + 1);
    }
    for (Archetype* archetype : occupied) release_spare_slabs(*archetype);
}

void Storage::put_entities(std::uint32_t chunk, std::span<const Entity> ids, std::size_t old_rows) {
    // After a rollback nearly all are as they were, so they are compared a cache line at a time.
    constexpr std::uint32_t line = cache_line / sizeof(Entity);
    Entity* const stored = chunks_[chunk].entities();
    const auto rows = static_cast<std::uint32_t>(ids.size());
    for (std::uint32_t first = 0; first < rows; first += line) {
        if (first + line <= std::min<std::size_t>(rows, old_rows)) {
            std::uint64_t difference = 0;
            for (std::uint32_t i = 0; i < line; ++i) {
                difference |= std::bit_cast<std::uint64_t>(stored[first + std::size_t{i}]) ^
                              std::bit_cast<std::uint64_t>(ids[first + std::size_t{i}]);
            }
            if (difference == 0) continue;
        }
        for (std::uint32_t row = first; row < std::min(first + line, rows); ++row)
            entities_.put(stored[row] = ids[row], {chunk, row});
    }
}

Place Storage::open_chunk(Archetype& archetype) {
    if (archetype.used_chunks == archetype.chunks.size()) add_slab(archetype);
    const std::uint32_t id = archetype.chunks[archetype.used_chunks];
    const ChunkSlot& slot = chunks_[id];
    for (const Column& column : archetype.switches) std::memset(slot.bits(column.site), 0xff, archetype.bits_bytes);
    for (const Column& column : archetype.columns) {
        const TypeInfo& type = *column.type;
        if (type.kind == ComponentKind::chunk && type.size > 0) type.operations.construct(slot.value(column, 0));
    }
    return {id, 0};
}

void Storage::use_chunks(Archetype& archetype, std::uint32_t count) {
    const bool was_empty = std::exchange(archetype.used_chunks, count) == 0;
    if (count == 0) return archetypes_->note_empty(archetype);
    if (was_empty) archetypes_->note_occupied(archetype);
    archetype.tail = archetype.chunks[count - 1];
    const ChunkSlot& tail = chunks_[archetype.tail];
    archetype.tail_entities = tail.entities();
    for (Column& column : archetype.columns) column.tail = tail.array(column.site.values);
}

void Storage::add_slab(Archetype& archetype) {
    const auto count = static_cast<std::uint16_t>(ChunkPool::next_slab_chunks(archetype.chunks.size()));
    SHOAL_REQUIRE(chunks_.size() - free_chunks_.size() + count <= Place::max_chunks, "a world holds at most ",
                  Place::max_chunks, " chunks (32 GiB)");
    archetype.written.resize((archetype.chunks.size() + count) * archetype.column_count);
    std::byte* slab = pool_->take(count);
    for (std::uint16_t index = 0; index < count; ++index) {
        if (free_chunks_.empty()) {
            free_chunks_.push_back(static_cast<std::uint32_t>(chunks_.size()));
            chunks_.emplace_back();
        }
        chunks_[free_chunks_.back()] = {slab, &archetype, count, index,
                                        static_cast<std::uint32_t>(archetype.chunks.size())};
        archetype.chunks.push_back(free_chunks_.back());
        free_chunks_.pop_back();
    }
}

/// For an archetype whose later chunks are empty.
void Storage::shrink_to(Archetype& archetype, std::uint32_t chunks) {
    use_chunks(archetype, chunks);
    archetype.last_rows = archetype.capacity;
    release_spare_slabs(archetype);
}

/// One spare chunk stays, so that a count that wavers around the edge of a slab costs nothing. An empty archetype with
/// shared values keeps none, since a world may pass through very many.
void Storage::release_spare_slabs(Archetype& archetype) {
    const std::uint32_t chunks = archetype.used_chunks;
    const std::size_t kept = chunks == 0 && archetype.shares ? 0 : chunks + 1;
    while (!archetype.chunks.empty()) {
        const ChunkSlot& last = chunks_[archetype.chunks.back()];
        if (archetype.chunks.size() - last.slab_chunks < kept) return;
        free_chunks_.insert(free_chunks_.end(), archetype.chunks.rbegin(),
                            archetype.chunks.rbegin() + last.slab_chunks);
        archetype.chunks.resize(archetype.chunks.size() - last.slab_chunks);
        pool_->give(last.slab, last.slab_chunks);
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
