#include "scene/comparison/state_listing.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>

#include "scene/encoding/value_encoding.hpp"

namespace shoal::detail {
namespace {

/// Hashes a schema and all that it holds. A record counts once, so one that holds a list of itself comes to an end.
std::uint64_t layout_hash(const StoredTypes& types, std::uint32_t root, Budget& work) {
    Hasher hasher;
    std::set<std::string_view> records;
    for (std::vector<std::pair<std::uint32_t, int>> pending{{root, 0}}; !pending.empty();) {
        const auto [index, lists_around] = pending.back();
        pending.pop_back();
        const StoredSchema& schema = types.schemas[index];
        work.spend(1 + schema.enumerators.size(), sizeof(Enumerator));
        hasher.add(static_cast<std::uint64_t>(schema.kind)).add(schema.size).add(schema.length).add(schema.name);
        for (const Enumerator& each : schema.enumerators)
            hasher.add(each.name).add(static_cast<std::uint64_t>(each.value));
        if (schema.kind == Schema::Kind::list && lists_around < max_value_depth)
            pending.emplace_back(schema.element, lists_around + 1);
        if (schema.kind != Schema::Kind::record || !records.insert(schema.name).second) continue;
        for (const StoredSchema::StoredField& field : schema.fields) {
            hasher.add(field.name);
            pending.emplace_back(field.schema, 0);
        }
    }
    return hasher.value();
}

class WorldLister {
    using Role = StateListing::Role;

public:
    WorldLister(const World& world, StateListing& listing) : world_(world), listing_(listing) {}

    void list() {
        listing_.unused_ids = serialization::unused_ids(world_);
        for (const untyped::ArchetypeView& archetype : untyped::archetypes(world_)) {
            std::vector<Entity>& entities = listing_.tables.emplace_back();
            for (std::size_t chunk = 0; chunk < archetype.chunk_count(); ++chunk)
                std::ranges::copy(archetype.chunk(chunk).entities(), std::back_inserter(entities));
            for (std::size_t column = 0; column < archetype.column_count(); ++column) list_column(archetype, column);
        }
        for (const TypeInfo* type : untyped::sparse_types(world_)) {
            if (!is_state(*type)) continue;
            StateListing::Series& series = series_of(*type, Role::component);
            untyped::each_entry(world_, *type, [&](const untyped::Entry& entry) {
                series.values.push_back({entry.entity, entry.target, encode(*type, entry.value)});
            });
        }
        for (const auto [type, value] : untyped::singletons(world_)) {
            if (is_state(*type)) series_of(*type, Role::singleton).values.push_back({{}, {}, encode(*type, value)});
        }
    }

private:
    static bool is_state(const TypeInfo& type) { return type.schema && !type.transient; }

    void list_column(const untyped::ArchetypeView& archetype, std::size_t column) {
        const TypeInfo& type = archetype.type(column);
        StateListing::Series& series = series_of(type, Role::component);
        const bool has_values = series.is_hashed || (type.schema && type.kind == ComponentKind::shared);
        for (std::size_t index = 0; index < archetype.chunk_count(); ++index) {
            const untyped::ChunkView chunk = archetype.chunk(index);
            const untyped::ColumnView values = chunk.column(column);
            std::string_view bytes;
            for (std::size_t row = 0; row < chunk.size(); ++row) {
                if (has_values && (row == 0 || values.stride() > 0)) bytes = encode(type, values.at(row));
                series.values.push_back(
                    {chunk.entities()[row], {}, bytes, !series.is_hashed || chunk.enabled(column, row)});
            }
        }
    }

    StateListing::Series& series_of(const TypeInfo& type, Role role) {
        Budget unlimited(UINT64_MAX, "");
        const std::uint32_t schema = type.schema ? adopter_.adopt(type.schema()) : 0;
        const StateListing::Key key{role, full_name(type),
                                    type.schema ? layout_hash(listing_.types, schema, unlimited) : 0};
        const std::string_view name = short_name(type).empty() ? type.name : short_name(type);
        return listing_.series
            .try_emplace(key, StateListing::Series{name, schema, is_state(type), type.rules.symmetric})
            .first->second;
    }

    /// Encodes a value at the end of a block that has room for it, so that no earlier value moves.
    std::string_view encode(const TypeInfo& type, const void* value) {
        constexpr std::size_t block_bytes = 1 << 16;
        scratch_.bytes.clear();
        write_any_value(scratch_, type.schema(), value);
        std::deque<std::string>& blocks = listing_.blocks;
        if (blocks.empty() || blocks.back().capacity() - blocks.back().size() < scratch_.bytes.size())
            blocks.emplace_back().reserve(std::max(block_bytes, scratch_.bytes.size()));
        blocks.back() += scratch_.bytes;
        return std::string_view(blocks.back()).substr(blocks.back().size() - scratch_.bytes.size());
    }

