#include <shoal/app/time.hpp>

#include <set>

#include "ecs/archetypes.hpp"
#include "scene/external_state.hpp"
#include "scene/save_contents.hpp"
#include "scene/validation.hpp"

namespace shoal::detail {
namespace {

/// Finds what would keep a save from being loaded again.
class Obstacles {
public:
    void consider(const TypeInfo& type, std::string_view role) {
        if (!seen_.emplace(&type, role).second) return;
        const CatalogEntry* const entry = catalog_.find(type);
        const char* const cause = !entry                                    ? "has no SHOAL_REFLECT"
                                  : !entry->construct                       ? "has no default value"
                                  : !type.operations.copyable               ? "cannot be copied"
                                  : !catalog_.find(full_name(type), "type") ? "has the name of another type"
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
    Catalog catalog_;
    std::set<std::pair<const TypeInfo*, std::string_view>> seen_;
    std::set<std::string> found_;
};

Bookmarks saveable_bookmarks(World& world, Ranking& ranking) {
    get_ready(world, "save the world");
    Bookmarks bookmarks = insist(take_bookmarks(world, ranking));

    Obstacles obstacles;
    for (const Archetype* archetype : Inside::storage(world).archetypes().in_order()) {
        for (const Column& column : archetype->columns) obstacles.consider(*column.type, "component");
    }
    for (const Singletons::Entry& entry : Inside::singletons(world).entries()) {
        if (!entry.type->transient) obstacles.consider(*entry.type, "singleton");
    }
    for (const ExternalEntry& entry : Inside::followers(world).external) {
        if (Inside::singletons(world).find(*entry.type))
            refuse({entry.type->name, " is both a singleton and external state; give one of them a type of its own"});
        obstacles.consider(*entry.type, "external state");
    }
    for (const Bookmarks::Backlog& backlog : bookmarks.backlogs)
        obstacles.consider(backlog.events.type(), "unread event");
    obstacles.refuse_any();
    return bookmarks;
}

/// By name, so that equal worlds give equal files whichever way they came about.
template <class Item>
std::vector<const Item*> sorted_by_name(std::span<const Item> items) {
    std::vector<const Item*> sorted;
    for (const Item& item : items) sorted.push_back(&item);
    std::ranges::sort(sorted, {}, [](const Item* item) { return item->type->name; });
    return sorted;
}

class SaveWriter {
public:
    explicit SaveWriter(World& world) : world_(world), storage_(Inside::storage(world)) {}

    std::string write(std::string_view label, std::span<const ValueArray> external) {
        const Bookmarks bookmarks = saveable_bookmarks(world_, ranking_);
        const Catalog catalog;
        insist(validate_world(world_, catalog));

        const std::vector<const CatalogEntry*> known = catalog.all();
        out_.number(known.size());
        for (const CatalogEntry* entry : known) out_.text(short_name(entry->type));
        write_unused_ids();
        const std::vector<Archetype*> archetypes = storage_.archetypes().in_order();
        out_.number(archetypes.size());
        for (const Archetype* archetype : archetypes) write_table(*archetype);
        std::vector<Singletons::Entry> singletons;
        std::ranges::copy_if(Inside::singletons(world_).entries(), std::back_inserter(singletons),
                             [](const Singletons::Entry& entry) { return !entry.type->transient; });
        for (const ValueArray& value : external) singletons.push_back({&value.type(), value.at(0)});
        out_.number(singletons.size());
        for (const Singletons::Entry* entry : sorted_by_name<Singletons::Entry>(singletons))
            write_values(*entry->type, [&](const auto& add) { add(entry->value); });
        write_bookmarks(bookmarks);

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
        const std::vector<Entity> ids = storage_.entities().unused_ids();
        out_.number(ids.size());
        for (const Entity id : ids) out_.entity(id);
    }

    void write_table(const Archetype& archetype) {
        out_.number(archetype.size());
        out_.number(archetype.capacity);
        write_part([&] {
            std::uint32_t previous = 0;  // Indices mostly count up, and their differences compress to nothing.
            storage_.each_run(archetype, [&](const Run& run) {
                for (const Entity entity : run.entities()) {
                    part_.entity(
                        {(entity.index - std::exchange(previous, entity.index)) & INT32_MAX, entity.generation});
                }
            });
        });
        write_ranks(archetype, [](const ChunkSlot& slot) { return slot.rearranged; });
        const auto columns = sorted_by_name(std::span(archetype.columns));
        out_.number(columns.size());
        for (const Column* column : columns) write_column(archetype, *column);
    }

    void write_column(const Archetype& archetype, const Column& column) {
        const ComponentKind kind = column.type->kind;
        write_values(*column.type, [&](const auto& add) {
            if (column.shared) return add(column.shared.get());
            storage_.each_run(archetype, [&](const Run& run) {
                const std::uint32_t values = kind == ComponentKind::chunk ? 1 : run.count;
                for (std::uint32_t row = 0; row < values; ++row) add(run.chunk.value(column, row));
            });
        });
        write_part([&] {
            if (kind != ComponentKind::enableable) return;
            std::size_t index = 0;
            storage_.each_run(archetype, [&](const Run& run) {
                for (std::uint32_t row = 0; row < run.count; ++row, ++index) {
                    if (index % 8 == 0) part_.bytes += '\0';
                    if (!Bit(run.chunk.bits(column.site), row).get()) continue;
                    part_.bytes.back() = static_cast<char>(part_.bytes.back() | 1 << index % 8);
                }
            });
        });
        // An earlier write may be that of the chunk's last user, and means the same.
        write_ranks(archetype,
                    [&](const ChunkSlot& slot) { return std::max(slot.written(column.site), slot.rearranged); });
    }

    template <class F>
    void write_ranks(const Archetype& archetype, const F& version_of) {
        write_part([&] {
            storage_.each_run(archetype, [&](const Run& run) { part_.number(ranking_(version_of(run.chunk))); });
        });
    }

    void write_bookmarks(const Bookmarks& bookmarks) {
        out_.number(bookmarks.top_rank);
        out_.number(bookmarks.systems.size());
        for (const Bookmarks::System& system : bookmarks.systems) {
            out_.text(system.name);
            out_.number(system.switched_on ? 1 : 0);
            out_.number(system.checkpoints.size());
            for (const Bookmarks::Rank rank : system.checkpoints) out_.number(rank);
        }
        out_.number(bookmarks.backlogs.size());
        for (const Bookmarks::Backlog& backlog : bookmarks.backlogs) {
            write_values(backlog.events.type(), [&](const auto& add) {
                for (std::size_t i = 0; i < backlog.events.size(); ++i) add(backlog.events.at(i));
            });
            out_.number(backlog.events.size());
            out_.number(backlog.readers.size());
            for (const Bookmarks::Reader& reader : backlog.readers) {
                out_.text(reader.name);
                out_.number(reader.unread);
                out_.number(reader.missed);
            }
        }
    }

    World& world_;
    const Storage& storage_;
    Ranking ranking_;
    TypeTable types_;
    ByteWriter out_;
    ByteWriter part_;
};

}  // namespace

void require_saveable(World& world) {
    Ranking unused;
    saveable_bookmarks(world, unused);
}

std::string encode_world(World& world, std::string_view label, SaveScope scope) {
    get_ready(world, "save the world");
    const std::vector<ValueArray> external = save_external_state(world, scope != SaveScope::world);
    if (scope != SaveScope::external_state) return SaveWriter(world).write(label, external);
    World empty(world.jobs());
    return SaveWriter(empty).write(label, external);
}

}  // namespace shoal::detail
