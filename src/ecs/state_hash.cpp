#include <shoal/ecs/world.hpp>

#include <algorithm>

#include "ecs/archetypes.hpp"

namespace shoal {
namespace {

/// By reflected name, which unlike a compiler's spelling or the order in memory is the same in every program.
std::vector<const TypeInfo*> reflected_in_order(std::vector<const TypeInfo*> types) {
    std::erase_if(types, [](const TypeInfo* type) { return !type->schema; });
    std::ranges::sort(types, {}, [](const TypeInfo* type) { return std::pair(type->schema().name, type->name); });
    return types;
}

void hash_archetype(Hasher& hasher, const detail::Storage& storage, const detail::Archetype& archetype) {
    // Array by array and not chunk by chunk, since the size of a chunk's rows can differ between platforms.
    const auto hash_array = [&](const Schema& schema, detail::Strip strip, std::size_t size) {
        for (std::size_t i = 0; i < archetype.used_chunks; ++i) {
            const std::byte* array = storage.chunk(archetype.chunks[i]).array(strip);
            for (std::size_t row = 0; row < archetype.rows_in(i); ++row) hash_value(hasher, schema, array + row * size);
        }
    };
    hasher.add(archetype.size());
    hash_array(schema_of<Entity>(), archetype.entity_strip, sizeof(Entity));
    for (const TypeInfo* type : reflected_in_order(archetype.types)) {
        detail::check_use(storage, {.type = type}, &archetype);
        hasher.add(type->schema().name);
        hash_array(type->schema(), *archetype.strips.find(*type), type->size);
    }
}

}  // namespace

std::uint64_t World::state_hash() const {
    Hasher hasher;
    hasher.add(storage_.records().size()).add(storage_.free_indices().size());
    for (const std::uint32_t index : storage_.free_indices())
        hasher.add(index).add(storage_.records()[index].generation);

    for (const std::unique_ptr<detail::Archetype>& archetype : storage_.archetypes().all()) {
        if (archetype->size() > 0) hash_archetype(hasher, storage_, *archetype);
    }

    std::vector<const TypeInfo*> singleton_types;
    for (const detail::Singletons::Entry& entry : singletons_.entries()) singleton_types.push_back(entry.type);
    for (const TypeInfo* type : reflected_in_order(std::move(singleton_types))) {
        detail::check_use(storage_, {.type = type, .singleton = true}, nullptr);
        hasher.add(type->schema().name);
        hash_value(hasher, type->schema(), singletons_.find(*type));
    }
    return hasher.value();
}

}  // namespace shoal
