#include "ecs/snapshots/chunked_array.hpp"
#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"

namespace shoal::detail {
namespace {

/// How many unused entity ids go into one block of a snapshot.
constexpr std::size_t ids_per_block = 8192;

Status check_copyable(const World& world, std::span<Archetype* const> archetypes) {
    for (const Archetype* archetype : archetypes) {
        for (const Column& column : archetype->arrays) {
            if (column.trivial || column.type->operations.copyable) continue;
            return Error{concat({"the component ", column.type->name, " cannot be copied"})};
        }
    }
    for (const Singletons::Entry& entry : WorldInternals::singletons(world).entries()) {
        if (entry.type->transient || entry.type->operations.copyable) continue;
        return Error{concat({"the singleton ", entry.type->name, " cannot be copied. If it is no part of the ",
                             "simulation's state, give it the member: static constexpr bool shoal_transient = true;"})};
    }
    return {};
}

/// Compares two arrays of values. Those that own memory are compared through their reflected fields, and count as equal
/// if their type is not reflected.
bool values_equal(const TypeInfo& type, const std::byte* a, const std::byte* b, std::size_t count) {
    if (!type.operations.copy) return std::memcmp(a, b, count * type.size) == 0;
    for (std::size_t i = 0; i < count && type.schema; ++i) {
        if (!same_value(type.schema(), a + i * type.size, b + i * type.size)) return false;
    }
    return true;
}

std::size_t heap_bytes(const Schema& schema, const void* value) {
    const auto unless_inside = [&](const void* first, std::size_t bytes) {
        const bool is_inside =
            reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(value) < schema.size;
        return is_inside ? 0 : bytes;
    };
    std::size_t bytes = 0;
    if (schema.kind == Schema::Kind::string) {
        const std::string& text = *static_cast<const std::string*>(value);
        bytes = unless_inside(text.data(), text.size());
    } else if (schema.kind == Schema::Kind::list) {
        const Schema& element = schema.element();
        const auto [first, count] = schema.elements(value);
        bytes = unless_inside(first, count * element.size);
        for (std::size_t i = 0; i < count && element.kind > Schema::Kind::real; ++i)
            bytes += heap_bytes(element, static_cast<const std::byte*>(first) + i * element.size);
    }
    for (const Field& field : schema.fields) bytes += heap_bytes(field.schema(), field.in(value));
    return bytes;
}

/// The size of one value, with the heap memory that it is known to own.
std::size_t deep_bytes(const TypeInfo& type, const void* value) {
    return type.size + (type.schema && type.operations.copy ? heap_bytes(type.schema(), value) : 0) +
           (type.operations.held_bytes ? type.operations.held_bytes(value) : 0);
}

class SnapshotCapture {
public:
    SnapshotCapture(const World& world, SnapshotData& data, const SnapshotData* previous, const VersionRanks& ranking)
        : world_(world),
          storage_(WorldInternals::storage(world)),
          data_(data),
          previous_(previous),
          ranking_(ranking) {}

    void copy_entities(std::span<Archetype* const> archetypes) {
        data_.bytes = data_.own_bytes = 0;
        data_.tables.resize(archetypes.size());
        for (std::size_t i = 0; i < archetypes.size(); ++i) copy_table(*archetypes[i], data_.tables[i]);
        copy_unused_ids();
        data_.captured_at = storage_.advance_clock();
    }

    void copy_singletons() {
        std::size_t count = 0;
        for (const Singletons::Entry& entry : WorldInternals::singletons(world_).entries()) {
            if (entry.type->transient) continue;
            data_.singletons.resize(std::max(data_.singletons.size(), count + 1));
            const bool comparable = previous_ && !entry.type->operations.copy;
            copy_block(data_.singletons, comparable ? &previous_->singletons : nullptr, count++, *entry.type,
                       entry.value, 1);
        }
        data_.singletons.resize(count);
    }

private:
    /// The previous snapshot's table for this archetype, or null. Tables keep their order while they have entities, so
    /// the search goes on from the last table that was found.
    const SnapshotData::Table* earlier_table(const Archetype& archetype) {
        if (!previous_) return nullptr;
        const auto rest = std::span(previous_->tables).subspan(next_table_);
        const auto found = std::ranges::find(rest, archetype.id, &SnapshotData::Table::archetype_id);
        if (found == rest.end()) return nullptr;
        next_table_ += found - rest.begin() + 1;
        return &*found;
    }

    void copy_table(const Archetype& archetype, SnapshotData::Table& table) {
        const SnapshotData::Table* const earlier = earlier_table(archetype);
        table.archetype_id = archetype.id;
        table.rows = archetype.size();
        table.ranks.clear();
        for (const std::uint32_t id : std::span(archetype.chunks).first(archetype.used_chunks)) {
            const ChunkHeader& header = storage_.chunk(id);
            table.ranks.push_back(ranking_(Checkpoint{header.rearranged}));
            for (const Column& column : archetype.columns)
                table.ranks.push_back(ranking_(Checkpoint{header.written(column.layout)}));
        }
        count_own(table.ranks.size() * sizeof(ScheduleProgress::Rank));

        copy_chunked(ChunkedArray::of_entities(archetype), type_info<Entity>, table.entities,
                     earlier ? &earlier->entities : nullptr);
        table.arrays.resize(archetype.columns.size());
        for (const Column& column : archetype.columns) {
            const std::size_t index = column.layout.column;
            copy_column(archetype, column, table.arrays[index], earlier ? &earlier->arrays[index] : nullptr);
        }
    }

