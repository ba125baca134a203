#include <shoal/ecs/untyped/views.hpp>

#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/stale_chunks.hpp"
#include "ecs/untyped/requirements.hpp"

namespace shoal::untyped {

ColumnView ChunkView::column_to_write(World& world, std::size_t index) const {
    SHOAL_REQUIRE(&detail::WorldInternals::storage(world) == storage_, "the chunk is one of another world");
    const detail::Column& found = detail::require_column(*header_->archetype, index);
    detail::require_writable(*found.type);
    detail::check_use(*storage_, {found.type, true}, header_->archetype);
    if (found.type->size > 0) storage_->touch(*header_, found.layout);
    return {*found.type, header_->value(found, 0), rows_, true};
}

std::vector<const TypeInfo*> ArchetypeView::types() const {
    std::vector<const TypeInfo*> all;
    for (const detail::Column& column : archetype_->columns) all.push_back(column.type);
    return all;
}

void ArchetypeView::each_written_chunk(std::size_t column, Checkpoint since,
                                       FunctionRef<void(std::size_t)> visit) const {
    const std::size_t first = detail::require_index(column, column_count(), "column") * archetype_->written_stride;
    detail::each_written_chunk(archetype_->written.data() + first, chunk_count(), static_cast<detail::Version>(since),
                               visit);
}

std::vector<ArchetypeView> archetypes(const World& world) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    std::vector<ArchetypeView> views;
    for (const detail::Archetype* archetype : storage.archetypes().occupied()) views.emplace_back(storage, *archetype);
    return views;
}

TableMemory table_memory(const World& world) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::ArchetypeGraph& all = storage.archetypes();
    TableMemory memory{.archetypes = all.size()};
    all.each([&](const detail::Archetype& archetype) {
        memory.chunk_bytes += archetype.chunks.size() * archetype.chunk_bytes;
    });
    for (const std::unique_ptr<detail::SparseColumn>& column : storage.sparse_columns())
        memory.sparse_bytes += column->bytes();
    return memory;
}

}  // namespace shoal::untyped
