#include "scene/replays/unhashed_writes.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/ecs/untyped.hpp>

namespace shoal::detail {
namespace {

std::string_view bytes_of(const untyped::Singleton& singleton) {
    return {static_cast<const char*>(singleton.value), singleton.type->size};
}

}  // namespace

bool UnhashedWrites::is_candidate(const TypeInfo& type) const {
    return !type.schema && !type.transient && holds_data(type) && !reported_.find(type);
}

std::map<const TypeInfo*, std::size_t> UnhashedWrites::count_holders(const World& world) const {
    std::map<const TypeInfo*, std::size_t> holders;
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        for (std::size_t column = 0; column < archetype.column_count(); ++column) {
            if (is_candidate(archetype.type(column))) holders[&archetype.type(column)] += archetype.size();
        }
    }
    return holders;
}

void UnhashedWrites::before_tick(const World& world) {
    tick_began_ = world.checkpoint();
    holders_before_ = count_holders(world);
    for (const untyped::Singleton& singleton : untyped::singletons(world)) {
        if (is_candidate(*singleton.type)) singletons_before_[singleton.type] = bytes_of(singleton);
    }
}

// A value is written where a system has asked to write it, or where more entities have one than before. An entity that
// merely moves or ends has not had its value changed.
void UnhashedWrites::after_tick(const World& world) {
    for (const auto& [type, count] : count_holders(world)) {
        if (count > holders_before_[type]) report(*type);
    }
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        for (std::size_t column = 0; column < archetype.column_count(); ++column) {
            for (std::size_t chunk = 0; chunk < archetype.chunk_count() && is_candidate(archetype.type(column));
                 ++chunk) {
                if (archetype.chunk(chunk).written(column) > tick_began_) report(archetype.type(column));
            }
        }
    }

    // A system may also write through a reference that it has captured.
    for (const untyped::Singleton& singleton : untyped::singletons(world)) {
        const TypeInfo& type = *singleton.type;
        if (is_candidate(type) && (untyped::singleton_written_since(world, type, tick_began_) ||
                                   singletons_before_[&type] != bytes_of(singleton)))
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
