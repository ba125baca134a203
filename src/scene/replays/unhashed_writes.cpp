#include "scene/replays/unhashed_writes.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <string_view>

namespace shoal::detail {
namespace {

std::string_view bytes_of(const untyped::Singleton& singleton) {
    return {static_cast<const char*>(singleton.value), singleton.type->size};
}

bool column_written_since(const untyped::ArchetypeView& archetype, std::size_t column, Checkpoint moment) {
    for (std::size_t chunk = 0; chunk < archetype.chunk_count(); ++chunk) {
        if (archetype.chunk(chunk).written(column) > moment) return true;
    }
    return false;
}

bool sparse_changed_since(const World& world, const TypeInfo& type, Checkpoint moment) {
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        for (std::size_t index = 0; index < archetype.chunk_count(); ++index) {
            if (std::max(archetype.chunk(index).rearranged(type), archetype.chunk(index).written(type)) > moment)
                return true;
        }
    }
    return false;
}

}  // namespace

bool UnhashedWrites::is_candidate(const TypeInfo& type) const {
    if (type.schema || type.transient) return false;
    const bool has_state = type.size > 0 || type.kind == ComponentKind::enableable || is_stored_sparsely(type.kind);
    return has_state && std::ranges::none_of(reported_, [&](const TypeInfo* each) { return *each == type; });
}

template <class F>
void UnhashedWrites::each_candidate_column(const World& world, const F& visit) const {
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        for (std::size_t column = 0; column < archetype.column_count(); ++column) {
            if (is_candidate(archetype.type(column))) visit(archetype, column);
        }
    }
}

void UnhashedWrites::before_tick(const World& world) {
    tick_began_ = world.checkpoint();
    counts_before_.clear();
    each_candidate_column(world, [&](const untyped::ArchetypeView& archetype, std::size_t column) {
        counts_before_[&archetype.type(column)] += archetype.size();
    });
    for (const untyped::Singleton& singleton : untyped::singletons(world)) {
        if (is_candidate(*singleton.type)) singletons_before_[singleton.type] = bytes_of(singleton);
    }
}

void UnhashedWrites::after_tick(const World& world) {
    // A component counts as written if a system has asked to write it, or if more entities have it than before. An
    // entity that only changes its archetype or is destroyed has had no value changed.
    EntityCounts counts;
    each_candidate_column(world, [&](const untyped::ArchetypeView& archetype, std::size_t column) {
        const TypeInfo& type = archetype.type(column);
        const std::size_t count = counts[&type] += archetype.size();
        if (count > counts_before_[&type] || column_written_since(archetype, column, tick_began_)) report(type);
    });

    for (const TypeInfo* type : untyped::sparse_types(world)) {
        if (is_candidate(*type) && sparse_changed_since(world, *type, tick_began_)) report(*type);
    }

    // A singleton's bytes are compared too, since a write through a captured reference leaves no change version.
    for (const untyped::Singleton& singleton : untyped::singletons(world)) {
        const TypeInfo& type = *singleton.type;
        if (is_candidate(type) && (untyped::singleton_written_since(world, type, tick_began_) ||
                                   singletons_before_[&type] != bytes_of(singleton)))
            report(type);
    }
}

void UnhashedWrites::note_sent(const TypeInfo& event) {
    if (is_candidate(event)) report(event, "sends");
}

void UnhashedWrites::report(const TypeInfo& type, const char* verb) {
    reported_.push_back(&type);
    names_.insert(full_name(type));
    warn(concat({"the simulation ", verb, " ", full_name(type), ", which has no SHOAL_REFLECT, so ", user_,
                 " cannot tell whether it differs. Reflect it, or if it is no state, make it shoal_transient"}));
}

}  // namespace shoal::detail
