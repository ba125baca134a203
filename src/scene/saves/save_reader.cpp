
#include "scene/saves/external_state.hpp"

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include "scene/saves/save_contents.hpp"
#include "scene/saves/world_validation.hpp"
#include "scene/encoding/value_reader.hpp"

namespace shoal::detail {
namespace {

using serialization::WorldBuilder;
using untyped::ArchetypeView;

const char* holder_of(ComponentKind kind) {
    return kind == ComponentKind::shared  ? "shared"
           : kind == ComponentKind::chunk ? "kept for each chunk"
                                          : "kept for each entity";
}

/// Builds the saved world in one of its own, checks that, and only then restores it into the caller's.
class SaveReader {
public:
    SaveReader(const container::Unpacked& file, World& world, const LoadOptions& options)
        : memory_(options.max_bytes, "bytes in memory"),
          save_(SaveContents::read(file, memory_)),
          values_(save_.types, options, memory_),
          world_(world),
          builder_(world.jobs()),
          draft_(builder_.world()) {}

    LoadReport read() {
        line_up_ids();
        for (const SaveContents::Table& table : save_.tables) read_table(table);
        builder_.destroy_empty_remains();  // Their cleanup components may all have been left out.
        const std::vector<ValueArray> external = read_singletons();
        insist(validate_world(draft_, TypeRegistry()));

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

    /// Into the draft, but for the external state, which it returns.
    std::vector<ValueArray> read_singletons() {
        std::vector<ValueArray> external;
        for (const SaveContents::Values& stored : save_.singletons) {
            if (!is_wanted(stored)) continue;
            ValueArray value = read_values(stored, 1);
            if (!is_external_state(world_, value.type())) {
                untyped::set_singleton(draft_, value.type(), value.at(0));
                continue;
            }
            insist(untyped::validate(*values_.entry_for(stored.type), value.at(0), draft_, {}));
            external.push_back(std::move(value));
        }
        return external;
    }

    std::vector<ValueArray> peek(FunctionRef<bool(const TypeInfo&)> wanted) {
        std::vector<ValueArray> found;
        for (const SaveContents::Values& stored : save_.singletons) {
            static_cast<void>(unless_refused({}, [&] {
                if (is_wanted(stored) && wanted(values_.entry_for(stored.type)->type))
                    found.push_back(read_values(stored, 1));
            }));
        }
        return found;
    }

private:
    /// A stored array, and the type that it is read into.
    struct Source {
        const SaveContents::Array* stored;
        const TypeRegistration* entry;
    };

    /// Puts the id of every entity on the free list, so that making them in the file's order gives each its own.
    void line_up_ids() {
        std::vector<Entity> living;
        for (const SaveContents::Table& table : save_.tables) {
            memory_.spend(table.rows, 2 * sizeof(Entity));
            ByteReader in(table.entities);
            std::uint32_t index = 0;
            for (std::size_t row = 0; row < table.rows; ++row) {
                const Entity step = read_entity(in);
                index = (index + step.index) & INT32_MAX;
                if (!living.emplace_back(Entity{index, step.generation}))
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

    /// For a singleton or events.
    bool is_wanted(const SaveContents::Values& stored) {
        const TypeRegistration* const entry = values_.entry_for(stored.type);
        if (entry && entry->type.transient)
            values_.note({short_name(entry->type), " is now transient, and is left out"});
        return entry && !entry->type.transient;
    }

    /// Of a type that is not left out.
    ValueArray read_values(const SaveContents::Values& stored, std::size_t count) {
        ValueArray values;
        const TypeRegistration* const entry = values_.entry_for(stored.type);
        memory_.spend(count, entry->type.size);
        values.reset(entry->type, count);
        ByteReader in(stored.bytes);
        while (values.size() < count) values_.read(in, stored.type, values.emplace(entry->construct));
        in.finish();
        return values;
    }

    /// Refuses a type that cannot hold the stored array. Returns the value if it is shared.
    std::optional<ValueArray> check_component(const SaveContents::Array& array, const TypeInfo& type) {
        const ComponentKind stored_kind = save_.types.types[array.type].kind;
        if (std::string_view(holder_of(stored_kind)) != holder_of(type.kind)) {
            refuse({short_name(type), " is ", holder_of(stored_kind), " in the file, but ", holder_of(type.kind),
                    " in this program"});
        }
        if (type.alignment > cache_line) refuse({type.name, " cannot be a component"});
        if (type.kind != ComponentKind::shared) return std::nullopt;
        ValueArray value = read_values(array, 1);
        if (!type.operations.equal || !type.operations.equal(value.at(0), value.at(0))) {
            refuse({"a shared ", short_name(type), " does not equal itself"});
        }
        return value;
    }

    void read_table(const SaveContents::Table& table) {
        std::vector<Source> sources;
        std::vector<const TypeInfo*> types;
        std::vector<WorldBuilder::Component> components;
        std::vector<std::optional<ValueArray>> shared_values;
        for (const SaveContents::Array& array : table.arrays) {
            const TypeRegistration* const entry = values_.entry_for(array.type);
            if (!entry) continue;
            if (std::ranges::count(sources, entry, &Source::entry) > 0)
                refuse({"an entity would have ", entry->type.name, " twice"});
            sources.push_back({&array, entry});
            types.push_back(&entry->type);
            const std::optional<ValueArray>& shared = shared_values.emplace_back(check_component(array, entry->type));
            components.push_back({entry, shared ? shared->at(0) : nullptr});
        }
        if (!untyped::fits_in_chunk(types)) refuse({"the components of some entities no longer fit in a chunk"});
        const ArchetypeView archetype = builder_.table(components);
        memory_.spend(WorldBuilder::chunks_needed(archetype, table.rows), untyped::chunk_bytes);

        // Chunks are what they were unless a component has changed its size, or two tables have become one.
        const std::size_t first_row = archetype.size();
        const bool same_chunks = first_row == 0 && archetype.chunk_capacity() == table.capacity;
        builder_.add_rows(components, table.rows);
        for (const Source& source : sources) {
            const TypeInfo& type = source.entry->type;
            if (type.kind == ComponentKind::chunk && !same_chunks) {
                values_.note({short_name(type), " takes its default, since entities now fill chunks in another way"});
            } else if (type.kind != ComponentKind::shared) {
                read_column(archetype, type, *source.stored, first_row);
            }
        }
        builder_.set_ranks(archetype,
                           same_chunks ? read_ranks(archetype, table, sources) : std::vector<ScheduleProgress::Rank>());
    }

    void read_column(const ArchetypeView& archetype, const TypeInfo& type, const SaveContents::Array& stored,
                     std::size_t first_row) {
        const bool has_bits = save_.types.types[stored.type].kind == ComponentKind::enableable;
        if (stored.bits.size() != (has_bits ? (archetype.size() - first_row + 7) / 8 : 0)) {
            ByteReader::malformed("a table has the wrong number of enable bits");
        }
        if (has_bits && type.kind != ComponentKind::enableable) {
            values_.note({short_name(type), " can no longer be switched off, so it is on for every entity"});
        }

        ByteReader in(stored.bytes);
        const std::size_t column = archetype.column_of(type).value();
        const std::size_t capacity = archetype.chunk_capacity();
        for (std::size_t start = first_row - first_row % capacity; start < archetype.size(); start += capacity) {
            const untyped::ChunkView chunk = archetype.chunk(start / capacity);
            const untyped::ColumnView values = WorldBuilder::column_to_fill(chunk, column);
            const std::size_t end = type.kind == ComponentKind::chunk ? 1 : chunk.size();
            for (std::size_t row = std::max(start, first_row) - start; row < end; ++row) {
                values_.read(in, stored.type, values.at_to_write(row));
                const std::size_t index = start + row - first_row;
                if (has_bits && type.kind == ComponentKind::enableable &&
                    (stored.bits[index / 8] >> index % 8 & 1) == 0)
                    untyped::set_enabled(draft_, chunk.entities()[row], type, false);
            }
        }
        in.finish();
    }

    /// In the order that `WorldBuilder::set_ranks` takes them.
    std::vector<ScheduleProgress::Rank> read_ranks(const ArchetypeView& archetype, const SaveContents::Table& table,
                                                   std::span<const Source> sources) const {
        const std::size_t a_chunk = 1 + sources.size();
        std::vector<ScheduleProgress::Rank> ranks(archetype.chunk_count() * a_chunk);
        const auto read_lane = [&](std::string_view bytes, std::size_t lane) {
            ByteReader in(bytes);
            for (; lane < ranks.size(); lane += a_chunk)
                ranks[lane] = in.index(save_.progress.top_rank + std::size_t{1});
            in.finish();
        };
        read_lane(table.ranks, 0);
        for (const Source& source : sources)
            read_lane(source.stored->ranks, 1 + archetype.column_of(source.entry->type).value());
        return ranks;
    }

    ScheduleProgress read_progress() {
        ScheduleProgress progress = std::move(save_.progress);
        for (SaveContents::Backlog& stored : save_.backlogs) {
            if (is_wanted(stored))
                progress.unread_events.push_back({read_values(stored, stored.count), std::move(stored.readers)});
        }
        return progress;
    }

    /// State that can have a file of its own is often not in a save, and its plugin knows best whether that matters.
    void note_missing(std::span<const ValueArray> external) {
        for (ExternalEntry& entry : serialization::external_state(world_)) {
            const auto is_it = [&](const ValueArray& value) { return value.type() == *entry.type; };
            if (entry.save && !entry.has_own_file && std::ranges::none_of(external, is_it))
                values_.note({"the state ", short_name(*entry.type), " is not in the file, and stays as it is"});
        }
    }

    /// Copies of them, since restoring removes them.
    std::vector<ValueArray> singletons_not_in_file() {
        serialization::prepare(world_, "load a save");
        std::vector<ValueArray> copies;
        for (const auto [type, value] : untyped::singletons(world_)) {
            if (type->transient || untyped::singleton(draft_, *type)) continue;
            if (!type->operations.copyable)
                refuse({"the world's singleton ", type->name, " is not transient, and cannot be copied"});
            copies.emplace_back(*type, value, 1);
        }
        return copies;
    }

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
    World& draft_;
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

std::vector<ValueArray> peek_at_singletons(const container::Unpacked& file, const LoadOptions& options,
                                           FunctionRef<bool(const TypeInfo&)> wanted) {
    World unused;
    return SaveReader(file, unused, options).peek(wanted);
}

}  // namespace shoal::detail
