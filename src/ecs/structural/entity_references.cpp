#include "ecs/structural/entity_references.hpp"

#include <shoal/core/check.hpp>

#include <algorithm>
#include <cstring>

#include "ecs/scheduling/running_systems.hpp"

namespace shoal::detail {
namespace {

/// The stack of records that a search is inside of. It stops the recursion for a type that holds a list of itself.
struct Enclosing {
    const Schema* schema;
    const Enclosing* outer;

    bool includes(const Schema& other) const { return schema == &other || (outer && outer->includes(other)); }
};

/// Whether `test` holds for a schema, or for that of any field or element inside it.
template <class F>
bool any_schema_in(const Schema& schema, const F& test, const Enclosing* outer = nullptr) {
    if (test(schema)) return true;
    if (schema.kind == Schema::Kind::list) return any_schema_in(schema.element(), test, outer);
    if (outer && outer->includes(schema)) return false;
    const Enclosing here{&schema, outer};
    return std::ranges::any_of(schema.fields,
                               [&](const Field& field) { return any_schema_in(field.schema(), test, &here); });
}

bool schema_may_refer(const Schema& schema) {
    return any_schema_in(schema, [](const Schema& part) { return part.kind == Schema::Kind::entity || part.partial; });
}

class ReferenceFinder final : public EntityVisitor {
public:
    explicit ReferenceFinder(FunctionRef<void(const EntityReference&)> visit) : visit_(visit) {}

    void field(const Entity& entity) override { report(EntityReference::Kind::field, &entity); }
    void key(const Entity& entity) override { report(EntityReference::Kind::key, &entity); }

    void reflected(const Schema& schema, const void* value) override {
        if (schema.kind == Schema::Kind::entity) return report(EntityReference::Kind::field, value);
        for (const Field& field : schema.fields) reflected(field.schema(), field.in(value));
        if (schema.partial) scan(value, schema.size, schema.fields);
        if (schema.kind != Schema::Kind::list || !schema_may_refer(schema)) return;
        const Schema& element = schema.element();
        const auto [first, count] = schema.elements(value);
        for (std::size_t i = 0; i < count; ++i)
            reflected(element, static_cast<const std::byte*>(first) + i * element.size);
    }

    void opaque(const void* bytes, std::size_t size, bool may_own_entity) override {
        scan(bytes, size, {});
        if (may_own_entity) visit_({EntityReference::Kind::on_opaque_heap, {}, nullptr});
    }

private:
    void report(EntityReference::Kind kind, const void* address) const {
        EntityReference reference{kind, {}, const_cast<void*>(address)};
        std::memcpy(&reference.entity, address, sizeof(Entity));
        visit_(reference);
    }

    /// Reports every aligned offset in a value at which an Entity could lie, outside the `named` fields.
    void scan(const void* value, std::size_t size, std::span<const Field> named) const {
        for (std::size_t offset = 0; offset + sizeof(Entity) <= size; offset += alignof(Entity)) {
            const std::byte* const address = static_cast<const std::byte*>(value) + offset;
            const auto overlaps = [&](const Field& field) {
                const auto* const start = static_cast<const std::byte*>(field.in(value));
                return start < address + sizeof(Entity) && address < start + field.schema().size;
            };
            if (std::ranges::none_of(named, overlaps)) report(EntityReference::Kind::possible, address);
        }
    }

    FunctionRef<void(const EntityReference&)> visit_;
};

}  // namespace

void EntityReference::set(Entity other) const { std::memcpy(address, &other, sizeof other); }

bool has_entity_field(const Schema& schema) {
    return any_schema_in(schema, [](const Schema& part) { return part.kind == Schema::Kind::entity; });
}

bool is_partial(const Schema& schema) {
    return any_schema_in(schema, [](const Schema& part) { return part.partial; });
}

bool may_refer(const TypeInfo& type) {
    return type.schema ? schema_may_refer(type.schema()) : type.operations.visit_entities != nullptr;
}

void each_reference(const TypeInfo& type, const void* value, FunctionRef<void(const EntityReference&)> visit) {
    ReferenceFinder finder(visit);
    if (type.schema) finder.reflected(type.schema(), value);
    if (type.operations.visit_entities) type.operations.visit_entities(value, finder);
}

bool refers_to(const TypeInfo& type, const void* value, FunctionRef<bool(const EntityReference&)> wanted) {
    bool found = false;
    each_reference(type, value, [&](const EntityReference& reference) { found = found || wanted(reference); });
    return found;
}

void remap(const TypeInfo& type, void* value, FunctionRef<Entity(Entity)> map) {
    each_reference(type, value, [&](const EntityReference& reference) {
        if (reference.kind == EntityReference::Kind::field) reference.set(map(reference.entity));
        if (reference.kind == EntityReference::Kind::key && map(reference.entity) != reference.entity)
            fail_changed_key(type);
    });
}

void fail_changed_key(const TypeInfo& type) {
    fail({caller_name(), " cannot replace an Entity inside ", type.name,
          ": it is the key of a set or a map. Keep such entities in a std::vector"});
}

}  // namespace shoal::detail