    void copy_column(const Archetype& archetype, const Column& column, SnapshotData::ColumnData& array,
                     const SnapshotData::ColumnData* earlier) {
        const TypeInfo& type = *(array.type = column.type);
        const SnapshotData::Blocks* const earlier_values = earlier ? &earlier->values : nullptr;
        array.shared = column.shared;
        if (column.shared) {
            array.values.clear();
            array.shared_bytes = earlier ? earlier->shared_bytes : deep_bytes(type, column.shared.get());
            data_.bytes += array.shared_bytes;
            data_.own_bytes += earlier ? 0 : array.shared_bytes;
        } else if (type.size > 0 && (column.trivial || type.operations.copyable)) {
            copy_chunked(ChunkedArray::of_values(archetype, column), type, array.values, earlier_values, &column);
        } else {
            array.values.clear();
        }
        if (type.kind != ComponentKind::enableable) return array.bits.clear();
        copy_chunked(ChunkedArray::of_bits(archetype, column), type_info<std::uint64_t>, array.bits,
                     earlier ? &earlier->bits : nullptr);
    }

    void copy_chunked(const ChunkedArray& chunked, const TypeInfo& type, SnapshotData::Blocks& blocks,
                      const SnapshotData::Blocks* earlier, const Column* column = nullptr) {
        blocks.resize(chunked.block_count());
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const bool comparable = earlier && (!type.operations.copy || !was_written(chunked, *column, index));
            copy_block(blocks, comparable ? earlier : nullptr, index, type, chunked.values_in(index),
                       [&](const auto& visit) { chunked.each_contiguous(storage_, index, visit); });
        }
    }

    bool was_written(const ChunkedArray& chunked, const Column& column, std::size_t block) const {
        for (std::size_t chunk = chunked.first_chunk_of(block); chunk < chunked.first_chunk_of(block + 1); ++chunk) {
            const ChunkHeader& header = storage_.chunk(chunked.archetype.chunks[chunk]);
            if (std::max(header.rearranged, header.written(column.layout)) > previous_->captured_at) return true;
        }
        return false;
    }

    void copy_unused_ids() {
        const std::vector<Entity> ids = storage_.entities().unused_ids();
        data_.unused_ids.resize((ids.size() + ids_per_block - 1) / ids_per_block);
        for (std::size_t first = 0; first < ids.size(); first += ids_per_block) {
            copy_block(data_.unused_ids, previous_ ? &previous_->unused_ids : nullptr, first / ids_per_block,
                       type_info<Entity>, &ids[first], std::min(ids_per_block, ids.size() - first));
        }
    }

    void copy_block(SnapshotData::Blocks& blocks, const SnapshotData::Blocks* earlier, std::size_t index,
                    const TypeInfo& type, const void* values, std::size_t count) {
        copy_block(blocks, earlier, index, type, count,
                   [&](const auto& visit) { visit(static_cast<const std::byte*>(values), count); });
    }

    /// Copies one block, or shares the previous snapshot's if the values are equal. Trivially copyable values are
    /// always compared, and their change versions not trusted: a system may ask to write what it then leaves alone, and
    /// a reference from before the last capture may have been written through since. Where values do differ, the
    /// comparison mostly ends in its first bytes.
    template <class EachContiguous>
    void copy_block(SnapshotData::Blocks& blocks, const SnapshotData::Blocks* earlier, std::size_t index,
                    const TypeInfo& type, std::size_t count, const EachContiguous& each_contiguous) {
        std::shared_ptr<SnapshotData::Block>& block = blocks[index];
        if (earlier && index < earlier->size()) {
            const SnapshotData::Block& old = *(*earlier)[index];
            bool same = old.type() == type && old.size() == count;
            std::size_t done = 0;
            each_contiguous([&](const std::byte* first, std::size_t values) {
                same = same && values_equal(type, first, old.at(std::exchange(done, done + values)), values);
            });
            if (same) {
                block = (*earlier)[index];
                data_.bytes += old.deep_bytes;
                return;
            }
        }
        if (block.use_count() != 1) block = std::make_shared<SnapshotData::Block>();
        block->reset(type, count);
        each_contiguous([&](const std::byte* first, std::size_t values) { block->append(first, values); });
        block->deep_bytes = type.operations.copy ? 0 : block->bytes();
        for (std::size_t i = 0; i < count && type.operations.copy; ++i)
            block->deep_bytes += deep_bytes(type, block->at(i));
        count_own(block->deep_bytes);
    }

    void count_own(std::size_t bytes) {
        data_.bytes += bytes;
        data_.own_bytes += bytes;
    }

    const World& world_;
    const Storage& storage_;
    SnapshotData& data_;
    const SnapshotData* previous_;
    const VersionRanks& ranking_;
    std::size_t next_table_ = 0;
};

}  // namespace

Status capture(World& world, SnapshotData& data, const SnapshotData* previous) {
    const Storage& storage = WorldInternals::storage(world);
    serialization::prepare(world, "capture the world");
    const std::vector<Archetype*> archetypes = storage.archetypes().in_order();
    if (Status copyable = check_copyable(world, archetypes); !copyable) return copyable;
    VersionRanks ranking;
    Result<ScheduleProgress> progress = serialization::capture_progress(world, ranking);
    if (!progress) return progress.error();

    data.progress = *std::move(progress);
    SnapshotCapture copier(world, data, previous, ranking);
    copier.copy_entities(archetypes);
    copier.copy_singletons();
    return {};
}

void capture_entities(const World& world, SnapshotData& data) {
    const VersionRanks unused;
    SnapshotCapture(world, data, nullptr, unused).copy_entities(WorldInternals::storage(world).archetypes().in_order());
}

}  // namespace shoal::detail
