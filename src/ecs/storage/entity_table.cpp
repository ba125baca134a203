#include <shoal/ecs/detail/entity_table.hpp>

#include <shoal/core/check.hpp>

#include <algorithm>

namespace shoal::detail {

void EntityTable::allocate(EntityLocation first, std::span<Entity> out) {
    const auto count = static_cast<std::uint32_t>(out.size());
    const auto reused = static_cast<std::uint32_t>(std::min<std::size_t>(count, free_.size()));
    const auto first_new = static_cast<std::uint32_t>(records_.size());
    EntityRecord* const fresh = records_.extend(count - reused);
    EntityRecord* const records = records_.data();
    const std::uint32_t* free = free_.data() + free_.size();

    for (std::uint32_t row = 0; row < reused; ++row) {
        const std::uint32_t index = *--free;
        records[index].location = first + row;
        out[row] = {index, records[index].generation};
    }
    for (std::uint32_t i = 0; i < count - reused; ++i) fresh[i] = {1, first + (reused + i)};
    for (std::uint32_t i = 0; i < count - reused; ++i) out[reused + i] = {first_new + i, 1};
    free_.shorten(reused);
    count_ += count;
}

void EntityTable::release(std::span<const Entity> entities, Version now) {
    mark_free_written(free_.size(), entities.size(), now);
    std::uint32_t* const first = free_.extend(entities.size());
    std::uint32_t* free = first;
    EntityRecord* const records = records_.data();
    for (const Entity entity : entities) {
        records[entity.index] = {entity.generation + 1, EntityLocation{}};
        *free = entity.index;
        free += entity.generation != UINT32_MAX;
    }
    free_.shorten(entities.size() - (free - first));
    count_ -= entities.size();
}

void EntityTable::reserve(std::size_t count) {
    if (count <= free_.size()) return;
    const std::size_t fresh = count - free_.size();
    SHOAL_REQUIRE(fresh <= Entity::max_count - records_.size(), "cannot make ", count, " entities: a world holds ",
                  Entity::max_count, " at most");
    records_.reserve(records_.size() + fresh);
}

std::vector<Entity> EntityTable::unused_ids() const {
    std::vector<Entity> ids;
    ids.reserve(records_.size() - count_);
    for (std::size_t position = 0; position < free_.size(); ++position) ids.push_back(free_id(position));
    std::ranges::copy(retired_ids(), std::back_inserter(ids));
    return ids;
}

std::vector<Entity> EntityTable::retired_ids() const {
    std::vector<Entity> ids;
    for (std::uint32_t index = 0; ids.size() < records_.size() - count_ - free_.size(); ++index) {
        if (records_[index].generation == 0) ids.push_back({index, 0});
    }
    return ids;
}

void EntityTable::reset(std::size_t count, std::size_t free, std::span<const Entity> retired) {
    const std::size_t indices = count + free + retired.size();
    records_.reserve(indices);
    free_.reserve(free);
    free_written_.reserve(free / free_block + 1);
    records_.shorten(records_.size());
    records_.extend(indices);
    free_.shorten(free_.size());
    free_.extend(free);
    count_ = count;
    for (const Entity id : retired) assign(id, {});
}

void EntityTable::put_free(std::size_t position, std::span<const Entity> ids, Version now) {
    mark_free_written(position, ids.size(), now);
    for (const Entity id : ids) {
        assign(id, {});
        free_[position++] = id.index;
    }
}

void EntityTable::mark_free_written(std::size_t first, std::size_t count, Version now) {
    for (std::size_t block = first / free_block; block * free_block < first + count; ++block) {
        if (block == free_written_.size()) free_written_.extend(1);
        free_written_[block] = now;
    }
}

}  // namespace shoal::detail
