#include <shoal/ecs/untyped/values.hpp>

#include "ecs/relations/pair_index.hpp"
#include "ecs/storage/archetype_graph.hpp"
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

/// Fails a check unless a target is given just for a relation.
void require_target(const TypeInfo& type, Entity target) {
    const bool is_relation = type.kind == ComponentKind::relation;
    SHOAL_REQUIRE(is_relation == static_cast<bool>(target), type.name,
                  is_relation ? " is a relation, and needs a target" : " is no relation, and takes no target");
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
    if (type.kind == ComponentKind::relation && !operations.copyable) return refusal("a relation must be copyable");
    if (type.kind == ComponentKind::sparse && type.size > detail::max_entity_bytes - detail::cache_line)
        return refusal("it is larger than 16 KiB");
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
        if (!is_stored_sparsely(type->kind)) keys.push_back({type});
    }
    return detail::fits_a_chunk(keys);
}

void* get_to_write(World& world, Entity entity, const TypeInfo& type, Entity target) {
    detail::require_writable(type);
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::EntityLocation location = storage.locate(entity);
    detail::check_use(storage, {&type, true}, &storage.archetype_at(location));
    if (target) return detail::find_pair(storage, entity, type, target, type.size > 0);
    return storage.find(location, type, type.size > 0);
}

void add(World& world, Entity entity, const TypeInfo& type, void* value, Entity target) {
    detail::require_editable(type);
    require_target(type, target);
    require_movable_value(type, value);
    detail::StructuralChanges& structural = detail::WorldInternals::structural_changes(world);
    if (type.kind == ComponentKind::shared) return structural.add(entity, type, value);
    // `value` may be a component in this world, whose row the change moves or overwrites.
    structural.storage().require_unfrozen("add ", &type);
    structural.storage().require_alive(entity, "add", &type);
    if (target) structural.storage().require_alive(target, "relate to a target by", &type);
    detail::ValueCopy moved(type, value, detail::ValueCopy::ByMoving{});
    target ? structural.relate(entity, type, moved.get(), target) : structural.add(entity, type, moved.get());
}

bool remove(World& world, Entity entity, const TypeInfo& type, Entity target) {
    detail::require_editable(type);
    require_target(type, target);
    detail::StructuralChanges& structural = detail::WorldInternals::structural_changes(world);
    return target ? structural.unrelate(entity, type, target) : structural.remove(entity, type);
}

RelatedEntities targets(const World& world, Entity source, const TypeInfo& relation) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    return RelatedEntities(detail::pairs_in(detail::relation_column(storage, relation), storage.locate(source)));
}

RelatedEntities sources(const World& world, Entity target, const TypeInfo& relation) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::SparseColumn* const column = detail::relation_column(storage, relation);
    return RelatedEntities(detail::pairs_in(column ? column->opposite : nullptr, storage.locate(target)));
}

void move_to_back(World& world, Entity source, const TypeInfo& relation, Entity target) {
    detail::Storage& storage = detail::WorldInternals::structural_changes(world).storage();
    storage.require_unfrozen("reorder ", &relation);
    void* const value = detail::find_pair(storage, source, relation, target, false);
    if (!value) return;
    detail::ValueCopy moved(relation, value, detail::ValueCopy::ByMoving{});
    detail::unlink_pair(storage, *storage.sparse_column(relation), source, target);
    detail::link_pair(storage, *storage.sparse_column(relation), source, target, moved.get());
}

void each_entry(const World& world, Entity entity, FunctionRef<void(const Entry&)> visit) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::Storage::Freeze freeze(storage);
    world.each_component(entity, [&](const TypeInfo& type, const void* value) { visit({&type, entity, {}, value}); });
    detail::each_pair_list(storage, entity, [&](const detail::SparseColumn& side, const detail::PairList& /*list*/) {
        if (side.is_inverse()) return;
        detail::check_use(storage, {&side.component(), false}, &storage.archetype_of(entity));
        detail::each_pair(storage, side, entity, [&](const detail::PairRecord& pair) {
            visit({pair.relation, entity, pair.target, pair.value, pair.serial});
        });
    });
}

std::vector<const TypeInfo*> sparse_types(const World& world) {
    std::vector<const TypeInfo*> types;
    for (const std::unique_ptr<detail::SparseColumn>& column :
         detail::WorldInternals::storage(world).sparse_columns()) {
        if (!column->is_inverse()) types.push_back(&column->component());
    }
    std::ranges::sort(types, {}, &TypeInfo::name);
    return types;
}

void each_entry(const World& world, const TypeInfo& type, FunctionRef<void(const Entry&)> visit) {
    SHOAL_REQUIRE(is_stored_sparsely(type.kind), type.name, " lies in archetypes: visit it with a Query");
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::Storage::Freeze freeze(storage);
    const detail::SparseColumn* const column = storage.sparse_column(type);
    if (!column) return;
    std::vector<detail::PairRecord> pairs;
    const auto add_pair = [&](const detail::PairRecord& pair) {
        if (!detail::is_mirrored(type, pair.source, pair.target)) pairs.push_back(pair);
    };
    for (const detail::Archetype* archetype : storage.archetypes().occupied()) {
        if (std::ranges::count(archetype->sparse_columns, column) == 0) continue;
        detail::check_use(storage, {&type, false}, archetype);
        storage.each_chunk(*archetype, [&](const detail::RowRange& range) {
            const detail::SparseChunk& part = column->chunk(range.chunk.id());
            detail::each_masked_row(part.present, [&](std::size_t row) {
                const Entity entity = range.entities()[row];
                column->is_relation() ? detail::each_pair(storage, *column, entity, add_pair)
                                      : visit({&type, entity, {}, part.values + row * type.size});
            });
        });
    }
    std::ranges::sort(pairs, {}, &detail::PairRecord::serial);
    for (const detail::PairRecord& pair : pairs) visit({&type, pair.source, pair.target, pair.value, pair.serial});
}

bool enabled(const World& world, Entity entity, const TypeInfo& type) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::EntityLocation location = storage.locate(entity);
    const detail::ChunkHeader& header = storage.chunk(location.chunk());
    detail::check_use(storage, {&type, false}, header.archetype);
    return storage.has(location, type) &&
           (type.kind != ComponentKind::enableable ||
            detail::Bit(header.bits(header.archetype->column(type).layout), location.row()).get());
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
