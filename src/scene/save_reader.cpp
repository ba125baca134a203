#include <shoal/core/detail/on_exit.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/chunk_pool.hpp"
#include "ecs/image.hpp"
#include "ecs/shared_values.hpp"
#include "scene/external_state.hpp"
#include "scene/save_contents.hpp"
#include "scene/validation.hpp"
#include "scene/value_reader.hpp"

namespace shoal::detail {
namespace {

/// Those of whole slabs, and one more for the archetype itself.
std::size_t chunks_taken(std::size_t rows, std::size_t capacity) {
    std::size_t chunks = 0;
    while (chunks * capacity < rows) chunks += ChunkPool::next_slab_chunks(chunks);
    return chunks + 1;
}

const char* holder_of(ComponentKind kind) {
    return kind == ComponentKind::shared  ? "shared"
           : kind == ComponentKind::chunk ? "kept for each chunk"
                                          : "kept for each entity";
}

/// Builds the saved world in one of its own, checks that, and only then restores it into the caller's.
class SaveReader {
public:
    SaveReader(const Unpacked& file, World& world, const LoadOptions& options)
        : memory_(options.max_bytes, "bytes in memory"),
          save_(SaveContents::read(file, memory_)),
          values_(save_.types, options, memory_),
          world_(world),
          draft_(world.jobs()),
          storage_(Inside::editor(draft_).storage()) {}

    LoadReport read() {
        line_up_ids();
        for (const SaveContents::Table& table : save_.tables) read_table(table);
        end_empty_remains();
        const std::vector<ValueArray> external = read_singletons();
        insist(validate_world(draft_, Catalog()));

        Image image;
        insist(capture(draft_, image, nullptr));
        for (Image::Table& table : image.tables) set_ranks(table);
        image.bookmarks = read_bookmarks();
        const std::vector<ValueArray> unsaved = singletons_not_in_file();
        for (const std::string& loss : what_would_be_lost(image.bookmarks, world_)) values_.note({loss});
        note_missing(external);
        load_external_state(world_, external);
        restore(image, world_);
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
                Inside::singletons(draft_).set(value.type(), value.at(0));
                continue;
            }
            insist(validate_value(*values_.entry_for(stored.type), value.at(0), draft_, {}));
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
        const CatalogEntry* entry;
    };

