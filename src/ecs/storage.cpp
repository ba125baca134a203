#include <shoal/ecs/detail/storage.hpp>

#include <shoal/core/detail/on_exit.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/chunk_pool.hpp"
#include "ecs/query_cache.hpp"
#include "ecs/running_systems.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t max_entities = std::size_t{1} << 31;

std::string_view name_or_nothing(const TypeInfo* type) { return type ? type->name : ""; }

/// Takes the room that `next_place` found.
void commit_rows(Archetype& archetype, std::uint32_t rows) {
    if (archetype.last_rows == archetype.capacity) {
        ++archetype.used_chunks;
        archetype.last_rows = 0;
    }
    archetype.last_rows += rows;
}

/// Constructs `rows` copies of each component of one entity. If a copy throws, none of them remain.
void copy_entity(const ChunkSlot& to, std::uint32_t first_row, std::uint32_t rows, const ChunkSlot& from,
                 std::uint32_t from_row) {
    const std::span<const Column> columns = to.archetype->columns;
    std::size_t whole_columns = 0;
    std::size_t made = 0;
    const OnExit undo([&] {
        if (whole_columns == columns.size()) return;
        for (std::size_t i = 0; i <= whole_columns; ++i) {
            destroy_values(columns[i], to.value(columns[i], first_row), i < whole_columns ? rows : made);
        }
    });
    for (const Column& column : columns) {
        const std::byte* source = from.array(*from.archetype->strips.find(*column.type)) + from_row * column.size;
        std::byte* array = to.value(column, first_row);
        if (column.plain) {
            fill_plain(array, source, column.size, rows);
        } else {
            for (made = 0; made < rows; ++made) column.type->lifetime.copy(array + made * column.size, source);
        }
        ++whole_columns;
    }
}

}  // namespace

Storage::Storage(JobSystem& job_system)
    : chunks_{ChunkSlot{.archetype = &nowhere_}},
      jobs_(job_system),
      pool_(std::make_unique<ChunkPool>()),
      queries_(std::make_unique<QueryCache>()),
      archetypes_(std::make_unique<Archetypes>(*queries_)),
      running_systems_(std::make_unique<RunningSystems>()) {}

Storage::~Storage() {
    for (const std::unique_ptr<Archetype>& archetype : archetypes_->all()) {
        for (std::size_t i = 0; i < archetype->used_chunks; ++i) {
            for (const Column& column : archetype->columns) {
                destroy_values(column, chunks_[archetype->chunks[i]].value(column, 0), archetype->rows_in(i));
            }
        }
    }
}

Storage::Spawned Storage::spawn(TypeList components) {
    require_unfrozen("spawn an entity");
    Archetype& archetype = archetypes_->of_constant(components);
    const Place place = next_place(archetype);
    const Entity entity = take_id(place);
    chunks_[place.chunk()].entities()[place.row()] = entity;
    commit_rows(archetype, 1);
    return {entity, place};
}

void Storage::instantiate(Entity prefab, std::size_t count, Entity* out) {
    require_unfrozen("instantiate an entity");
    const Place source = require_alive(prefab, "instantiate");
    SHOAL_REQUIRE(count <= max_entities - entity_count_, "cannot instantiate ", count, " entities: a world holds ",
                  max_entities, " at most");
    Archetype& pattern = *chunks_[source.chunk()].archetype;
    for (const Column& column : pattern.columns) {
        SHOAL_REQUIRE(column.type->lifetime.copyable, "cannot instantiate entity ", prefab.index, ":",
                      prefab.generation, ": its component ", column.type->name, " cannot be copied");
    }

    Archetype& target = pattern.has(type_info<Prefab>) ? archetypes_->toggled(pattern, type_info<Prefab>) : pattern;
    while (count > 0) {
        const Place first = next_place(target);
        const auto rows = static_cast<std::uint32_t>(std::min<std::size_t>(count, target.capacity - first.row()));
        const ChunkSlot& slot = chunks_[first.chunk()];
        copy_entity(slot, first.row(), rows, chunks_[source.chunk()], source.row());
        Entity* entities = slot.entities() + first.row();
        for (std::uint32_t i = 0; i < rows; ++i) entities[i] = take_id({first.chunk(), first.row() + i});
        commit_rows(target, rows);
        if (out) out = std::copy_n(entities, rows, out);
        count -= rows;
    }
}

bool Storage::destroy(Entity entity) {
    require_unfrozen("destroy an entity");
    const Place place = place_of(entity);
    if (!place) return false;
    release_id(entity);
    const ChunkSlot& slot = chunks_[place.chunk()];
    for (const Column& column : slot.archetype->columns) destroy_values(column, slot.value(column, place.row()), 1);
    close_gap(place);
    return true;
}

void* Storage::add(Entity entity, const TypeInfo& type) {
    require_unfrozen("add ", &type);
    const Place from = require_alive(entity, "add", &type);
    return find(move_to(archetypes_->toggled(*chunks_[from.chunk()].archetype, type), entity, from), type);
}

bool Storage::remove(Entity entity, const TypeInfo& type) {
    require_unfrozen("remove ", &type);
    const Place from = place_of(entity);
    Archetype& archetype = *chunks_[from.chunk()].archetype;
    if (!archetype.has(type)) return false;
    move_to(archetypes_->toggled(archetype, type), entity, from);
    return true;
}

