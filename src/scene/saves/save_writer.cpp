#include "scene/saves/save_writer.hpp"

#include <shoal/app/time.hpp>
#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "scene/encoding/stored_types.hpp"
#include "scene/encoding/value_encoding.hpp"
#include "scene/saves/external_state.hpp"
#include "scene/saves/saveability.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {
namespace {

using serialization::ScheduleProgress;
using serialization::VersionRanks;
using untyped::ArchetypeView;
using untyped::ChunkView;

/// Serializes a world in the layout that `SaveContents::read` parses.
class SaveWriter {
public:
    explicit SaveWriter(World& world) : world_(world) {}

    std::string write(std::string_view label, std::span<const ValueArray> external) {
        const ScheduleProgress progress = saveable_progress(world_, version_ranks_);
        const TypeRegistry registry;
        insist(validate_world(world_, registry));

        const std::vector<const TypeRegistration*> known = registry.all();
        out_.number(known.size());
        for (const TypeRegistration* entry : known) out_.text(short_name(entry->type));
        write_unused_ids();
        const std::vector<ArchetypeView> archetypes = untyped::archetypes(world_);
        out_.number(archetypes.size());
        for (const ArchetypeView& archetype : archetypes) write_table(archetype);
        const std::vector<const TypeInfo*> sparse_types = sparse_types_to_save(world_, version_ranks_);
        out_.number(sparse_types.size());
        for (const TypeInfo* type : sparse_types) write_sparse_values(*type);
        std::vector<untyped::Singleton> singletons;
        std::ranges::copy_if(untyped::singletons(world_), std::back_inserter(singletons),
                             [](const untyped::Singleton& entry) { return !entry.type->transient; });
        for (const ValueArray& value : external) singletons.push_back({&value.type(), value.at(0)});
        out_.number(singletons.size());
        // Singletons are sorted by name, as columns are, so that the order in which they were added leaves no trace.
        std::ranges::sort(singletons, {}, [](const untyped::Singleton& each) { return each.type->name; });
        for (const untyped::Singleton& entry : singletons)
            write_values(*entry.type, [&](const auto& add) { add(entry.value); });
        write_progress(progress);

        // The type table comes first in the file, but is complete only now that all values have been written.
        ByteWriter head;
        head.text(label);
        head.number(world_.has_singleton<Time>() ? world_.singleton<const Time>().tick : 0);
        types_.write(head);
        out_.bytes.insert(0, head.bytes);
        return std::move(out_.bytes);
    }

private:
    /// Writes a block: the size of what `fill` writes to `block_`, and then those bytes.
    template <class F>
    void write_block(const F& fill) {
        block_.bytes.clear();
        fill();
        out_.text(block_.bytes);
    }

    /// Writes a type's index and a block of its values. `each_value(add)` must call `add` with each value's address.
    template <class F>
    void write_values(const TypeInfo& type, const F& each_value) {
        const Schema& schema = type.schema();
        out_.number(types_.index_of(type));
        insist(unless_refused({"the type ", type.name, ": "}, [&] {
            write_block([&] { each_value([&](const void* value) { write_value(block_, schema, value); }); });
        }));
    }

    void write_unused_ids() {
        const std::vector<Entity> ids = serialization::unused_ids(world_);
        out_.number(ids.size());
        for (const Entity id : ids) write_entity(out_, id);
    }

    template <class F>
    static void each_chunk(const ArchetypeView& archetype, const F& visit) {
        for (std::size_t index = 0; index < archetype.chunk_count(); ++index) visit(archetype.chunk(index));
    }

    void write_table(const ArchetypeView& archetype) {
        out_.number(archetype.size());
        out_.number(untyped::chunk_rows);
        write_block([&] {
            // Delta encoding: entity indices mostly count up, so their differences compress to almost nothing.
            std::uint32_t previous = 0;
            each_chunk(archetype, [&](const ChunkView& chunk) {
                for (const Entity entity : chunk.entities()) {
                    write_entity(block_, {(entity.index - std::exchange(previous, entity.index)) & INT32_MAX,
                                          entity.generation});
                }
            });
        });
        write_ranks(archetype, [](const ChunkView& chunk) { return chunk.rearranged(); });
        std::vector<std::size_t> columns(archetype.column_count());
        std::iota(columns.begin(), columns.end(), std::size_t{0});
        std::ranges::sort(columns, {}, [&](std::size_t column) { return archetype.type(column).name; });
        out_.number(columns.size());
        for (const std::size_t column : columns) write_column(archetype, column);
    }

