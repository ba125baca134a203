#include "physics/tracking/change_tracker.hpp"

#include <algorithm>
#include <cstring>

namespace shoal::detail {
namespace {

constexpr untyped::Term living_entities[] = {{untyped::Term::Kind::including, &type_info<Disabled>},
                                             {untyped::Term::Kind::including, &type_info<Prefab>}};

/// Calls `visit(row)` for each of the first `rows` values that differs between two columns. Returns whether any does.
template <class F>
bool each_differing_row(const std::byte* a, const std::byte* b, std::size_t rows, std::size_t stride, const F& visit) {
    if (rows == 0 || std::memcmp(a, b, rows * stride) == 0) return false;
    for (std::size_t row = 0; row < rows; ++row) {
        if (std::memcmp(a + row * stride, b + row * stride, stride) != 0) visit(row);
    }
    return true;
}

}  // namespace

ChangeTracker::ChangeTracker(const World& world, Policy policy)
    : world_(world), policy_(policy), everything_(world, living_entities) {}

bool ChangeTracker::update(IndexSet& changed) {
    const bool restructured = untyped::last_structural_change(world_) > seen_;
    if (restructured) list_tables(changed);
    for (auto& [id, table] : tables_) {
        update_table(table, restructured, changed);
        if (checks_enabled) verify(table);
    }
    seen_ = world_.checkpoint();
    return restructured;
}

ChangeTracker::TableCopy& ChangeTracker::table_for(const untyped::ArchetypeView& archetype, const Interest& interest) {
    const auto [place, is_new] = tables_.try_emplace(archetype.id(), TableCopy{archetype, interest.all_entities});
    TableCopy& table = place->second;
    if (!is_new) return table;
    for (const TypeInfo* type : interest.types) {
        if (const auto column = type ? archetype.column_of(*type) : std::nullopt) table.columns.push_back(*column);
    }
    table.chunks.resize(archetype.chunk_count());
    return table;
}

void ChangeTracker::list_tables(IndexSet& changed) {
    for (auto& [id, table] : tables_) table.is_occupied = false;
    everything_.each_archetype([&](const untyped::ArchetypeView& archetype) {
        if (const auto known = tables_.find(archetype.id()); known != tables_.end()) {
            known->second.is_occupied = true;
        } else if (const Interest interest = policy_(archetype); interest.all_entities) {
            table_for(archetype, interest);
        }
    });
    for (auto& [id, table] : tables_) {
        const std::size_t count = table.is_occupied ? table.archetype.chunk_count() : 0;
        for (std::size_t index = count; index < table.chunks.size(); ++index)
            drop_chunk(table, table.chunks[index], &changed);
        table.chunks.resize(count);
    }
    std::erase_if(tables_, [](const auto& each) { return !each.second.is_occupied; });
}

void ChangeTracker::update_table(TableCopy& table, bool restructured, IndexSet& changed) {
    due_.clear();
    const auto note = [&](std::size_t index) {
        if (index < table.chunks.size() && table.chunks[index]) due_.insert(static_cast<std::uint32_t>(index));
    };
    for (std::uint32_t index = 0; restructured && index < table.chunks.size(); ++index) {
        if (table.chunks[index] ? table.archetype.chunk(index).rearranged() > seen_ : table.all_entities)
            due_.insert(index);
    }
    for (const std::size_t column : table.columns) table.archetype.each_written_chunk(column, seen_, note);
    for (const std::uint32_t index : table.lent) note(index);
    table.lent.clear();

    for (const std::uint32_t index : due_.items()) {
        compare(table, index, &changed);
        std::unique_ptr<ChunkCopy>& copy = table.chunks[index];
        if (!table.all_entities &&
            std::ranges::none_of(copy->entities, [&](Entity each) { return watches(each.index); }))
            drop_chunk(table, copy, nullptr);
    }
}

void ChangeTracker::compare(TableCopy& table, std::uint32_t index, IndexSet* changed) {
    const untyped::ChunkView chunk = table.archetype.chunk(index);
    const bool is_new = !table.chunks[index];
    if (is_new) table.chunks[index] = std::make_unique<ChunkCopy>();
    ChunkCopy& copy = *table.chunks[index];
    const std::size_t common_rows = std::min(copy.entities.size(), chunk.size());
    const bool rearranged = is_new || chunk.rearranged() > seen_;
    if (rearranged) compare_entities(table, copy, chunk.entities(), changed);

    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        ColumnCopy& column = copy.columns[i];
        const Checkpoint written = chunk.written(table.columns[i]);
        if (is_new || written > seen_) column.lent_at = written;
        if (!rearranged && written <= seen_ && !column.is_lent) continue;
        const untyped::ColumnView view = chunk.column(table.columns[i]);
        const std::span<const std::byte> bytes = view.bytes();
        column.source = bytes.data();
        column.stride = view.stride();
        column.is_lent = column.lent_at >= untyped::last_structural_change(world_) && !untyped::is_managed(view.type());
        const auto report_row = [&](std::size_t row) { report(table, copy.entities[row], changed); };
        if (each_differing_row(column.bytes.data(), bytes.data(), common_rows, column.stride, report_row) ||
            column.bytes.size() != bytes.size())
            column.bytes.assign(bytes.begin(), bytes.end());
    }
    if (std::ranges::any_of(copy.columns, &ColumnCopy::is_lent)) table.lent.push_back(index);
}

