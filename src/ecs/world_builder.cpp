#include <shoal/core/detail/on_exit.hpp>
#include <shoal/ecs/serialization.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/chunk_pool.hpp"
#include "ecs/image.hpp"
#include "ecs/shared_values.hpp"

namespace shoal::serialization {
namespace {

using namespace detail;

/// If a constructor throws, none of the values remain.
void construct_defaults(const Run& run, std::span<const WorldBuilder::Component> components) {
    const auto column_of = [&](std::size_t i) -> const Column& {
        return run.chunk.archetype->column(components[i].type->type);
    };
    std::size_t whole = 0;
    std::size_t made = 0;
    const OnExit undo([&] {
        for (std::size_t i = 0; whole < components.size() && i <= whole; ++i) {
            const Column& column = column_of(i);
            if (column.stride > 0)
                destroy_values(column, run.chunk.value(column, run.first), i < whole ? run.count : made);
        }
    });
    for (; whole < components.size(); ++whole) {
        const Column& column = column_of(whole);
        for (made = 0; made < run.count && column.stride > 0; ++made) {
            components[whole].type->construct(run.chunk.value(column, run.first + made));
        }
    }
}

}  // namespace

std::vector<Entity> unused_ids(const World& world) { return Inside::storage(world).entities().unused_ids(); }

std::vector<ExternalEntry>& external_state(World& world) { return Inside::followers(world).external; }

void WorldBuilder::set_ids(std::span<const Entity> ids) { Inside::editor(world_).storage().start_over({}, ids); }

Archetype& WorldBuilder::archetype_for(std::span<const Component> components) {
    const Storage& storage = Inside::storage(world_);
    std::vector<Part> parts;
    for (const auto [registration, shared] : components) {
        const TypeInfo& type = registration->type;
        parts.push_back({&type, shared ? storage.shared_values().intern(type, shared) : nullptr});
    }
    return storage.archetypes().of(parts);
}

untyped::ArchetypeView WorldBuilder::table(std::span<const Component> components) {
    return {Inside::storage(world_), archetype_for(components)};
}

std::size_t WorldBuilder::chunks_needed(const untyped::ArchetypeView& table, std::size_t rows) {
    // Chunks come in whole slabs, and one more stands for the archetype itself.
    std::size_t chunks = 0;
    while (chunks * table.chunk_capacity() < rows) chunks += ChunkPool::next_slab_chunks(chunks);
    return chunks + 1;
}

void WorldBuilder::add_rows(std::span<const Component> components, std::size_t rows) {
    Inside::editor(world_).storage().append(
        archetype_for(components), rows, [&](const Run& run) { construct_defaults(run, components); },
        [](const Run&) {});
}

untyped::ColumnView WorldBuilder::column_to_fill(const untyped::ChunkView& chunk, std::size_t column) {
    const untyped::ColumnView values = chunk.column(column);
    return {values.type(), values.at(0), chunk.size(), values.type().kind != ComponentKind::shared};
}

void WorldBuilder::set_ranks(const untyped::ArchetypeView& table, std::vector<ScheduleProgress::Rank> ranks) {
    ranks_[table.id()] = std::move(ranks);
}

void WorldBuilder::destroy_empty_remains() {
    Storage& storage = Inside::editor(world_).storage();
    for (Archetype* archetype : storage.archetypes().in_order()) {
        if (archetype->column_count == 1 && archetype->has(type_info<Destroyed>)) storage.erase_all(*archetype);
    }
}

Result<Snapshot> WorldBuilder::finish(ScheduleProgress progress) {
    Snapshot snapshot;
    if (const Status captured = snapshot.capture(world_); !captured) return captured.error();
    for (Image::Table& table : snapshot.image_->tables) {
        std::vector<ScheduleProgress::Rank>& ranks = ranks_[table.origin];
        if (ranks.size() != table.ranks.size()) ranks.assign(table.ranks.size(), progress.top_rank);
        table.ranks = std::move(ranks);
    }
    snapshot.image_->progress = std::move(progress);
    return snapshot;
}

}  // namespace shoal::serialization
