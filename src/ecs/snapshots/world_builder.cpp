#include <shoal/core/detail/scope_guard.hpp>

#include <algorithm>
#include <shoal/ecs/serialization.hpp>

#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/chunk_pool.hpp"
#include "ecs/storage/shared_values.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::serialization {
namespace {

using namespace detail;

/// Default-constructs the components of new rows. If a constructor throws, all values that were made are destroyed.
void construct_defaults(const RowRange& range, std::span<const WorldBuilder::Component> components) {
    const auto column_of = [&](std::size_t i) -> const Column& {
        return range.chunk.archetype->column(components[i].type->type);
    };
    std::size_t whole = 0;
    std::size_t made = 0;
    const ScopeGuard undo([&] {
        for (std::size_t i = 0; whole < components.size() && i <= whole; ++i) {
            const Column& column = column_of(i);
            if (column.stride > 0)
                destroy_values(column, range.chunk.value(column, range.first), i < whole ? range.count : made);
        }
    });
    for (; whole < components.size(); ++whole) {
        const Column& column = column_of(whole);
        for (made = 0; made < range.count && column.stride > 0; ++made) {
            components[whole].type->construct(range.chunk.value(column, range.first + made));
        }
    }
}

}  // namespace

std::vector<Entity> unused_ids(const World& world) { return WorldInternals::storage(world).entities().unused_ids(); }

std::vector<ExternalStateEntry>& external_state(World& world) { return WorldInternals::attachments(world).external; }

void WorldBuilder::set_ids(std::span<const Entity> ids) {
    SHOAL_REQUIRE(world_.entity_count() == 0, "a WorldBuilder needs set_ids() before any rows");
    std::vector<bool> seen(ids.size());
    for (const Entity id : ids) {
        SHOAL_REQUIRE(id.index < ids.size() && !seen[id.index], "set_ids() needs each index below ", ids.size(),
                      " once, and was given ", id.index);
        seen[id.index] = true;
    }
    std::vector<Entity> free;
    std::vector<Entity> retired;
    for (const Entity id : ids) (id ? free : retired).push_back(id);
    Storage& storage = WorldInternals::structural_changes(world_).storage();
    storage.reset({}, free.size(), retired);
    storage.put_free_ids(0, free);
}

Archetype& WorldBuilder::archetype_for(std::span<const Component> components) {
    const Storage& storage = WorldInternals::storage(world_);
    std::vector<ComponentKey> keys;
    for (const auto [registration, shared] : components) {
        SHOAL_REQUIRE(registration, "a table has a component with no type");
        const TypeInfo& type = registration->type;
        SHOAL_REQUIRE(!is_stored_sparsely(type.kind), type.name, " is no part of a table: add it to each entity");
        const bool is_shared = type.kind == ComponentKind::shared;
        SHOAL_REQUIRE(is_shared == (shared != nullptr), "a table's component ", type.name,
                      is_shared ? " is shared, and needs its value" : " is not shared, and takes no value");
        SHOAL_REQUIRE(registration->construct || stride_of(type) == 0, type.name, " has no default value");
        SHOAL_REQUIRE(std::ranges::none_of(keys, [&](const ComponentKey& key) { return *key.type == type; }),
                      "a table names the component ", type.name, " twice");
        keys.push_back({&type, shared ? storage.shared_values().intern(type, shared) : nullptr});
    }
    return storage.archetypes().of(keys);
}

untyped::ArchetypeView WorldBuilder::table(std::span<const Component> components) {
    return {WorldInternals::storage(world_), archetype_for(components)};
}

std::uint64_t WorldBuilder::bytes_needed(const untyped::ArchetypeView& table, std::size_t rows) {
    // Chunks come in whole slabs, and a small one more stands for the archetype itself.
    std::uint64_t bytes = ChunkPool::small_slab;
    for (std::size_t chunks = 0; chunks < chunks_for(rows);) {
        const std::size_t slab = ChunkPool::next_slab_bytes(chunks, table.chunk_bytes(), false);
        chunks += slab / table.chunk_bytes();
        bytes += slab;
    }
    return bytes;
}

void WorldBuilder::add_rows(std::span<const Component> components, std::size_t rows) {
    WorldInternals::structural_changes(world_).storage().append(
        archetype_for(components), rows, [&](const RowRange& range) { construct_defaults(range, components); },
        [](const RowRange&) {});
}

untyped::ColumnView WorldBuilder::column_to_fill(const untyped::ChunkView& chunk, std::size_t column) {
    const untyped::ColumnView values = chunk.column(column);
    return {values.type(), values.at(0), chunk.size(), values.type().kind != ComponentKind::shared};
}

void WorldBuilder::destroy_empty_remains() {
    Storage& storage = WorldInternals::structural_changes(world_).storage();
    for (Archetype* archetype : storage.archetypes().in_order()) {
        if (archetype->column_count == 1 && archetype->has(type_info<Destroyed>)) storage.erase_all(*archetype);
    }
}

Result<Snapshot> WorldBuilder::finish(ScheduleProgress progress) {
    Snapshot snapshot;
    if (const Status captured = snapshot.capture(world_); !captured) return captured.error();
    SnapshotData& data = *snapshot.data_;
    data.settled_rank = std::min<ScheduleProgress::Rank>(progress.top_rank, 1);
    for (SnapshotData::Table& table : data.tables) {
        table.recent_changes = std::move(changes_[table.archetype_id]);
        if (marks_everything_) table.recent_changes.clear();
        std::vector<ScheduleProgress::Rank> rearranged(chunks_for(table.rows),
                                                       marks_everything_ ? progress.top_rank : 0);
        for (const RankedChange& change : table.recent_changes) {
            SHOAL_REQUIRE(change.chunk < rearranged.size() && change.rank <= progress.top_rank,
                          "a change is marked in chunk ", change.chunk, " with rank ", change.rank,
                          ", which do not exist");
            if (!change.type) rearranged[change.chunk] = std::max(rearranged[change.chunk], change.rank);
        }
        for (std::uint32_t chunk = 0; chunk < rearranged.size(); ++chunk) {
            data.settled_rank = std::min(data.settled_rank, rearranged[chunk]);
            if (marks_everything_) table.recent_changes.push_back({chunk, progress.top_rank});
        }
    }
    for (SnapshotData::Table& table : data.tables)
        std::erase_if(table.recent_changes, [&](const RankedChange& each) { return each.rank <= data.settled_rank; });
    snapshot.data_->progress = std::move(progress);
    return snapshot;
}

}  // namespace shoal::serialization
