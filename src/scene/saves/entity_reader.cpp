#include "scene/saves/entity_reader.hpp"

#include <shoal/container/detail/bytes.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <optional>

#include "scene/encoding/value_encoding.hpp"

namespace shoal::detail {
namespace {

/// How a kind of component is stored, in the words of an error. Kinds with the same words can load into each other.
const char* describe_kind(ComponentKind kind) {
    return kind == ComponentKind::shared     ? "shared"
           : kind == ComponentKind::chunk    ? "kept for each chunk"
           : kind == ComponentKind::relation ? "a relation"
                                             : "kept for each entity";
}

class EntityReader {
public:
    EntityReader(SaveContents& save, ValueReader& values, Budget& memory, serialization::WorldBuilder& builder)
        : save_(save), values_(values), memory_(memory), builder_(builder), staging_(builder.world()) {}

    void read() {
        reserve_entity_ids();
        for (const SaveContents::Table& table : save_.tables) read_table(table);
        // The types that are no longer sparse come last, since they move entities out of `tables_`.
        for (const bool still_sparse : {true, false}) {
            for (const SaveContents::SparseValues& sparse : save_.sparse_values) {
                const TypeRegistration* const registration = values_.resolve(sparse.type);
                if (registration && is_stored_sparsely(registration->type.kind) == still_sparse)
                    read_sparse_values(sparse, registration->type);
            }
        }
        // A destroyed entity lingers only for its cleanup components, and the options may have dropped all of those.
        builder_.destroy_empty_remains();
    }

private:
    using Rank = serialization::ScheduleProgress::Rank;
    using WorldBuilder = serialization::WorldBuilder;

    /// A stored column, and the type of this program that it is read into.
    struct MatchedColumn {
        const SaveContents::Column* stored;
        const TypeRegistration* registration;
    };

    /// Where the rows of a stored table have gone. They follow others if two tables have merged into one archetype.
    struct PlacedTable {
        const SaveContents::Table* stored;
        untyped::ArchetypeView archetype;
        std::size_t first_row;

        std::size_t stored_chunks() const { return (stored->rows + stored->capacity - 1) / stored->capacity; }
    };

    /// Puts all saved ids on the free list, so that entities made in the file's order get their old ids back.
    void reserve_entity_ids() {
        std::vector<Entity> living;
        for (const SaveContents::Table& table : save_.tables) {
            memory_.spend(table.rows, 2 * sizeof(Entity));
            append_entities(table, living);
        }

        std::vector<Entity>& ids = save_.unused_ids;
        ids.insert(ids.end(), living.rbegin(), living.rend());
        std::vector<bool> taken(ids.size());
        for (const Entity id : ids) {
            if (id.index >= ids.size() || taken[id.index])
                ByteReader::malformed("an entity's index is out of range, or used twice");
            taken[id.index] = true;
        }
        builder_.set_ids(ids);
    }

    /// Refuses a component type that cannot hold some stored values.
    void check_kind(const SaveContents::Values& stored, const TypeInfo& type) const {
        const ComponentKind stored_kind = save_.types.types[stored.type].kind;
        if (std::string_view(describe_kind(stored_kind)) != describe_kind(type.kind)) {
            refuse({short_name(type), " is ", describe_kind(stored_kind), " in the file, but ",
                    describe_kind(type.kind), " in this program"});
        }
        insist(untyped::check_component(type));
    }

    ValueArray read_shared_value(const SaveContents::Column& stored) {
        ValueArray value = read_stored_values(stored, 1, values_, memory_);
        if (!value.type().operations.equal(value.at(0), value.at(0)))
            refuse({"a shared ", short_name(value.type()), " does not equal itself"});
        return value;
    }

    void read_table(const SaveContents::Table& table) {
        std::vector<MatchedColumn> matched_columns;
        std::vector<const TypeInfo*> types;
        std::vector<WorldBuilder::Component> components;
        std::vector<ValueArray> shared_values;
        for (const SaveContents::Column& stored : table.columns) {
            if (is_stored_sparsely(save_.types.types[stored.type].kind))
                ByteReader::malformed("a table has a sparse type");
            const TypeRegistration* const registration = values_.resolve(stored.type);
            if (!registration) continue;
            if (std::ranges::count(matched_columns, registration, &MatchedColumn::registration) > 0)
                refuse({"an entity would have ", registration->type.name, " twice"});
            matched_columns.push_back({&stored, registration});
            const TypeInfo& type = registration->type;
            check_kind(stored, type);
            if (type.kind == ComponentKind::sparse) continue;
            types.push_back(&type);
            const bool is_shared = type.kind == ComponentKind::shared;
            components.push_back(
                {registration, is_shared ? shared_values.emplace_back(read_shared_value(stored)).at(0) : nullptr});
        }
        if (!untyped::fits_in_chunk(types)) refuse({"the components of some entities no longer fit in a chunk"});
        const untyped::ArchetypeView archetype = builder_.table(components);
        memory_.spend(WorldBuilder::bytes_needed(archetype, table.rows), 1);
        const PlacedTable& placed = tables_.emplace_back(PlacedTable{&table, archetype, archetype.size()});
        builder_.add_rows(components, table.rows);

        read_ranks(placed, table.ranks, nullptr);
        for (const auto [stored, registration] : matched_columns) {
            const TypeInfo& type = registration->type;
            check_enable_bits(*stored, table, type);
            if (type.kind == ComponentKind::chunk) {
                read_chunk_values(placed, *stored);
            } else if (type.kind == ComponentKind::sparse) {
                read_as_sparse(placed, *stored);
            } else if (type.kind != ComponentKind::shared) {
                read_column(placed, type, *stored);
            }
            read_ranks(placed, stored->ranks, &type);
        }
    }