    /// Puts the id of every entity on the free list, so that making them in the file's order gives each its own.
    void line_up_ids() {
        std::vector<Entity> living;
        for (const SaveContents::Table& table : save_.tables) {
            memory_.spend(table.rows, sizeof(Entity) + sizeof(Record));
            ByteReader in(table.entities);
            std::uint32_t index = 0;
            for (std::size_t row = 0; row < table.rows; ++row) {
                const Entity step = in.entity();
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
        storage_.start_over({}, ids);
    }

    /// For a singleton or events.
    bool is_wanted(const SaveContents::Values& stored) {
        const CatalogEntry* const entry = values_.entry_for(stored.type);
        if (entry && entry->type.transient)
            values_.note({short_name(entry->type), " is now transient, and is left out"});
        return entry && !entry->type.transient;
    }

    /// Of a type that is not left out.
    ValueArray read_values(const SaveContents::Values& stored, std::size_t count) {
        ValueArray values;
        const CatalogEntry* const entry = values_.entry_for(stored.type);
        memory_.spend(count, entry->type.size);
        values.reset(entry->type, count);
        ByteReader in(stored.bytes);
        while (values.size() < count) values_.read(in, stored.type, values.emplace(entry->construct));
        in.finish();
        return values;
    }

    Part part_for(const SaveContents::Array& array, const TypeInfo& type) {
        const ComponentKind stored_kind = save_.types.types[array.type].kind;
        if (std::string_view(holder_of(stored_kind)) != holder_of(type.kind)) {
            refuse({short_name(type), " is ", holder_of(stored_kind), " in the file, but ", holder_of(type.kind),
                    " in this program"});
        }
        if (type.alignment > cache_line) refuse({type.name, " cannot be a component"});
        if (type.kind != ComponentKind::shared) return {&type};
        const ValueArray value = read_values(array, 1);
        if (!type.operations.equal || !type.operations.equal(value.at(0), value.at(0))) {
            refuse({"a shared ", short_name(type), " does not equal itself"});
        }
        return {&type, storage_.shared_values().intern(type, value.at(0))};
    }

    void read_table(const SaveContents::Table& table) {
        std::vector<Source> sources;
        std::vector<Part> parts;
        for (const SaveContents::Array& array : table.arrays) {
            const CatalogEntry* const entry = values_.entry_for(array.type);
            if (!entry) continue;
            if (std::ranges::count(sources, entry, &Source::entry) > 0)
                refuse({"an entity would have ", entry->type.name, " twice"});
            sources.push_back({&array, entry});
            parts.push_back(part_for(array, entry->type));
        }
        if (!fits_a_chunk(parts)) refuse({"the components of some entities no longer fit in a chunk"});
        Archetype& archetype = storage_.archetypes().of(parts);
        memory_.spend(chunks_taken(table.rows, archetype.capacity), chunk_bytes);

        // Chunks are what they were unless a component has changed its size, or two tables have become one.
        const std::size_t first_row = archetype.size();
        const bool same_chunks = first_row == 0 && archetype.capacity == table.capacity;
        storage_.append(archetype, table.rows, [&](const Run& run) { construct(run, sources); }, [](const Run&) {});
        for (const Source& source : sources) {
            const Column& column = archetype.column(source.entry->type);
            if (column.type->kind == ComponentKind::chunk && !same_chunks) {
                values_.note(
                    {short_name(*column.type), " takes its default, since entities now fill chunks in another way"});
            } else if (!column.shared) {
                read_column(archetype, column, *source.stored, first_row);
            }
        }
        ranks_[archetype.id] = same_chunks ? read_ranks(archetype, table, sources) : std::vector<Bookmarks::Rank>();
    }

    /// If a constructor throws, none of the values remain.
    static void construct(const Run& run, std::span<const Source> sources) {
        const auto column_of = [&](std::size_t i) -> const Column& {
            return run.chunk.archetype->column(sources[i].entry->type);
        };
        std::size_t whole = 0;
        std::size_t made = 0;
        const OnExit undo([&] {
            for (std::size_t i = 0; whole < sources.size() && i <= whole; ++i) {
                const Column& column = column_of(i);
                if (column.stride > 0)
                    destroy_values(column, run.chunk.value(column, run.first), i < whole ? run.count : made);
            }
        });
        for (; whole < sources.size(); ++whole) {
            const Column& column = column_of(whole);
            for (made = 0; made < run.count && column.stride > 0; ++made) {
                sources[whole].entry->construct(run.chunk.value(column, run.first + made));
            }
        }
    }

    void read_column(const Archetype& archetype, const Column& column, const SaveContents::Array& stored,
                     std::size_t first_row) {
        const bool has_bits = save_.types.types[stored.type].kind == ComponentKind::enableable;
        if (stored.bits.size() != (has_bits ? (archetype.size() - first_row + 7) / 8 : 0)) {
            ByteReader::malformed("a table has the wrong number of enable bits");
        }
        if (has_bits && column.type->kind != ComponentKind::enableable) {
            values_.note({short_name(*column.type), " can no longer be switched off, so it is on for every entity"});
        }

        ByteReader in(stored.bytes);
        const std::size_t step = column.type->kind == ComponentKind::chunk ? archetype.capacity : 1;
        for (std::size_t index = 0; first_row + index < archetype.size(); index += step) {
            const ChunkSlot& slot = storage_.chunk(archetype.chunks[(first_row + index) / archetype.capacity]);
            const std::size_t row = (first_row + index) % archetype.capacity;
            values_.read(in, stored.type, slot.value(column, row));
            if (has_bits && column.type->kind == ComponentKind::enableable) {
                Bit(slot.bits(column.site), row).set((stored.bits[index / 8] >> index % 8 & 1) != 0);
            }
        }
        in.finish();
    }

    /// In the order of Image::Table.
    std::vector<Bookmarks::Rank> read_ranks(const Archetype& archetype, const SaveContents::Table& table,
                                            std::span<const Source> sources) const {
        const std::size_t a_chunk = 1 + sources.size();
        std::vector<Bookmarks::Rank> ranks(archetype.used_chunks * a_chunk);
        const auto read_lane = [&](std::string_view bytes, std::size_t lane) {
            ByteReader in(bytes);
            for (; lane < ranks.size(); lane += a_chunk)
                ranks[lane] = in.index(save_.bookmarks.top_rank + std::size_t{1});
            in.finish();
        };
        read_lane(table.ranks, 0);
        for (const Source& source : sources)
            read_lane(source.stored->ranks, 1 + archetype.column(source.entry->type).site.column);
        return ranks;
    }

    /// Where chunks are not what they were, change filters see all of them.
    void set_ranks(Image::Table& table) {
        std::vector<Bookmarks::Rank>& ranks = ranks_[table.origin];
        if (ranks.empty()) ranks.assign(table.ranks.size(), save_.bookmarks.top_rank);
        table.ranks = std::move(ranks);
    }

    /// Remains whose cleanup components were all left out would wait for ever.
    void end_empty_remains() {
        for (Archetype* archetype : storage_.archetypes().in_order()) {
            if (archetype->column_count == 1 && archetype->has(type_info<Destroyed>)) storage_.erase_all(*archetype);
        }
    }

    Bookmarks read_bookmarks() {
        Bookmarks bookmarks = std::move(save_.bookmarks);
        for (SaveContents::Backlog& stored : save_.backlogs) {
            if (is_wanted(stored))
                bookmarks.backlogs.push_back({read_values(stored, stored.count), std::move(stored.readers)});
        }
        return bookmarks;
    }

    /// State that can have a file of its own is often not in a save, and its plugin knows best whether that matters.
    void note_missing(std::span<const ValueArray> external) {
        for (ExternalEntry& entry : Inside::followers(world_).external) {
            const auto is_it = [&](const ValueArray& value) { return value.type() == *entry.type; };
            if (entry.save && !entry.has_own_file && std::ranges::none_of(external, is_it))
                values_.note({"the state ", short_name(*entry.type), " is not in the file, and stays as it is"});
        }
    }

    /// Copies of them, since restoring removes them.
    std::vector<ValueArray> singletons_not_in_file() {
        get_ready(world_, "load a save");
        std::vector<ValueArray> copies;
        for (const auto [type, value] : Inside::singletons(world_).entries()) {
            if (type->transient || Inside::singletons(draft_).find(*type)) continue;
            if (!type->operations.copyable)
                refuse({"the world's singleton ", type->name, " is not transient, and cannot be copied"});
            copies.emplace_back(*type, value, 1);
        }
        return copies;
    }

    void keep_if_needed(const ValueArray& singleton) {
        const TypeInfo& type = singleton.type();
        const bool was_known = std::ranges::count(save_.known_types, short_name(type)) > 0;
        if (was_known && !is_required(world_, {&type, Inside::singletons(world_).home_of(type)})) return;
        Inside::singletons(world_).set(type, singleton.at(0));
        values_.note({"the singleton ", short_name(type), " is not in the file, and keeps its value"});
    }

    Budget memory_;
    SaveContents save_;
    ValueReader values_;
    World& world_;
    World draft_;
    Storage& storage_;
    std::unordered_map<std::uint64_t, std::vector<Bookmarks::Rank>> ranks_;
};

}  // namespace

LoadReport decode_world(const Unpacked& file, World& world, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    return SaveReader(file, world, options).read();
}

void decode_external_state(const Unpacked& file, World& world, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    load_external_state(world, SaveReader(file, world, options).read_singletons());
}

std::vector<ValueArray> peek_at_singletons(const Unpacked& file, FunctionRef<bool(const TypeInfo&)> wanted) {
    World unused;
    return SaveReader(file, unused, {}).peek(wanted);
}

}  // namespace shoal::detail
