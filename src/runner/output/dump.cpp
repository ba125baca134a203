#include "runner/output/dump.hpp"

#include <shoal/core/output_file.hpp>
#include <shoal/ecs/untyped.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "runner/output/json.hpp"

namespace shoal::detail::runner {
namespace {

Json entity_id(Entity entity) { return fmt::format("{}:{}", entity.index, entity.generation); }

Json value_to_json(const Schema& schema, const void* value);

/// An empty JSON object with room for `size` members. Append to its vector, which skips the search for the key.
Json::object_t object_with_room(std::size_t size) {
    Json::object_t members;
    members.reserve(size);
    return members;
}

Json record_to_json(const Schema& schema, const void* value) {
    if (schema.fields.size() == 1) return value_to_json(schema.fields[0].schema(), schema.fields[0].in(value));
    Json::object_t fields = object_with_room(schema.fields.size());
    for (const Field& field : schema.fields)
        fields.emplace_back(std::string(field.name), value_to_json(field.schema(), field.in(value)));
    return fields;
}

Json list_to_json(const Schema& schema, const void* value) {
    const Schema& element = schema.element();
    const auto [first, count] = schema.elements(value);
    Json::array_t list;
    list.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
        list.push_back(value_to_json(element, static_cast<const std::byte*>(first) + i * element.size));
    return list;
}

Json value_to_json(const Schema& schema, const void* value) {
    for (const Enumerator& each : schema.enumerators) {
        if (each.value == schema.read_integer(value)) return each.name;
    }
    switch (schema.kind) {
        case Schema::Kind::boolean: return schema.read_natural(value) != 0;
        case Schema::Kind::integer: return schema.read_integer(value);
        case Schema::Kind::natural: return schema.read_natural(value);
        case Schema::Kind::real:
            return schema.size == sizeof(float) ? json_number(*static_cast<const float*>(value))
                                                : json_number(*static_cast<const double*>(value));
        case Schema::Kind::string: return *static_cast<const std::string*>(value);
        case Schema::Kind::entity: return entity_id(*static_cast<const Entity*>(value));
        case Schema::Kind::record: return record_to_json(schema, value);
        case Schema::Kind::list: return list_to_json(schema, value);
    }
    return nullptr;
}

using ComponentKeys = std::unordered_map<const TypeInfo*, std::string>;

/// The JSON key of each type that a dumped entity has. Types that share a short name keep their namespaces.
ComponentKeys component_keys(const World& world) {
    std::map<std::uint64_t, untyped::ArchetypeView> archetypes;
    world.each_entity([&](Entity entity) {
        const untyped::ArchetypeView archetype = untyped::archetype_of(world, entity);
        archetypes.try_emplace(archetype.id(), archetype);
    });
    ComponentKeys keys;
    for (const auto& [id, archetype] : archetypes) {
        for (const TypeInfo* type : archetype.types()) keys.try_emplace(type);
    }
    for (const TypeInfo* type : untyped::sparse_types(world)) keys.try_emplace(type);
    for (auto& entry : keys) {
        const TypeInfo& type = *entry.first;
        const auto is_namesake = [&](const auto& other) {
            return other.first->name != type.name && short_name(*other.first) == short_name(type);
        };
        entry.second = std::ranges::any_of(keys, is_namesake) ? type.name : short_name(type);
    }
    return keys;
}

Json entity_to_json(const World& world, Entity entity, const ComponentKeys& keys) {
    Json::object_t components = object_with_room(untyped::archetype_of(world, entity).column_count());
    untyped::each_entry(world, entity, [&](const untyped::Entry& entry) {
        const std::string& key = keys.at(entry.type);
        Json value = entry.type->schema ? value_to_json(entry.type->schema(), entry.value) : Json();
        if (!entry.target) return void(components.emplace_back(key, std::move(value)));
        if (components.empty() || components.back().first != key) components.emplace_back(key, Json::array());
        components.back().second.push_back({{"target", entity_id(entry.target)}, {"value", std::move(value)}});
    });
    Json::object_t members = object_with_room(2);
    members.emplace_back("id", entity_id(entity));
    members.emplace_back("components", std::move(components));
    return members;
}

}  // namespace

Status write_dump(const World& world, std::string_view path) {
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    const ComponentKeys keys = component_keys(world);
    JsonListWriter entities(*file, {{"entities", Json::array()}});
    world.each_entity([&](Entity entity) { entities.add(entity_to_json(world, entity, keys)); });
    entities.close();
    return std::move(*file).commit();
}

}  // namespace shoal::detail::runner
