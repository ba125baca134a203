#include <shoal/app/time.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>

#include <set>

#include "scene/saves/external_state.hpp"
#include "scene/saves/save_contents.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {
namespace {

using serialization::VersionRanks;
using untyped::ArchetypeView;
using untyped::ChunkView;

/// Finds what would keep a save from being loaded again.
class Obstacles {
public:
    void consider(const TypeInfo& type, std::string_view role) {
        if (!seen_.emplace(&type, role).second) return;
        const TypeRegistration* const entry = registry_.find(type);
        const char* const cause = !entry                                     ? "has no SHOAL_REFLECT"
                                  : !entry->construct                        ? "has no default value"
                                  : !type.operations.copyable                ? "cannot be copied"
                                  : !registry_.find(full_name(type), "type") ? "has the name of another type"
                                                                             : nullptr;
        if (cause) found_.insert(concat({"the ", role, " ", type.name, " ", cause}));
    }

    void refuse_any() const {
        if (found_.empty()) return;
        std::string list;
        for (const std::string& obstacle : found_) list += concat({list.empty() ? "" : "; ", obstacle});
        refuse({list,
                ". To leave out a singleton or an event, give it the member: static constexpr bool shoal_transient = "
                "true; To leave out the value of a component, make it shoal_partial and reflect it with no fields"});
    }

private:
    TypeRegistry registry_;
    std::set<std::pair<const TypeInfo*, std::string_view>> seen_;
    std::set<std::string> found_;
};

ScheduleProgress saveable_progress(World& world, VersionRanks& ranking) {
    serialization::prepare(world, "save the world");
    ScheduleProgress progress = insist(capture_progress(world, ranking));

    Obstacles obstacles;
    for (const ArchetypeView& archetype : untyped::archetypes(world)) {
        for (const TypeInfo* type : archetype.types()) obstacles.consider(*type, "component");
    }
    for (const untyped::Singleton& entry : untyped::singletons(world)) {
        if (!entry.type->transient) obstacles.consider(*entry.type, "singleton");
    }
    for (const ExternalEntry& entry : serialization::external_state(world)) {
        if (untyped::singleton(world, *entry.type))
            refuse({entry.type->name, " is both a singleton and external state; give one of them a type of its own"});
        obstacles.consider(*entry.type, "external state");
    }
    for (const ScheduleProgress::UnreadEvents& backlog : progress.unread_events)
        obstacles.consider(backlog.events.type(), "unread event");
    obstacles.refuse_any();
    return progress;
}

class SaveWriter {
public:
    explicit SaveWriter(World& world) : world_(world) {}

    std::string write(std::string_view label, std::span<const ValueArray> external) {
        const ScheduleProgress progress = saveable_progress(world_, ranking_);
        const TypeRegistry registry;
        insist(validate_world(world_, registry));

        const std::vector<const TypeRegistration*> known = registry.all();
        out_.number(known.size());
        for (const TypeRegistration* entry : known) out_.text(short_name(entry->type));
        write_unused_ids();
        const std::vector<ArchetypeView> archetypes = untyped::archetypes(world_);
        out_.number(archetypes.size());
        for (const ArchetypeView& archetype : archetypes) write_table(archetype);
        std::vector<untyped::Singleton> singletons;
        std::ranges::copy_if(untyped::singletons(world_), std::back_inserter(singletons),
                             [](const untyped::Singleton& entry) { return !entry.type->transient; });
        for (const ValueArray& value : external) singletons.push_back({&value.type(), value.at(0)});
        out_.number(singletons.size());
        // By name, here and for columns, so that equal worlds give equal files whichever way they came about.
        std::ranges::sort(singletons, {}, [](const untyped::Singleton& each) { return each.type->name; });
        for (const untyped::Singleton& entry : singletons)
            write_values(*entry.type, [&](const auto& add) { add(entry.value); });
        write_progress(progress);

        // The types come first in the file, but only now are they all known.
        ByteWriter head;
        head.text(label);
        head.number(world_.has_singleton<Time>() ? world_.singleton<const Time>().tick : 0);
        types_.write(head);
        out_.bytes.insert(0, head.bytes);
        return std::move(out_.bytes);
    }

private:
    /// What `fill` writes to `part_`, as one text.
    template <class F>
    void write_part(const F& fill) {
        part_.bytes.clear();
        fill();
        out_.text(part_.bytes);
    }

    template <class F>
    void write_values(const TypeInfo& type, const F& each_value) {
        const Schema& schema = type.schema();
        out_.number(types_.index_of(type));
        insist(unless_refused({"the type ", type.name, ": "}, [&] {
            write_part([&] { each_value([&](const void* value) { write_value(part_, schema, value); }); });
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
        out_.number(archetype.chunk_capacity());
        write_part([&] {
            std::uint32_t previous = 0;  // Indices mostly count up, and their differences compress to nothing.
            each_chunk(archetype, [&](const ChunkView& chunk) {
                for (const Entity entity : chunk.entities()) {
                    write_entity(
                        part_, {(entity.index - std::exchange(previous, entity.index)) & INT32_MAX, entity.generation});
                }
            });
        });
        write_ranks(archetype, [](const ChunkView& chunk) { return chunk.rearranged(); });
        std::vector<const TypeInfo*> types = archetype.types();
        std::ranges::sort(types, {}, &TypeInfo::name);
        out_.number(types.size());
        for (const TypeInfo* type : types) write_column(archetype, archetype.column_of(*type).value());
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
        write_part([&] {
            if (kind != ComponentKind::enableable) return;
            std::size_t index = 0;
            each_chunk(archetype, [&](const ChunkView& chunk) {
                for (std::size_t row = 0; row < chunk.size(); ++row, ++index) {
                    if (index % 8 == 0) part_.bytes += '\0';
                    if (!chunk.enabled(column, row)) continue;
                    part_.bytes.back() = static_cast<char>(part_.bytes.back() | 1 << index % 8);
                }
            });
        });
        // An earlier write may be that of the chunk's last user, and means the same.
        write_ranks(archetype,
                    [&](const ChunkView& chunk) { return std::max(chunk.written(column), chunk.rearranged()); });
    }

    template <class F>
    void write_ranks(const ArchetypeView& archetype, const F& moment_of) {
        write_part(
            [&] { each_chunk(archetype, [&](const ChunkView& chunk) { part_.number(ranking_(moment_of(chunk))); }); });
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
        for (const ScheduleProgress::UnreadEvents& backlog : progress.unread_events) {
            write_values(backlog.events.type(), [&](const auto& add) {
                for (std::size_t i = 0; i < backlog.events.size(); ++i) add(backlog.events.at(i));
            });
            out_.number(backlog.events.size());
            out_.number(backlog.readers.size());
            for (const ScheduleProgress::Reader& reader : backlog.readers) {
                out_.text(reader.name);
                out_.number(reader.unread);
                out_.number(reader.missed);
            }
        }
    }

    World& world_;
    VersionRanks ranking_;
    TypeTable types_;
    ByteWriter out_;
    ByteWriter part_;
};

}  // namespace

void require_saveable(World& world) {
    VersionRanks unused;
    saveable_progress(world, unused);
}

std::string encode_world(World& world, std::string_view label, SaveScope scope) {
    serialization::prepare(world, "save the world");
    const std::vector<ValueArray> external = save_external_state(world, scope != SaveScope::world);
    if (scope != SaveScope::external_state) return SaveWriter(world).write(label, external);
    World empty(world.jobs());
    return SaveWriter(empty).write(label, external);
}

}  // namespace shoal::detail