    bool has_enable_bits(const SaveContents::Column& stored) const {
        return save_.types.types[stored.type].kind == ComponentKind::enableable;
    }

    void check_enable_bits(const SaveContents::Column& stored, const SaveContents::Table& table, const TypeInfo& type) {
        if (stored.enable_bits.size() != (has_enable_bits(stored) ? (table.rows + 7) / 8 : 0))
            ByteReader::malformed("a table has the wrong number of enable bits");
        if (has_enable_bits(stored) && type.kind != ComponentKind::enableable)
            values_.note({short_name(type), " can no longer be switched off, so it is on for every entity"});
    }

    static untyped::ColumnView column_to_fill(const untyped::ArchetypeView& archetype, std::size_t chunk,
                                              const TypeInfo& type) {
        return WorldBuilder::column_to_fill(archetype.chunk(chunk), archetype.column_of(type).value_or(SIZE_MAX));
    }

    void read_column(const PlacedTable& placed, const TypeInfo& type, const SaveContents::Column& stored) {
        const bool has_bits = has_enable_bits(stored) && type.kind == ComponentKind::enableable;
        ByteReader in(stored.bytes);
        untyped::ColumnView values;
        for (std::size_t index = 0; index < placed.stored->rows; ++index) {
            const std::size_t row = placed.first_row + index;
            if (index == 0 || row % untyped::chunk_rows == 0)
                values = column_to_fill(placed.archetype, row / untyped::chunk_rows, type);
            values_.read(in, stored.type, values.at_to_write(row % untyped::chunk_rows));
            if (has_bits && (stored.enable_bits[index / 8] >> index % 8 & 1) == 0)
                untyped::set_enabled(staging_, placed.archetype.entity(row), type, false);
        }
        in.finish();
    }

    /// Gives each chunk the value of the stored chunk that had its first entity. Where entities now fill chunks in
    /// another way, those chunks count as changed, so that the value is computed anew.
    void read_chunk_values(const PlacedTable& placed, const SaveContents::Column& stored) {
        const ValueArray values = read_stored_values(stored, placed.stored_chunks(), values_, memory_);
        const bool is_one_chunk = placed.stored->rows <= std::min(placed.stored->capacity, untyped::chunk_rows);
        const bool same_chunks =
            placed.first_row == 0 && (is_one_chunk || placed.stored->capacity == untyped::chunk_rows);
        for (std::size_t chunk = placed.first_row / untyped::chunk_rows; chunk < placed.archetype.chunk_count();
             ++chunk) {
            const std::size_t row = std::max(chunk * untyped::chunk_rows, placed.first_row) - placed.first_row;
            untyped::replace(values.type(), column_to_fill(placed.archetype, chunk, values.type()).at_to_write(0),
                             ValueArray(values.type(), values.at(row / placed.stored->capacity), 1).at(0));
            if (!same_chunks)
                builder_.mark(placed.archetype, {static_cast<std::uint32_t>(chunk), save_.progress.top_rank});
        }
    }

    /// Reads a column of a type that has become sparse. An entity that waits in a pool gets it from its prefab.
    void read_as_sparse(const PlacedTable& placed, const SaveContents::Column& stored) {
        const ValueArray values = read_stored_values(stored, placed.stored->rows, values_, memory_);
        if (placed.archetype.has(type_info<Destroyed>))
            refuse({"a destroyed entity still has ", short_name(values.type()), ", which is no cleanup component"});
        memory_.spend(placed.stored->rows + untyped::chunk_rows, values.type().size);
        for (std::size_t index = 0; index < values.size() && placed.archetype.alive(); ++index)
            untyped::add(staging_, placed.archetype.entity(placed.first_row + index), values.type(), values.at(index));
    }

    Rank read_rank(ByteReader& in) const { return in.index(save_.progress.top_rank + std::size_t{1}); }

    void read_ranks(const PlacedTable& placed, std::string_view bytes, const TypeInfo* type) {
        ByteReader in(bytes);
        for (std::size_t chunk = 0; chunk < placed.stored_chunks(); ++chunk)
            mark(placed, chunk, {0, read_rank(in), type});
        in.finish();
    }