    void write_column(const ArchetypeView& archetype, std::size_t column) {
        const ComponentKind kind = archetype.type(column).kind;
        write_values(archetype.type(column), [&](const auto& add) {
            if (kind == ComponentKind::shared) return add(archetype.shared_value(column).get());
            each_chunk(archetype, [&](const ChunkView& chunk) {
                const untyped::ColumnView values = chunk.column(column);
                const std::size_t count = kind == ComponentKind::chunk ? 1 : chunk.size();
                for (std::size_t row = 0; row < count; ++row) add(values.at(row));
            });
        });
        write_block([&] {
            if (kind != ComponentKind::enableable) return;
            std::size_t index = 0;
            each_chunk(archetype, [&](const ChunkView& chunk) {
                for (std::size_t row = 0; row < chunk.size(); ++row, ++index) {
                    if (index % 8 == 0) block_.bytes += '\0';
                    if (!chunk.enabled(column, row)) continue;
                    block_.bytes.back() = static_cast<char>(block_.bytes.back() | 1 << index % 8);
                }
            });
        });
        // A column's version from before the chunk was rearranged may be left over from an earlier use of the chunk.
        // Change filters take the later of the two versions, so only that is stored.
        write_ranks(archetype,
                    [&](const ChunkView& chunk) { return std::max(chunk.written(column), chunk.rearranged()); });
    }

    void write_sparse_values(const TypeInfo& type) {
        std::vector<untyped::Entry> entries;
        untyped::each_entry(world_, type, [&](const untyped::Entry& entry) { entries.push_back(entry); });
        write_values(type, [&](const auto& add) {
            for (const untyped::Entry& entry : entries) add(entry.value);
        });
        out_.number(entries.size());
        out_.number(type.rules.symmetric ? 1 : 0);
        write_block([&] {
            for (const untyped::Entry& entry : entries) {
                write_entity(block_, entry.entity);
                if (entry.target) write_entity(block_, entry.target);
            }
        });
        write_block([&] {
            each_sparse_change(world_, type, version_ranks_, [&](const SparseChange& change) {
                for (const std::size_t number : {change.table, change.chunk}) block_.number(number);
                for (const ScheduleProgress::Rank rank : {change.rearranged, change.written}) block_.number(rank);
            });
        });
    }

    /// Writes a block with the rank of one change version for each chunk: the one that `version_of(chunk)` returns.
    template <class F>
    void write_ranks(const ArchetypeView& archetype, const F& version_of) {
        write_block([&] {
            each_chunk(archetype, [&](const ChunkView& chunk) { block_.number(version_ranks_(version_of(chunk))); });
        });
    }

    void write_progress(const ScheduleProgress& progress) {
        out_.number(progress.top_rank);
        out_.number(progress.systems.size());
        for (const ScheduleProgress::System& system : progress.systems) {
            out_.text(system.name);
            out_.number(system.switched_on ? 1 : 0);
            out_.number(system.checkpoints.size());
            for (const ScheduleProgress::Rank rank : system.checkpoints) out_.number(rank);
        }
        out_.number(progress.unread_events.size());
        for (const ScheduleProgress::UnreadEvents& unread : progress.unread_events) {
            write_values(unread.events.type(), [&](const auto& add) {
                for (std::size_t i = 0; i < unread.events.size(); ++i) add(unread.events.at(i));
            });
            out_.number(unread.events.size());
            out_.number(unread.readers.size());
            for (const ScheduleProgress::Reader& reader : unread.readers) {
                out_.text(reader.name);
                out_.number(reader.unread);
                out_.number(reader.missed);
            }
        }
    }

    World& world_;
    VersionRanks version_ranks_;
    TypeTableWriter types_;
    ByteWriter out_;
    ByteWriter block_;
};

}  // namespace

std::string encode_world(World& world, std::string_view label, SaveScope scope) {
    serialization::prepare(world, "save the world");
    const std::vector<ValueArray> external = save_external_state(world, scope != SaveScope::world);
    if (scope != SaveScope::external_state) return SaveWriter(world).write(label, external);
    World empty(world.jobs());
    return SaveWriter(empty).write(label, external);
}

}  // namespace shoal::detail
