#pragma once

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>

namespace support {

/// A hash of a world's tables and singletons, value by value and with no cache. Tests pin frozen files to it, so that
/// their numbers do not depend on how `World::state_hash` works.
inline std::uint64_t plain_hash(const shoal::World& world) {
    using namespace shoal;
    const auto in_order = [](std::vector<const TypeInfo*> types) {
        std::erase_if(types, [](const TypeInfo* type) { return !type->schema || type->transient; });
        std::ranges::sort(types, {}, [](const TypeInfo* type) { return std::pair(type->schema().name, type->name); });
        return types;
    };
    Hasher hasher;
    std::vector<Entity> free = serialization::unused_ids(world);
    std::erase_if(free, [](Entity id) { return !id; });
    hasher.add(untyped::index_count(world)).add(free.size());
    for (const Entity id : free) hasher.add(id.index).add(id.generation);

    for (const untyped::ArchetypeView& table : untyped::archetypes(world)) {
        hasher.add(table.size());
        for (std::size_t row = 0; row < table.size(); ++row)
            hasher.add(table.entity(row).index).add(table.entity(row).generation);
        for (const TypeInfo* type : in_order(table.types())) {
            hasher.add(type->schema().name);
            const std::size_t step = type->kind == ComponentKind::shared  ? table.size()
                                     : type->kind == ComponentKind::chunk ? untyped::chunk_rows
                                                                          : 1;
            for (std::size_t row = 0; row < table.size(); row += step) {
                hash_value(hasher, type->schema(), untyped::get(world, table.entity(row), *type));
                if (type->kind == ComponentKind::enableable)
                    hasher.add(untyped::enabled(world, table.entity(row), *type));
            }
        }
    }

    std::vector<const TypeInfo*> singletons;
    for (const untyped::Singleton& singleton : untyped::singletons(world)) singletons.push_back(singleton.type);
    for (const TypeInfo* type : in_order(singletons))
        hash_value(hasher.add(type->schema().name), type->schema(), untyped::singleton(world, *type));
    return hasher.value();
}

}  // namespace support
