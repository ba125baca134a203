#include <shoal/core/detail/scope_guard.hpp>

#include <algorithm>
#include <shoal/ecs/serialization.hpp>

#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/chunk_pool.hpp"
#include "ecs/storage/shared_values.hpp"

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
    WorldInternals::structural_changes(world_).storage().reset({}, ids);
}

Archetype& WorldBuilder::archetype_for(std::span<const Component> components) {
    const Storage& storage = WorldInternals::storage(world_);
    std::vector<ComponentKey> keys;
    for (const auto [registration, shared] : components) {
        SHOAL_REQUIRE(registration, "a table has a component with no type");
        const TypeInfo& type = registration->type;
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

std::size_t WorldBuilder::chunks_needed(const untyped::ArchetypeView& table, std::size_t rows) {
    // Chunks come in whole slabs, and one more stands for the archetype itself.
    std::size_t chunks = 0;
    while (chunks * table.chunk_capacity() < rows) chunks += ChunkPool::next_slab_chunks(chunks);
    return chunks + 1;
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

void WorldBuilder::set_ranks(const untyped::ArchetypeView& table, std::vector<ScheduleProgress::Rank> ranks) {
    ranks_[table.id()] = std::move(ranks);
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
    for (SnapshotData::Table& table : snapshot.data_->tables) {
        std::vector<ScheduleProgress::Rank>& ranks = ranks_[table.archetype_id];
        if (ranks.size() != table.ranks.size()) ranks.assign(table.ranks.size(), progress.top_rank);
        table.ranks = std::move(ranks);
    }
    snapshot.data_->progress = std::move(progress);
    return snapshot;
}

}  // namespace shoal::serialization
