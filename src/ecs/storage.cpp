#include <shoal/ecs/detail/storage.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/chunk_pool.hpp"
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
      archetypes_(std::make_unique<Archetypes>(*queries_)),
      running_systems_(std::make_unique<RunningSystems>()) {}

Storage::~Storage() {
    for (const std::unique_ptr<Archetype>& archetype : archetypes_->all()) {
        each_run(*archetype, [](const Run& run) { destroy_rows(run); });
    }
}

inline Place Storage::next_place(Archetype& archetype) {
    if (archetype.last_rows == archetype.capacity) [[unlikely]] {
        return open_chunk(archetype);
    }
    return {archetype.chunks[archetype.used_chunks - 1], archetype.last_rows};
}

inline void Storage::commit_rows(Place first, std::uint32_t rows) {
    ChunkSlot& slot = chunks_[first.chunk()];
    slot.archetype->used_chunks = slot.index + 1;
    slot.archetype->last_rows = first.row() + rows;
    slot.rearranged = now();
}

Storage::Spawned Storage::append(Archetype& archetype) {
    const Place place = next_place(archetype);
    const Entity entity = entities_.take(place);
    chunks_[place.chunk()].entities()[place.row()] = entity;
    commit_rows(place, 1);
    return {entity, place};
}

void Storage::append(Archetype& archetype, std::size_t count, FunctionRef<void(const Run&)> construct,
                     FunctionRef<void(const Run&)> done) {
    SHOAL_REQUIRE(count <= EntityTable::max_entities && count <= std::size_t{Place::max_chunks} * archetype.capacity,
                  "cannot make ", count, " entities: a world holds ", EntityTable::max_entities,
                  " at most, in 32 GiB of chunks");
    entities_.reserve(count);
    while (count > 0) {
        const Place first = next_place(archetype);
        const auto rows = static_cast<std::uint32_t>(std::min<std::size_t>(count, archetype.capacity - first.row()));
        const Run run{chunks_[first.chunk()], first.row(), rows};
        construct(run);
        entities_.take(first, {run.chunk.entities() + run.first, rows});
        commit_rows(first, rows);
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
    destroy_rows({chunks_[place.chunk()], place.row(), 1});
    close_gap(place);
}

void Storage::erase_all(Archetype& archetype) {
    each_run(archetype, [&](const Run& run) {
        entities_.release(run.entities());
        destroy_rows(run);
    });
    forget_rows(archetype);
}

Place Storage::move_to(Archetype& target, Entity entity, Place from) {
    const Place to = next_place(target);
    const ChunkSlot& source = chunks_[from.chunk()];
    const ChunkSlot& destination = chunks_[to.chunk()];
    for (const Column& column : source.archetype->arrays) {
        std::byte* value = source.value(column, from.row());
        if (const Site* site = target.sites.find(*column.type)) {
            relocate(column, destination.array(site->values) + std::size_t{to.row()} * column.stride, value);
        } else {
            destroy_values(column, value, 1);
        }
    }
    if (!target.switches.empty()) copy_switches({destination, to.row(), 1}, source, from.row());
    destination.entities()[to.row()] = entity;
    commit_rows(to, 1);
    entities_.move(entity, to);
    close_gap(from);
    return to;
}

void Storage::move_all(Archetype& target, Archetype& source, FunctionRef<void(const Run&)> arrived) {
    // All memory is taken first, so that running out of it cannot leave the entities half moved.
    while (target.chunks.size() * target.capacity < target.size() + source.size()) add_slab(target);

    each_run(source, [&](const Run& from) {
        for (std::uint32_t row = 0; row < from.count;) {
            const Place first = next_place(target);
            const Run to{chunks_[first.chunk()], first.row(),
                         std::min(from.count - row, target.capacity - first.row())};
            for (const Column& column : source.arrays) {
                std::byte* values = from.chunk.value(column, row);
                if (target.has(*column.type)) {
                    relocate(column, to.chunk.value(target.column(*column.type), to.first), values, to.count);
                } else {
                    destroy_values(column, values, to.count);
                }
            }
            copy_switches(to, from.chunk, row);
            for (std::uint32_t i = 0; i < to.count; ++i) {
                const Entity entity = to.chunk.entities()[to.first + i] = from.entities()[row + i];
                entities_.move(entity, first + i);
            }
            commit_rows(first, to.count);
            arrived(to);
            row += to.count;
        }
    });
    forget_rows(source);
}

Entity Storage::renew(Entity entity) {
    const Place place = place_of(entity);
    entities_.release(entity);
    return chunks_[place.chunk()].entities()[place.row()] = entities_.take(place);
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

/// Moves the archetype's last entity into a row whose values are gone.
void Storage::close_gap(Place gap) {
    ChunkSlot& slot = chunks_[gap.chunk()];
    Archetype& archetype = *slot.archetype;
    const Place last(archetype.chunks[archetype.used_chunks - 1], --archetype.last_rows);
    ChunkSlot& tail = chunks_[last.chunk()];
    if (last != gap) {
        for (const Column& column : archetype.arrays) {
            relocate(column, slot.value(column, gap.row()), tail.value(column, last.row()));
        }
        const Entity moved = tail.entities()[last.row()];
        slot.entities()[gap.row()] = moved;
        entities_.move(moved, gap);
    }
    for (const Column& column : archetype.switches) {
        const Bit vacated(tail.bits(column.site), last.row());
        Bit(slot.bits(column.site), gap.row()).set(vacated.get());
        vacated.set(true);
    }
    slot.rearranged = tail.rearranged = now();
    if (archetype.last_rows == 0) {
        --archetype.used_chunks;
        archetype.last_rows = archetype.capacity;
        release_spare_slabs(archetype);
    }
}

/// For an archetype whose values are all gone.
void Storage::forget_rows(Archetype& archetype) {
    archetype.used_chunks = 0;
    archetype.last_rows = archetype.capacity;
    release_spare_slabs(archetype);
}

/// Each slab doubles the archetype, so a rare one costs 16 KiB and a common one soon lies on huge pages.
void Storage::add_slab(Archetype& archetype) {
    const auto count =
        static_cast<std::uint16_t>(std::clamp<std::size_t>(archetype.chunks.size(), 1, ChunkPool::max_slab_chunks));
    SHOAL_REQUIRE(chunks_.size() - free_chunks_.size() + count <= Place::max_chunks, "a world holds at most ",
                  Place::max_chunks, " chunks (32 GiB)");
    archetype.written.resize((archetype.chunks.size() + count) * archetype.column_count);
    std::byte* slab = archetype.slabs.emplace_back(pool_->take(count)).data();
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

/// One spare chunk stays, so that a count that wavers around the edge of a slab costs nothing. An empty archetype with
/// shared values keeps none, since a world may pass through very many of those.
void Storage::release_spare_slabs(Archetype& archetype) {
    const auto shares = [](const Column& column) { return column.shared != nullptr; };
    const std::size_t kept =
        archetype.used_chunks == 0 && std::ranges::any_of(archetype.columns, shares) ? 0 : archetype.used_chunks + 1;
    while (!archetype.slabs.empty()) {
        const std::size_t count = archetype.slabs.back().size() / chunk_bytes;
        if (archetype.chunks.size() - count < kept) return;
        free_chunks_.insert(free_chunks_.end(), archetype.chunks.rbegin(),
                            archetype.chunks.rbegin() + static_cast<std::ptrdiff_t>(count));
        archetype.chunks.resize(archetype.chunks.size() - count);
        pool_->give(std::move(archetype.slabs.back()));
        archetype.slabs.pop_back();
    }
}

void Storage::fail_dead(Entity entity, const char* action, const TypeInfo* type) {
    const char* const cause = !entity ? " is a default handle"
                              : entity.index >= EntityTable::max_entities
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