void ChangeTracker::compare_entities(const TableCopy& table, ChunkCopy& copy, std::span<const Entity> now,
                                     IndexSet* changed) {
    if (std::ranges::equal(copy.entities, now)) return;
    for (std::size_t row = 0; row < std::max(copy.entities.size(), now.size()); ++row) {
        const Entity before = row < copy.entities.size() ? copy.entities[row] : Entity();
        const Entity after = row < now.size() ? now[row] : Entity();
        if (before == after) continue;
        if (before) {
            // The entity may have been found in its new row already.
            if (Row& place = rows_[before.index]; place.chunk == &copy && place.row == row) place = {};
            report(table, before, changed);
        }
        if (after) {
            grow_to(rows_, after.index) = {&copy, row};
            report(table, after, changed);
        }
    }
    copy.entities.assign(now.begin(), now.end());
}

void ChangeTracker::drop_chunk(const TableCopy& table, std::unique_ptr<ChunkCopy>& copy, IndexSet* changed) {
    if (copy) compare_entities(table, *copy, {}, changed);
    copy.reset();
}

void ChangeTracker::report(const TableCopy& table, Entity entity, IndexSet* changed) const {
    if (changed && (table.all_entities || watches(entity.index))) changed->insert(entity.index);
}

void ChangeTracker::watch(Entity entity) {
    grow_to(watched_, entity.index) = 1;
    if (entity.index < rows_.size() && rows_[entity.index].chunk) return;
    const untyped::ArchetypeView archetype = untyped::archetype_of(world_, entity);
    compare(table_for(archetype, policy_(archetype)),
            static_cast<std::uint32_t>(untyped::chunk_index_of(world_, entity)), nullptr);
}

void ChangeTracker::accept(Entity entity) const {
    const auto [chunk, row] = rows_[entity.index];
    for (ColumnCopy& column : chunk->columns) {
        if (column.source)
            std::memcpy(&column.bytes[row * column.stride], column.source + row * column.stride, column.stride);
    }
}

void ChangeTracker::verify(const TableCopy& table) {
    for (const std::unique_ptr<ChunkCopy>& copy : table.chunks) {
        for (std::size_t i = 0; copy && i < table.columns.size(); ++i) {
            const ColumnCopy& column = copy->columns[i];
            each_differing_row(
                column.bytes.data(), column.source, copy->entities.size(), column.stride, [&](std::size_t row) {
                    const Entity entity = copy->entities[row];
                    fail({"the ", table.archetype.type(table.columns[i]).name, " of entity ", entity.index, ":",
                          entity.generation, " has been written through a reference from before a structural change, ",
                          "which physics cannot notice. Get the component again"});
                });
        }
    }
}

}  // namespace shoal::detail
