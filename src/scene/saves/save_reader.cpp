#include "scene/saves/save_reader.hpp"

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/check.hpp>
#include <shoal/core/detail/pages.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "scene/encoding/value_encoding.hpp"
#include "scene/encoding/value_reader.hpp"
#include "scene/saves/external_state.hpp"
#include "scene/saves/save_contents.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {
namespace {

using serialization::ScheduleProgress;
using serialization::WorldBuilder;
using untyped::ArchetypeView;

/// How a kind of component is stored, in the words of an error. Kinds with the same words can load into each other.
const char* describe_kind(ComponentKind kind) {
    return kind == ComponentKind::shared  ? "shared"
           : kind == ComponentKind::chunk ? "kept for each chunk"
                                          : "kept for each entity";
}

std::size_t required_column(const ArchetypeView& archetype, const TypeInfo& type) {
    const std::optional<std::size_t> column = archetype.column_of(type);
    SHOAL_REQUIRE(column.has_value(), "a rebuilt table lacks the column ", type.name);
    return *column;
}

/// Rebuilds the saved world in a staging world, validates it there, and only then restores it into the caller's.
class SaveReader {
public:
    SaveReader(const container::Unpacked& file, World& world, const LoadOptions& options)
        : memory_(options.max_bytes, "bytes in memory"),
          save_(SaveContents::read(file, memory_)),
          values_(save_.types, options, memory_),
          world_(world),
          builder_(world.jobs()),
          staging_(builder_.world()) {}

    LoadReport read() {
        reserve_entity_ids();
        for (const SaveContents::Table& table : save_.tables) read_table(table);
        // A destroyed entity lingers only for its cleanup components, and the options may have dropped all of those.
        builder_.destroy_empty_remains();
        const std::vector<ValueArray> external = read_singletons();
        insist(validate_world(staging_, TypeRegistry()));

        ScheduleProgress progress = read_progress();
        const std::vector<ValueArray> unsaved = singletons_not_in_file();
        for (const std::string& loss : what_would_be_lost(progress, world_)) values_.note({loss});
        const Snapshot snapshot = insist(builder_.finish(std::move(progress)));
        note_missing(external);
        load_external_state(world_, external);
        snapshot.restore(world_);
        for (const ValueArray& singleton : unsaved) keep_if_needed(singleton);
        return {std::string(save_.label), values_.notes()};
    }

    /// Reads the save's singletons into the staging world, and returns the values that are external state instead.
    std::vector<ValueArray> read_singletons() {
        std::vector<ValueArray> external;
        for (const SaveContents::Values& stored : save_.singletons) {
            if (!is_wanted(stored)) continue;
            ValueArray value = read_values(stored, 1);
            if (!is_external_state(world_, value.type())) {
                untyped::set_singleton(staging_, value.type(), value.at(0));
                continue;
            }
            insist(untyped::validate(*values_.resolve(stored.type), value.at(0), staging_, {}));
            external.push_back(std::move(value));
        }
        return external;
    }

    std::vector<ValueArray> peek(FunctionRef<bool(const TypeInfo&)> wanted) {
        std::vector<ValueArray> found;
        for (const SaveContents::Values& stored : save_.singletons) {
            static_cast<void>(unless_refused({}, [&] {
                if (is_wanted(stored) && wanted(values_.resolve(stored.type)->type))
                    found.push_back(read_values(stored, 1));
            }));
        }
        return found;
    }

private:
    /// A stored column, and the type of this program that it is read into.
    struct MatchedColumn {
        const SaveContents::Column* stored;
        const TypeRegistration* registration;
    };

