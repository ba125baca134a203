#include <shoal/ecs/untyped/values.hpp>

#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_references.hpp"
#include "ecs/untyped/requirements.hpp"

namespace shoal::untyped {
namespace {

void check_singleton_use(const World& world, const TypeInfo& type, bool write) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    detail::check_use(storage, {&type, write, true}, &storage.archetype_at({}));
}

/// Fails a check unless a value of this type can be moved from `value`.
void require_movable_value(const TypeInfo& type, const void* value) {
    SHOAL_REQUIRE(type.operations.movable(), "values of ", type.name, " cannot be moved");
    SHOAL_REQUIRE(value || type.size == 0, "the address of a value of ", type.name, " is null");
}

/// Fails a check for the singleton that queues a type of event, since readers and writers point into it.
void refuse_event_channel(const TypeInfo& type) {
    SHOAL_REQUIRE(!type.name.starts_with("shoal::detail::EventChannel<"), "the world keeps the singleton ", type.name,
                  " itself: use an EventWriter or an EventReader");
}

}  // namespace

Entity entity_at(const World& world, std::uint32_t index) {
    const std::span<const detail::EntityRecord> records = detail::WorldInternals::storage(world).entities().records();
    return index < records.size() && records[index].location ? Entity{index, records[index].generation} : Entity{};
}

Status check_component(const TypeInfo& type) {
    const detail::ValueOperations& operations = type.operations;
    const auto refusal = [&](const char* rule) {
        return Error{detail::concat({type.name, " cannot be a component: ", rule})};
    };
    if (type == type_info<Entity>) return refusal("wrap it in a struct");
    if (!operations.movable()) return refusal("it must be movable, since entities move between chunks");
    if (type.alignment > detail::cache_line) return refusal("it is aligned to over 64 bytes");
    if (type.kind == ComponentKind::shared && !(operations.equal && operations.copyable && type.size > 0))
        return refusal("a shared one must have data, be copyable, and compare with ==");
    if (type.kind == ComponentKind::chunk && (!operations.construct || operations.destroy))
        return refusal("a chunk component must be trivially copyable, and have a default value");
    return {};
}

bool is_managed(const TypeInfo& type) {
    return type == type_info<Parent> || type == type_info<Children> || type == type_info<Destroyed> ||
           type == type_info<detail::Parked>;
}

bool is_engine_owned(const TypeInfo& type) { return is_managed(type) || type.name.starts_with("shoal::detail::"); }

bool fits_in_chunk(std::span<const TypeInfo* const> types) {
    std::vector<detail::ComponentKey> keys;
    for (const TypeInfo* type : types) {
        SHOAL_REQUIRE(type, "fits_in_chunk was given a null type");
        keys.push_back({type});
    }
    return detail::fits_a_chunk(keys);
}

void* get_to_write(World& world, Entity entity, const TypeInfo& type) {
    detail::require_writable(type);
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::EntityLocation location = storage.locate(entity);
    detail::check_use(storage, {&type, true}, &storage.archetype_at(location));
    return storage.find(location, type, type.size > 0);
}

void add(World& world, Entity entity, const TypeInfo& type, void* value) {
    detail::require_editable(type);
    require_movable_value(type, value);
    detail::StructuralChanges& structural = detail::WorldInternals::structural_changes(world);
    if (type.kind == ComponentKind::shared) return structural.add(entity, type, value);
    // `value` may be a component in this world, whose row the change moves or overwrites.
    structural.storage().require_unfrozen("add ", &type);
    structural.storage().require_alive(entity, "add", &type);
    structural.add(entity, type, detail::ValueCopy(type, value, detail::ValueCopy::ByMoving{}).get());
}

bool remove(World& world, Entity entity, const TypeInfo& type) {
    detail::require_editable(type);
    return detail::WorldInternals::structural_changes(world).remove(entity, type);
}

bool enabled(const World& world, Entity entity, const TypeInfo& type) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::EntityLocation location = storage.locate(entity);
    const detail::ChunkHeader& header = storage.chunk(location.chunk());
    detail::check_use(storage, {&type, false}, header.archetype);
    const detail::ColumnLayout* const layout = header.archetype->layouts.find(type);
    return layout &&
           (type.kind != ComponentKind::enableable || detail::Bit(header.bits(*layout), location.row()).get());
}

void set_enabled(World& world, Entity entity, const TypeInfo& type, bool enabled) {
    SHOAL_REQUIRE(type.kind == ComponentKind::enableable, type.name, " cannot be switched on and off");
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    detail::check_use(storage, {&type, true}, &storage.archetype_of(entity));
    storage.bit_to_write(entity, type).set(enabled);
}

std::vector<Singleton> singletons(const World& world) {
    std::vector<Singleton> all;
    for (const auto [type, value] : detail::WorldInternals::singletons(world).entries()) {
        detail::check_use(detail::WorldInternals::storage(world), {.type = type, .singleton = true}, nullptr);
        all.push_back({type, value});
    }
    return all;
}

const void* singleton(const World& world, const TypeInfo& type) {
    check_singleton_use(world, type, false);
    return detail::WorldInternals::singletons(world).find(type);
}

void* singleton_to_write(World& world, const TypeInfo& type) {
    refuse_event_channel(type);
    check_singleton_use(world, type, true);
    return detail::WorldInternals::singletons(world).find_to_write(type, detail::WorldInternals::storage(world).now());
}

bool singleton_written_since(const World& world, const TypeInfo& type, Checkpoint moment) {
    const detail::Singletons& all = detail::WorldInternals::singletons(world);
    if (!singleton(world, type)) detail::Singletons::fail_missing(type);
    return Checkpoint{all.written(type)} > moment;
}

void set_singleton(World& world, const TypeInfo& type, void* value) {
    SHOAL_REQUIRE(type.alignment <= detail::cache_line, "the singleton ", type.name, " is aligned to over 64 bytes");
    require_movable_value(type, value);
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    detail::Singletons& all = detail::WorldInternals::singletons(world);
    if (void* const present = singleton_to_write(world, type)) return replace(type, present, value);
    storage.require_unfrozen("add the singleton ", &type);
    all.set(type, value);
    all.find_to_write(type, storage.now());  // A new singleton counts as written.
}

bool remove_singleton(World& world, const TypeInfo& type) {
    refuse_event_channel(type);
    detail::WorldInternals::storage(world).require_unfrozen("remove the singleton ", &type);
    return detail::WorldInternals::singletons(world).remove(type);
}

void replace(const TypeInfo& type, void* target, void* source) {
    require_movable_value(type, target);
    require_movable_value(type, source);
    if (target == source) return;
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
