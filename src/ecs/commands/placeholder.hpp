#pragma once

#include <shoal/ecs/detail/entity_table.hpp>
#include <shoal/ecs/detail/parallel_log.hpp>

// A placeholder is an Entity with an index that no real one has. It holds the address of the command that will make the
// entity, and the tag of that command's buffer.
namespace shoal::detail::placeholder {

/// The largest tag of a command buffer. Tags start at 1, so that no placeholder is a default handle.
inline constexpr std::uint32_t max_tag = UINT32_MAX / ParallelLog::max_threads;
static_assert(ParallelLog::max_records <= Entity::max_count);

inline Entity make(std::uint32_t tag, ParallelLog::Address address) {
    return {Entity::max_count + address.ordinal, tag * ParallelLog::max_threads + address.thread_log};
}

inline std::uint32_t tag_of(Entity entity) { return entity.generation / ParallelLog::max_threads; }

inline ParallelLog::Address address_of(Entity entity) {
    return {entity.generation % ParallelLog::max_threads, entity.index - Entity::max_count};
}

}  // namespace shoal::detail::placeholder