    const World& world_;
    StateListing& listing_;
    SchemaAdopter adopter_{listing_.types};
    ByteWriter scratch_;
};

class SaveLister {
    using Role = StateListing::Role;

public:
    SaveLister(const SaveContents& save, Budget& memory, StateListing& listing)
        : save_(save), memory_(memory), listing_(listing) {}

    void list() {
        listing_.types = save_.types;
        listing_.unused_ids = save_.unused_ids;
        for (const SaveContents::Table& table : save_.tables) {
            memory_.spend(table.rows, 2 * sizeof(Entity));
            append_entities(table, listing_.tables.emplace_back());
            for (const SaveContents::Column& column : table.columns) list_column(table, column);
        }
        for (const SaveContents::SparseValues& sparse : save_.sparse_values) {
            ByteReader owners(sparse.entities);
            const bool is_relation = save_.types.types[sparse.type].kind == ComponentKind::relation;
            for (StateListing::Value& value : split(sparse, Role::component, sparse.count, 1)) {
                value.entity = read_entity(owners);
                if (is_relation) value.target = read_entity(owners);
            }
            series_of(sparse.type, Role::component).is_symmetric = sparse.is_symmetric;
        }
        for (const SaveContents::Values& singleton : save_.singletons) split(singleton, Role::singleton, 1, 1);
        for (const SaveContents::UnreadEvents& unread : save_.unread_events)
            split(unread, Role::event, unread.count, 1);
        for (const serialization::ScheduleProgress::System& system : save_.progress.systems) {
            if (!system.switched_on) listing_.switched_off.insert(system.name);
        }
    }

private:
    void list_column(const SaveContents::Table& table, const SaveContents::Column& column) {
        const ComponentKind kind = save_.types.types[column.type].kind;
        const bool has_bits = kind == ComponentKind::enableable;
        if (column.enable_bits.size() != (has_bits ? (table.rows + 7) / 8 : 0))
            ByteReader::malformed("a table has the wrong number of enable bits");
        const std::size_t sharers = kind == ComponentKind::shared  ? table.rows
                                    : kind == ComponentKind::chunk ? table.capacity
                                                                   : 1;
        const std::span<StateListing::Value> values = split(column, Role::component, table.rows, sharers);
        for (std::size_t row = 0; row < table.rows; ++row) {
            values[row].entity = listing_.tables.back()[row];
            values[row].enabled = !has_bits || (column.enable_bits[row / 8] >> row % 8 & 1) != 0;
        }
    }

    /// Lists `count` values from a block, in which one stored value stands for each run of `sharers`.
    std::span<StateListing::Value> split(const SaveContents::Values& block, Role role, std::size_t count,
                                         std::size_t sharers) {
        memory_.spend(count, 4 * sizeof(StateListing::Value));  // A comparison sorts copies of the list.
        StateListing::Series& series = series_of(block.type, role);
        ByteReader in(block.bytes);
        std::string_view bytes;
        for (std::size_t i = 0; i < count; ++i) {
            if (i % sharers == 0) {
                bytes = block.bytes.substr(block.bytes.size() - in.left());
                skip_value(in, save_.types, save_.types.schemas[series.schema]);
                bytes.remove_suffix(in.left());
            }
            series.values.push_back({{}, {}, bytes});
        }
        in.finish();
        return std::span(series.values).last(count);
    }

    StateListing::Series& series_of(std::uint32_t index, Role role) {
        StateListing::Series*& known = series_[{index, role}];
        if (known) return *known;
        const StoredType& type = save_.types.types[index];
        const StateListing::Key key{role, std::string(type.name), layout_hash(save_.types, type.schema, memory_)};
        const StateListing::Series fresh{save_.types.name_of(index), type.schema};
        return *(known = &listing_.series.try_emplace(key, fresh).first->second);
    }

    const SaveContents& save_;
    Budget& memory_;
    StateListing& listing_;
    std::map<std::pair<std::uint32_t, Role>, StateListing::Series*> series_;
};

}  // namespace

StateListing::StateListing(const World& world) { WorldLister(world, *this).list(); }

StateListing::StateListing(const SaveContents& save, Budget& memory) { SaveLister(save, memory, *this).list(); }

}  // namespace shoal::detail