    /// Marks a change in each chunk that has entities of one stored chunk.
    void mark(const PlacedTable& placed, std::size_t stored_chunk, serialization::RankedChange change) {
        const std::size_t first = stored_chunk * placed.stored->capacity;
        const std::size_t last = std::min(first + placed.stored->capacity, placed.stored->rows) - 1;
        for (std::size_t chunk = (placed.first_row + first) / untyped::chunk_rows;
             change.rank > 0 && chunk <= (placed.first_row + last) / untyped::chunk_rows; ++chunk) {
            memory_.spend(1, sizeof change);
            change.chunk = static_cast<std::uint32_t>(chunk);
            builder_.mark(placed.archetype, change);
        }
    }

    void read_sparse_values(const SaveContents::SparseValues& stored, const TypeInfo& type) {
        check_kind(stored, type);
        if (untyped::is_managed(type))
            refuse({"the world keeps ", short_name(type), " itself, so it cannot be sparse in a file"});
        if (stored.is_symmetric != type.rules.symmetric) {
            refuse({short_name(type), " is symmetric ",
                    stored.is_symmetric ? "in the file, but not in this program"
                                        : "in this program, but not in the file"});
        }
        // A value may need a whole page, but a chunk has one at most; a pair is in two lists.
        const bool is_relation = type.kind == ComponentKind::relation;
        const std::size_t rows = staging_.entity_count() + tables_.size() * untyped::chunk_rows;
        memory_.spend(std::min(stored.count * untyped::chunk_rows, rows),
                      is_relation ? 2 * sizeof(PairList) : type.size);
        memory_.spend(is_relation ? stored.count : 0, 4 * (sizeof(PairList) + type.size));

        const ValueArray values = read_stored_values(stored, stored.count, values_, memory_);
        ByteReader in(stored.entities);
        for (std::size_t i = 0; i < values.size(); ++i) {
            const Entity entity = read_entity(in);
            const Entity target = is_relation ? read_entity(in) : Entity{};
            check_addition(entity, type, target);
            untyped::add(staging_, entity, type, values.at(i), target);
            if (!is_stored_sparsely(type.kind)) charge_last_row(untyped::archetype_of(staging_, entity));
        }
        in.finish();
        if (!is_stored_sparsely(type.kind)) return builder_.mark_everything();

        for (ByteReader ranks(stored.ranks); !ranks.done();) {
            const PlacedTable& placed = tables_[ranks.index(tables_.size())];
            const std::size_t chunk = ranks.index(placed.stored_chunks());
            for (const bool rearranged : {true, false}) mark(placed, chunk, {0, read_rank(ranks), &type, rearranged});
        }
    }

    /// Refuses a value that would fail a check, or take the place of another.
    void check_addition(Entity entity, const TypeInfo& type, Entity target) {
        if (!staging_.alive(entity) || (type.kind == ComponentKind::relation && !staging_.alive(target)))
            ByteReader::malformed("a sparse value belongs to an entity that is not alive");
        const auto refuse_entity = [&](Entity which, const char* before, const char* after) {
            refuse({"entity ", which.index, ":", which.generation, before, short_name(type), after});
        };
        if (untyped::get(staging_, entity, type, target)) refuse_entity(entity, " would have ", " twice");
        if (type.rules.one_target && !untyped::targets(staging_, entity, type).empty())
            refuse_entity(entity, " has several targets, but ", " allows one");
        if (type.rules.one_source && !untyped::sources(staging_, target, type).empty())
            refuse_entity(target, " has several sources, but ", " allows one");
        if (is_stored_sparsely(type.kind)) return;

        // The type is no longer sparse, so the entity moves to another archetype, which may be new.
        std::vector<const TypeInfo*> types = untyped::archetype_of(staging_, entity).types();
        types.push_back(&type);
        if (!untyped::fits_in_chunk(types)) refuse({"the components of some entities no longer fit in a chunk"});
    }

    /// Charges for the slab that an archetype may have taken for its last row.
    void charge_last_row(const untyped::ArchetypeView& archetype) {
        const std::size_t before = archetype.size() - 1;
        if (before % untyped::chunk_rows != 0) return;
        memory_.spend(WorldBuilder::bytes_needed(archetype, before + 1) -
                          (before == 0 ? 0 : WorldBuilder::bytes_needed(archetype, before)),
                      1);
    }

    SaveContents& save_;
    ValueReader& values_;
    Budget& memory_;
    WorldBuilder& builder_;
    World& staging_;
    std::vector<PlacedTable> tables_;
};

}  // namespace

ValueArray read_stored_values(const SaveContents::Values& stored, std::size_t count, ValueReader& values,
                              Budget& memory) {
    ValueArray read;
    const TypeRegistration* const registration = values.resolve(stored.type);
    memory.spend(count, registration->type.size);
    read.reset(registration->type, count);
    ByteReader in(stored.bytes);
    while (read.size() < count) values.read(in, stored.type, read.emplace(registration->construct));
    in.finish();
    return read;
}

void read_entities(SaveContents& save, ValueReader& values, Budget& memory, serialization::WorldBuilder& builder) {
    EntityReader(save, values, memory, builder).read();
}

}  // namespace shoal::detail