    /// Puts all saved ids on the free list, so that entities made in the file's order get their old ids back.
    void reserve_entity_ids() {
        std::vector<Entity> living;
        for (const SaveContents::Table& table : save_.tables) {
            memory_.spend(table.rows, 2 * sizeof(Entity));
            ByteReader in(table.entities);
            std::uint32_t index = 0;
            for (std::size_t row = 0; row < table.rows; ++row) {
                const Entity delta = read_entity(in);
                index = (index + delta.index) & INT32_MAX;
                if (!living.emplace_back(Entity{index, delta.generation}))
                    ByteReader::malformed("an entity has no generation");
            }
            in.finish();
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

    /// Whether to load a stored singleton or block of events: not if its type is dropped, or has become transient.
    bool is_wanted(const SaveContents::Values& stored) {
        const TypeRegistration* const registration = values_.resolve(stored.type);
        if (registration && registration->type.transient)
            values_.note({short_name(registration->type), " is now transient, and is left out"});
        return registration && !registration->type.transient;
    }

    /// Decodes a block of `count` values. Their type must be one that `LoadOptions::renamed` does not drop.
    ValueArray read_values(const SaveContents::Values& stored, std::size_t count) {
        ValueArray values;
        const TypeRegistration* const registration = values_.resolve(stored.type);
        memory_.spend(count, registration->type.size);
        values.reset(registration->type, count);
        ByteReader in(stored.bytes);
        while (values.size() < count) values_.read(in, stored.type, values.emplace(registration->construct));
        in.finish();
        return values;
    }

    /// Refuses a component type that cannot hold a stored column. For a shared component, it returns the value.
    std::optional<ValueArray> check_component(const SaveContents::Column& stored, const TypeInfo& type) {
        const ComponentKind stored_kind = save_.types.types[stored.type].kind;
        if (std::string_view(describe_kind(stored_kind)) != describe_kind(type.kind)) {
            refuse({short_name(type), " is ", describe_kind(stored_kind), " in the file, but ",
                    describe_kind(type.kind), " in this program"});
        }
        insist(untyped::check_component(type));
        if (type.kind != ComponentKind::shared) return std::nullopt;
        ValueArray value = read_values(stored, 1);
        if (!type.operations.equal(value.at(0), value.at(0))) {
            refuse({"a shared ", short_name(type), " does not equal itself"});
        }
        return value;
    }

    void read_table(const SaveContents::Table& table) {
        std::vector<MatchedColumn> matched_columns;
        std::vector<const TypeInfo*> types;
        std::vector<WorldBuilder::Component> components;
        std::vector<std::optional<ValueArray>> shared_values;
        for (const SaveContents::Column& stored : table.columns) {
            const TypeRegistration* const registration = values_.resolve(stored.type);
            if (!registration) continue;
            if (std::ranges::count(matched_columns, registration, &MatchedColumn::registration) > 0)
                refuse({"an entity would have ", registration->type.name, " twice"});
            matched_columns.push_back({&stored, registration});
            types.push_back(&registration->type);
            const std::optional<ValueArray>& shared =
                shared_values.emplace_back(check_component(stored, registration->type));
            components.push_back({registration, shared ? shared->at(0) : nullptr});
        }
        if (!untyped::fits_in_chunk(types)) refuse({"the components of some entities no longer fit in a chunk"});
        const ArchetypeView archetype = builder_.table(components);
        memory_.spend(WorldBuilder::chunks_needed(archetype, table.rows), untyped::chunk_bytes);

        // Chunk components and change versions carry over only if entities fall into the same chunks as before. They do
        // not if the components' sizes have changed, or two stored tables have merged into one archetype.
        const std::size_t first_row = archetype.size();
        const bool same_chunks = first_row == 0 && archetype.chunk_capacity() == table.capacity;
        builder_.add_rows(components, table.rows);
        for (const MatchedColumn& matched : matched_columns) {
            const TypeInfo& type = matched.registration->type;
            if (type.kind == ComponentKind::chunk && !same_chunks) {
                values_.note({short_name(type), " takes its default, since entities now fill chunks in another way"});
            } else if (type.kind != ComponentKind::shared) {
                read_column(archetype, type, *matched.stored, first_row);
            }
        }
        builder_.set_ranks(archetype, same_chunks ? read_ranks(archetype, table, matched_columns)
                                                  : std::vector<ScheduleProgress::Rank>());
    }

    void read_column(const ArchetypeView& archetype, const TypeInfo& type, const SaveContents::Column& stored,
                     std::size_t first_row) {
        const bool has_bits = save_.types.types[stored.type].kind == ComponentKind::enableable;
        if (stored.enable_bits.size() != (has_bits ? (archetype.size() - first_row + 7) / 8 : 0)) {
            ByteReader::malformed("a table has the wrong number of enable bits");
        }
        if (has_bits && type.kind != ComponentKind::enableable) {
            values_.note({short_name(type), " can no longer be switched off, so it is on for every entity"});
        }

        ByteReader in(stored.bytes);
        const std::size_t column = required_column(archetype, type);
        const std::size_t capacity = archetype.chunk_capacity();
        for (std::size_t start = first_row - first_row % capacity; start < archetype.size(); start += capacity) {
            const untyped::ChunkView chunk = archetype.chunk(start / capacity);
            const untyped::ColumnView values = WorldBuilder::column_to_fill(chunk, column);
            const std::size_t end = type.kind == ComponentKind::chunk ? 1 : chunk.size();
            for (std::size_t row = std::max(start, first_row) - start; row < end; ++row) {
                values_.read(in, stored.type, values.at_to_write(row));
                const std::size_t index = start + row - first_row;
                if (has_bits && type.kind == ComponentKind::enableable &&
                    (stored.enable_bits[index / 8] >> index % 8 & 1) == 0)
                    untyped::set_enabled(staging_, chunk.entities()[row], type, false);
            }
        }
        in.finish();
    }

    /// Interleaves the stored ranks of a table and its columns, chunk by chunk, for `WorldBuilder::set_ranks`.
    std::vector<ScheduleProgress::Rank> read_ranks(const ArchetypeView& archetype, const SaveContents::Table& table,
                                                   std::span<const MatchedColumn> matched_columns) const {
        const std::size_t ranks_per_chunk = 1 + matched_columns.size();
        std::vector<ScheduleProgress::Rank> ranks(archetype.chunk_count() * ranks_per_chunk);
        const auto read_strided = [&](std::string_view bytes, std::size_t position) {
            ByteReader in(bytes);
            for (; position < ranks.size(); position += ranks_per_chunk)
                ranks[position] = in.index(save_.progress.top_rank + std::size_t{1});
            in.finish();
        };
        read_strided(table.ranks, 0);
        for (const MatchedColumn& matched : matched_columns)
            read_strided(matched.stored->ranks, 1 + required_column(archetype, matched.registration->type));
        return ranks;
    }

    ScheduleProgress read_progress() {
        ScheduleProgress progress = std::move(save_.progress);
        for (SaveContents::UnreadEvents& stored : save_.unread_events) {
            if (is_wanted(stored))
                progress.unread_events.push_back({read_values(stored, stored.count), std::move(stored.readers)});
        }
        return progress;
    }

    /// Notes each type of external state that the save lacks. State that can have its own file gets no note: saves
    /// often lack it, and only its plugin knows whether that matters.
    void note_missing(std::span<const ValueArray> external) {
        for (ExternalStateEntry& entry : serialization::external_state(world_)) {
            const auto has_its_type = [&](const ValueArray& value) { return value.type() == *entry.type; };
            if (entry.save && !entry.has_own_file && std::ranges::none_of(external, has_its_type))
                values_.note({"the state ", short_name(*entry.type), " is not in the file, and stays as it is"});
        }
    }

    /// Copies the world's singletons that the save lacks, since restoring the snapshot will remove them.
    std::vector<ValueArray> singletons_not_in_file() {
        serialization::prepare(world_, "load a save");
        std::vector<ValueArray> copies;
        for (const auto [type, value] : untyped::singletons(world_)) {
            if (type->transient || untyped::singleton(staging_, *type)) continue;
            if (!type->operations.copyable)
                refuse({"the world's singleton ", type->name, " is not transient, and cannot be copied"});
            copies.emplace_back(*type, value, 1);
        }
        return copies;
    }

    /// Puts back a singleton that the save lacks, if its type is newer than the save or the app cannot run without it.
    void keep_if_needed(const ValueArray& singleton) {
        const TypeInfo& type = singleton.type();
        const bool was_known = std::ranges::count(save_.known_types, short_name(type)) > 0;
        if (was_known && !serialization::is_required(world_, type)) return;
        untyped::set_singleton(world_, type, singleton.at(0));
        values_.note({"the singleton ", short_name(type), " is not in the file, and keeps its value"});
    }

    Budget memory_;
    SaveContents save_;
    ValueReader values_;
    World& world_;
    WorldBuilder builder_;
    World& staging_;
};

}  // namespace

LoadReport decode_world(const container::Unpacked& file, World& world, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    return SaveReader(file, world, options).read();
}

void decode_external_state(const container::Unpacked& file, World& world, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    load_external_state(world, SaveReader(file, world, options).read_singletons());
}

std::vector<ValueArray> decode_singletons(const container::Unpacked& file, const LoadOptions& options,
                                          FunctionRef<bool(const TypeInfo&)> wanted) {
    World unused;
    return SaveReader(file, unused, options).peek(wanted);
}

}  // namespace shoal::detail
