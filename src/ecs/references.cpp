#include "ecs/references.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

/// The records that a search is inside of. A type may hold a list of itself.
struct Enclosing {
    const Schema* schema;
    const Enclosing* outer;

    bool includes(const Schema& other) const { return schema == &other || (outer && outer->includes(other)); }
};

bool may_refer(const Schema& schema, const Enclosing* outer) {
    if (schema.kind == Schema::Kind::list) return may_refer(schema.element(), outer);
    if (schema.kind != Schema::Kind::record) return schema.kind == Schema::Kind::entity;
    if (outer && outer->includes(schema)) return false;
    const Enclosing here{&schema, outer};
    return std::ranges::any_of(schema.fields, [&](const Field& field) { return may_refer(field.schema(), &here); });
}

/// Stops as soon as `visit` returns true, and says whether it did.
template <class F>
bool find_entity(const Schema& schema, const void* value, const F& visit) {
    if (schema.kind == Schema::Kind::entity) return visit(*static_cast<const Entity*>(value));
    if (schema.kind == Schema::Kind::record) {
        return std::ranges::any_of(
            schema.fields, [&](const Field& field) { return find_entity(field.schema(), field.in(value), visit); });
    }
    if (schema.kind != Schema::Kind::list || !may_refer(schema, nullptr)) return false;
    const Schema& element = schema.element();
    const auto [first, count] = schema.elements(value);
    for (std::size_t i = 0; i < count; ++i) {
        if (find_entity(element, static_cast<const std::byte*>(first) + i * element.size, visit)) return true;
    }
    return false;
}

}  // namespace

bool may_refer(const Schema& schema) { return may_refer(schema, nullptr); }

bool refers_to(const Schema& schema, const void* value, FunctionRef<bool(Entity)> wanted) {
    return find_entity(schema, value, wanted);
}

void remap(const Schema& schema, void* value, FunctionRef<Entity(Entity)> map) {
    find_entity(schema, value, [&](const Entity& field) {
        const_cast<Entity&>(field) = map(field);  // A schema hands out const addresses, but `value` is not const.
        return false;
    });
}

}  // namespace shoal::detail
