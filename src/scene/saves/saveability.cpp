#include "scene/saves/saveability.hpp"

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/untyped.hpp>

#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace shoal::detail {
namespace {

/// Collects the types that would keep a save from being loaded again, so that one error can list them all.
class SaveabilityCheck {
public:
    /// Checks one type. `role` is the error's word for how the world uses it, such as "component".
    void consider(const TypeInfo& type, std::string_view role) {
        if (!seen_.emplace(&type, role).second) return;
        const TypeRegistration* const entry = registry_.find(type);
        const char* const cause = !entry                                     ? "has no SHOAL_REFLECT"
                                  : !entry->construct                        ? "has no default value"
                                  : !type.operations.copyable                ? "cannot be copied"
                                  : !registry_.find(full_name(type), "type") ? "has the name of another type"
                                                                             : nullptr;
        if (cause) problems_.insert(concat({"the ", role, " ", type.name, " ", cause}));
    }

    void refuse_any() const {
        if (problems_.empty()) return;
        std::string list;
        for (const std::string& problem : problems_) list += concat({list.empty() ? "" : "; ", problem});
        refuse({list,
                ". To leave out a singleton or an event, give it the member: static constexpr bool shoal_transient = "
                "true; To leave out the value of a component, make it shoal_partial and reflect it with no fields"});
    }

private:
    TypeRegistry registry_;
    std::set<std::pair<const TypeInfo*, std::string_view>> seen_;
    std::set<std::string> problems_;
};

}  // namespace

std::vector<const TypeInfo*> sparse_types_to_save(const World& world, const serialization::VersionRanks& ranks) {
    std::vector<const TypeInfo*> types = untyped::sparse_types(world);
    std::erase_if(types, [&](const TypeInfo* type) {
        const untyped::Term terms[] = {{untyped::Term::Kind::with, type},
                                       {untyped::Term::Kind::including, &type_info<Prefab>},
                                       {untyped::Term::Kind::including, &type_info<Disabled>}};
        bool is_needed = untyped::Query(world, terms).count() > 0;
        each_sparse_change(world, *type, ranks, [&](const SparseChange& /*change*/) { is_needed = true; });
        return !is_needed;
    });
    return types;
}

void each_sparse_change(const World& world, const TypeInfo& type, const serialization::VersionRanks& ranks,
                        FunctionRef<void(const SparseChange&)> visit) {
    const std::vector<untyped::ArchetypeView> tables = untyped::archetypes(world);
    for (std::size_t table = 0; table < tables.size(); ++table) {
        for (std::size_t index = 0; index < tables[table].chunk_count(); ++index) {
            const untyped::ChunkView chunk = tables[table].chunk(index);
            const serialization::ScheduleProgress::Rank least = ranks(chunk.rearranged());
            const SparseChange change{table, index, std::max(least, ranks(chunk.rearranged(type))),
                                      std::max(least, ranks(chunk.written(type)))};
            if (change.rearranged > least || change.written > least) visit(change);
        }
    }
}

serialization::ScheduleProgress saveable_progress(World& world, serialization::VersionRanks& ranks) {
    serialization::prepare(world, "save the world");
    serialization::ScheduleProgress progress = insist(capture_progress(world, ranks));

    SaveabilityCheck check;
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        for (const TypeInfo* type : archetype.types()) check.consider(*type, "component");
    }
    for (const TypeInfo* type : sparse_types_to_save(world, ranks))
        check.consider(*type, type->kind == ComponentKind::relation ? "relation" : "component");
    for (const untyped::Singleton& entry : untyped::singletons(world)) {
        if (!entry.type->transient) check.consider(*entry.type, "singleton");
    }
    for (const ExternalStateEntry& entry : serialization::external_state(world)) {
        if (untyped::singleton(world, *entry.type))
            refuse({entry.type->name, " is both a singleton and external state; give one of them a type of its own"});
        check.consider(*entry.type, "external state");
    }
    for (const serialization::ScheduleProgress::UnreadEvents& unread : progress.unread_events)
        check.consider(unread.events.type(), "unread event");
    check.refuse_any();
    return progress;
}

void require_saveable(World& world) {
    serialization::VersionRanks unused;
    saveable_progress(world, unused);
}

}  // namespace shoal::detail