Entity Storage::take_id(Place place) {
    std::uint32_t index = 0;
    if (free_indices_.empty()) {
        index = static_cast<std::uint32_t>(records_.size());
        records_.emplace_back();
    } else {
        index = free_indices_.back();
        free_indices_.pop_back();
    }
    ++entity_count_;
    records_[index].place = place;
    return {index, records_[index].generation};
}

void Storage::release_id(Entity entity) {
    // An index that has run out of generations is retired, rather than let its oldest handles come back to life.
    if (entity.generation != UINT32_MAX) free_indices_.push_back(entity.index);
    records_[entity.index] = {entity.generation + 1, Place{}};
    --entity_count_;
}

Place Storage::next_place(Archetype& archetype) {
    if (archetype.last_rows < archetype.capacity) {
        return {archetype.chunks[archetype.used_chunks - 1], archetype.last_rows};
    }
    if (archetype.used_chunks == archetype.chunks.size()) add_slab(archetype);
    return {archetype.chunks[archetype.used_chunks], 0};
}

/// Each slab doubles the archetype, so a rare one costs 16 KiB and a common one soon lies on huge pages.
void Storage::add_slab(Archetype& archetype) {
    const auto count =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(archetype.chunks.size(), 1, ChunkPool::max_slab_chunks));
    SHOAL_REQUIRE(chunks_.size() - free_chunks_.size() + count <= Place::max_chunks, "a world holds at most ",
                  Place::max_chunks, " chunks (32 GiB)");
    std::byte* slab = archetype.slabs.emplace_back(pool_->take(count)).data();
    for (std::uint32_t index = 0; index < count; ++index) {
        if (free_chunks_.empty()) {
            free_chunks_.push_back(static_cast<std::uint32_t>(chunks_.size()));
            chunks_.emplace_back();
        }
        archetype.chunks.push_back(free_chunks_.back());
        free_chunks_.pop_back();
        chunks_[archetype.chunks.back()] = {slab, &archetype, count, index};
    }
}

/// One spare chunk stays, so that a count that wavers around the edge of a slab costs nothing.
void Storage::release_spare_slabs(Archetype& archetype) {
    while (true) {
        const std::size_t count = archetype.slabs.back().size() / chunk_bytes;
        if (archetype.chunks.size() - count <= archetype.used_chunks) return;
        free_chunks_.insert(free_chunks_.end(), archetype.chunks.rbegin(),
                            archetype.chunks.rbegin() + static_cast<std::ptrdiff_t>(count));
        archetype.chunks.resize(archetype.chunks.size() - count);
        pool_->give(std::move(archetype.slabs.back()));
        archetype.slabs.pop_back();
    }
}

/// Components that the target lacks are destroyed, and those that only it has are left unconstructed.
Place Storage::move_to(Archetype& target, Entity entity, Place from) {
    const Place to = next_place(target);
    const ChunkSlot& source = chunks_[from.chunk()];
    const ChunkSlot& destination = chunks_[to.chunk()];
    for (const Column& column : source.archetype->columns) {
        std::byte* value = source.value(column, from.row());
        if (const Strip* strip = target.strips.find(*column.type)) {
            relocate(column, destination.array(*strip) + to.row() * column.size, value);
        } else {
            destroy_values(column, value, 1);
        }
    }
    destination.entities()[to.row()] = entity;
    commit_rows(target, 1);
    records_[entity.index].place = to;
    close_gap(from);
    return to;
}

/// Moves the archetype's last entity into a row whose values are gone.
void Storage::close_gap(Place gap) {
    const ChunkSlot& slot = chunks_[gap.chunk()];
    Archetype& archetype = *slot.archetype;
    const Place last(archetype.chunks[archetype.used_chunks - 1], --archetype.last_rows);
    if (last != gap) {
        const ChunkSlot& tail = chunks_[last.chunk()];
        for (const Column& column : archetype.columns) {
            relocate(column, slot.value(column, gap.row()), tail.value(column, last.row()));
        }
        const Entity moved = tail.entities()[last.row()];
        slot.entities()[gap.row()] = moved;
        records_[moved.index].place = gap;
    }
    if (archetype.last_rows == 0) {
        --archetype.used_chunks;
        archetype.last_rows = archetype.capacity;
        release_spare_slabs(archetype);
    }
}

Place Storage::require_alive(Entity entity, const char* action, const TypeInfo* type) const {
    const Place place = place_of(entity);
    SHOAL_REQUIRE(place, caller_name(), " cannot ", action, type ? " " : "", name_or_nothing(type), ": entity ",
                  entity.index, ":", entity.generation,
                  entity ? " is dead, or belongs to another world. Ask alive() first" : " is a default handle");
    return place;
}

void Storage::fail_missing(Entity entity, const TypeInfo& type) const {
    require_alive(entity, "get", &type);
    fail({caller_name(), " cannot get ", type.name, ": entity ", entity.index, ":", entity.generation,
          " has none. Use try_get() where it may be absent"});
}

void Storage::fail_frozen(const char* action, const TypeInfo* type) const {
    fail({caller_name(), " cannot ", action, name_or_nothing(type),
          " while a query iterates or systems share the world. Collect the entities and change them after the loop, "
          "in a system that takes World&"});
}

}  // namespace shoal::detail
