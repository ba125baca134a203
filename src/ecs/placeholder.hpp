#pragma once

#include <shoal/ecs/detail/entity_table.hpp>
#include <shoal/ecs/detail/journal.hpp>

// A placeholder is an Entity with an index that no real one has. It holds the address of the command that will make the
// entity, and the tag of that command's buffer.
namespace shoal::detail::placeholder {

/// Tags run from 1 to this.
inline constexpr std::uint32_t max_tag = UINT32_MAX / Journal::max_lanes;
static_assert(Journal::max_records <= Entity::max_count);

inline Entity make(std::uint32_t tag, Journal::Address address) {
    return {Entity::max_count + address.ordinal, tag * Journal::max_lanes + address.lane};
}

inline std::uint32_t tag_of(Entity entity) { return entity.generation / Journal::max_lanes; }

inline Journal::Address address_of(Entity entity) {
    return {entity.generation % Journal::max_lanes, entity.index - Entity::max_count};
}

}  // namespace shoal::detail::placeholder
