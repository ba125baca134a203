#include <shoal/ecs/untyped/values.hpp>

#include "ecs/references.hpp"
#include "ecs/untyped/requirements.hpp"
#include "ecs/values.hpp"

namespace shoal::untyped {
namespace {

void check_singleton_use(const World& world, const TypeInfo& type, bool write) {
    const detail::Storage& storage = detail::Inside::storage(world);
    detail::check_use(storage, {&type, write, true}, &storage.archetype_at({}));
}

}  // namespace

Entity entity_at(const World& world, std::uint32_t index) {
    const std::span<const detail::Record> records = detail::Inside::storage(world).entities().records();
    return index < records.size() && records[index].place ? Entity{index, records[index].generation} : Entity{};
}

bool is_managed(const TypeInfo& type) {
    return type == type_info<Parent> || type == type_info<Children> || type == type_info<Destroyed> ||
           type == type_info<detail::Parked>;
}

bool is_engine_owned(const TypeInfo& type) { return is_managed(type) || type.name.starts_with("shoal::detail::"); }

bool fits_in_chunk(std::span<const TypeInfo* const> types) {
    std::vector<detail::Part> parts;
    for (const TypeInfo* type : types) parts.push_back({type});
    return detail::fits_a_chunk(parts);
}

void* get_to_write(World& world, Entity entity, const TypeInfo& type) {
    detail::require_writable(type);
    const detail::Storage& storage = detail::Inside::storage(world);
    const detail::Place place = storage.place_of(entity);
    detail::check_use(storage, {&type, true}, &storage.archetype_at(place));
    return storage.find(place, type, type.size > 0);
}

void add(World& world, Entity entity, const TypeInfo& type, void* value) {
    detail::require_editable(type);
    detail::Inside::editor(world).add(entity, type, value);
}

bool remove(World& world, Entity entity, const TypeInfo& type) {
    detail::require_editable(type);
    return detail::Inside::editor(world).remove(entity, type);
}

bool enabled(const World& world, Entity entity, const TypeInfo& type) {
    const detail::Storage& storage = detail::Inside::storage(world);
    const detail::Place place = storage.place_of(entity);
    const detail::ChunkSlot& slot = storage.chunk(place.chunk());
    detail::check_use(storage, {&type, false}, slot.archetype);
    const detail::Site* const site = slot.archetype->sites.find(type);
    return site && (type.kind != ComponentKind::enableable || detail::Bit(slot.bits(*site), place.row()).get());
}

void set_enabled(World& world, Entity entity, const TypeInfo& type, bool enabled) {
    SHOAL_REQUIRE(type.kind == ComponentKind::enableable, type.name, " cannot be switched on and off");
    const detail::Storage& storage = detail::Inside::storage(world);
    detail::check_use(storage, {&type, true}, &storage.archetype_of(entity));
    storage.bit_to_write(entity, type).set(enabled);
}

std::vector<Singleton> singletons(const World& world) {
    std::vector<Singleton> all;
    for (const auto [type, value] : detail::Inside::singletons(world).entries()) all.push_back({type, value});
    return all;
}

const void* singleton(const World& world, const TypeInfo& type) {
    check_singleton_use(world, type, false);
    return detail::Inside::singletons(world).find(type);
}

void* singleton_to_write(World& world, const TypeInfo& type) {
    check_singleton_use(world, type, true);
    return detail::Inside::singletons(world).find_to_write(type, detail::Inside::storage(world).now());
}

bool singleton_written_since(const World& world, const TypeInfo& type, Checkpoint moment) {
    const detail::Singletons& all = detail::Inside::singletons(world);
    if (!all.find(type)) detail::Singletons::fail_missing(type);
    return Checkpoint{all.written(type)} > moment;
}

void set_singleton(World& world, const TypeInfo& type, void* value) {
    SHOAL_REQUIRE(type.alignment <= detail::cache_line, "the singleton ", type.name, " is aligned to over 64 bytes");
    if (!singleton_to_write(world, type)) detail::Inside::storage(world).require_unfrozen("add the singleton ", &type);
    detail::Inside::singletons(world).set(type, value);
}

bool remove_singleton(World& world, const TypeInfo& type) {
    detail::Inside::storage(world).require_unfrozen("remove the singleton ", &type);
    return detail::Inside::singletons(world).remove(type);
}

void replace(const TypeInfo& type, void* target, void* source) {
    detail::destroy_value(type, target);
    detail::move_value(type, target, source);
}

Status validate(const TypeRegistration& type, const void* value, const World& world, Entity owner) {
    if (const auto equal = type.type.operations.equal; equal && !equal(value, value))
        return Error{"a shared value must equal itself, so it cannot hold a NaN"};
    Status status;
    if (type.validate) type.validate(status, value, world, owner);
    return status;
}

bool has_entity_field(const Schema& schema) { return detail::has_entity_field(schema); }

void map_entities(const TypeInfo& type, void* value, FunctionRef<Entity(Entity)> map) {
    detail::remap(type, value, map);
}

}  // namespace shoal::untyped
