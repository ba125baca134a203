#include "scene/unhashed_writes.hpp"

#include <shoal/core/warning.hpp>

#include "core/catalog.hpp"
#include "ecs/archetypes.hpp"

namespace shoal::detail {
namespace {

std::string_view bytes_of(const Singletons::Entry& singleton) {
    return {static_cast<const char*>(singleton.value), singleton.type->size};
}

}  // namespace

bool UnhashedWrites::is_candidate(const TypeInfo& type) const {
    return !type.schema && !type.transient && holds_data(type) && !reported_.find(type);
}

std::map<const TypeInfo*, std::size_t> UnhashedWrites::count_holders(const World& world) const {
    std::map<const TypeInfo*, std::size_t> holders;
    Inside::storage(world).archetypes().each([&](const Archetype& archetype) {
        for (const Column& column : archetype.columns) {
            if (is_candidate(*column.type)) holders[column.type] += archetype.size();
        }
    });
    return holders;
}

void UnhashedWrites::before_tick(const World& world) {
    tick_began_ = Inside::storage(world).advance_clock();
    holders_before_ = count_holders(world);
    for (const Singletons::Entry& singleton : Inside::singletons(world).entries()) {
        if (is_candidate(*singleton.type)) singletons_before_[singleton.type] = bytes_of(singleton);
    }
}

// A value is written where a system has asked to write it, or where more entities have one than before. An entity that
// merely moves or ends has not had its value changed.
void UnhashedWrites::after_tick(const World& world) {
    const Storage& storage = Inside::storage(world);
    for (const auto& [type, count] : count_holders(world)) {
        if (count > holders_before_[type]) report(*type);
    }
    storage.archetypes().each([&](const Archetype& archetype) {
        for (const Column& column : archetype.columns) {
            if (!is_candidate(*column.type)) continue;
            storage.each_run(archetype, [&](const Run& run) {
                if (run.chunk.written(column.site) > tick_began_) report(*column.type);
            });
        }
    });

    // A system may also write through a reference that it has captured.
    const Singletons& singletons = Inside::singletons(world);
    for (const Singletons::Entry& singleton : singletons.entries()) {
        const TypeInfo& type = *singleton.type;
        if (is_candidate(type) &&
            (singletons.written(type) > tick_began_ || singletons_before_[&type] != bytes_of(singleton)))
            report(type);
    }
}

void UnhashedWrites::report(const TypeInfo& type) {
    if (!is_candidate(type)) return;
    reported_.insert(type, true);
    names_.insert(full_name(type));
    warn(concat({"the simulation writes ", full_name(type), ", which has no SHOAL_REFLECT, so a replay cannot tell ",
                 "whether it differs. Reflect it, or if it is no state, make it shoal_transient"}));
}

}  // namespace shoal::detail
