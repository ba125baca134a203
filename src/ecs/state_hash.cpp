#include <shoal/ecs/world.hpp>

#include <algorithm>

#include "ecs/commands/placeholder.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/structural/entity_references.hpp"

namespace shoal {
namespace detail {
namespace {

/// The reflected types that are not transient, sorted by reflected name. Unlike a compiler's spelling or the order in
/// memory, that order is the same in every program.
std::vector<const TypeInfo*> reflected_in_order(std::vector<const TypeInfo*> types) {
    std::erase_if(types, [](const TypeInfo* type) { return !type->schema || type->transient; });
    std::ranges::sort(types, {}, [](const TypeInfo* type) { return std::pair(type->schema().name, type->name); });
    return types;
}

/// Hashes one value. Fails a check if it holds a placeholder, whose bits depend on the recording thread and so must
/// never become state.
void hash_state(Hasher& hasher, const TypeInfo& type, const void* value, bool holds_entities) {
    const auto is_placeholder = [](const EntityReference& each) {
        return each.is_certain() && each.entity.is_placeholder();
    };
    SHOAL_REQUIRE(
        !holds_entities || !refers_to(type, value, is_placeholder), "a ", type.name,
        " holds a placeholder that was written to it directly, and so was never replaced. Record the value in "
        "the Commands that made the placeholder, with set()");
    hash_value(hasher, type.schema(), value);
}

/// Hashes one column across all chunks. Going chunk by chunk would not do, since the number of rows in a chunk can
/// differ between platforms.
void hash_column(Hasher& hasher, const Storage& storage, const Archetype& archetype, const Column& column) {
    const TypeInfo& type = *column.type;
    hasher.add(type.schema().name);
    if (column.shared) return hash_state(hasher, type, column.shared.get(), column.holds_entities);
    storage.each_chunk(archetype, [&](const RowRange& range) {
        const std::uint32_t values = type.kind == ComponentKind::chunk ? 1 : range.count;
        for (std::uint32_t row = 0; row < values; ++row) {
            hash_state(hasher, type, range.chunk.value(column, row), column.holds_entities);
            if (type.kind == ComponentKind::enableable) hasher.add(Bit(range.chunk.bits(column.layout), row).get());
        }
    });
}

void hash_archetype(Hasher& hasher, const Storage& storage, const Archetype& archetype) {
    hasher.add(archetype.size());
    storage.each_chunk(archetype, [&](const RowRange& range) {
        for (const Entity entity : range.entities()) hasher.add(entity.index).add(entity.generation);
    });
    std::vector<const TypeInfo*> types;
    for (const Column& column : archetype.columns) types.push_back(column.type);
    for (const TypeInfo* type : reflected_in_order(std::move(types))) {
        check_use(storage, {.type = type}, &archetype);
        hash_column(hasher, storage, archetype, archetype.column(*type));
    }
}

}  // namespace
}  // namespace detail

std::uint64_t World::state_hash() const {
    Hasher hasher;
    const detail::EntityTable& ids = storage_.entities();
    hasher.add(ids.records().size()).add(ids.free_indices().size());
    for (const std::uint32_t index : ids.free_indices()) hasher.add(index).add(ids.records()[index].generation);

    for (const detail::Archetype* archetype : storage_.archetypes().in_order()) {
        detail::hash_archetype(hasher, storage_, *archetype);
    }

    std::vector<const TypeInfo*> singleton_types;
    for (const detail::Singletons::Entry& entry : singletons_.entries()) singleton_types.push_back(entry.type);
    for (const TypeInfo* type : detail::reflected_in_order(std::move(singleton_types))) {
        detail::check_use(storage_, {.type = type, .singleton = true}, nullptr);
        hasher.add(type->schema().name);
        detail::hash_state(hasher, *type, singletons_.find(*type), detail::may_refer(*type));
    }
    return hasher.value();
}

}  // namespace shoal
