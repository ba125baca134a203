#include "scene/encoding/stored_types.hpp"

#include <shoal/core/type_registry.hpp>

#include <algorithm>
#include <bit>

namespace shoal::detail {
namespace {

// Files hold these numbers.
static_assert(static_cast<int>(Schema::Kind::boolean) == 0 && static_cast<int>(Schema::Kind::list) == 7);
static_assert(static_cast<int>(ComponentKind::plain) == 0 && static_cast<int>(ComponentKind::cleanup) == 4);

constexpr std::size_t max_name_bytes = 1000;

std::string_view read_name(ByteReader& in) { return in.take(in.number(max_name_bytes)); }

bool may_be_enum(Schema::Kind kind) { return kind < Schema::Kind::real; }

void read_enumerators(ByteReader& in, StoredShape& shape, Budget& memory) {
    const std::size_t count = in.count();
    memory.spend(count, sizeof(Enumerator));
    if (count > 0) shape.name = read_name(in);
    while (shape.enumerators.size() < count)
        shape.enumerators.push_back({read_name(in), static_cast<std::int64_t>(in.fixed(8))});
}

void write_enumerators(ByteWriter& out, const Schema& schema) {
    out.number(schema.enumerators.size());
    if (!schema.enumerators.empty()) out.text(schema.enum_name);
    for (const Enumerator& each : schema.enumerators) {
        out.text(each.name);
        out.fixed(static_cast<std::uint64_t>(each.value), 8);
    }
}

StoredShape read_shape(ByteReader& in, std::uint32_t version, std::size_t shapes, Budget& memory) {
    StoredShape shape{static_cast<Schema::Kind>(in.number(static_cast<int>(Schema::Kind::list)))};
    switch (shape.kind) {
        case Schema::Kind::boolean:
        case Schema::Kind::integer:
        case Schema::Kind::natural:
        case Schema::Kind::real:
            shape.size = in.number(8);
            if (!std::has_single_bit(shape.size) || (shape.kind == Schema::Kind::real && shape.size < 4)) {
                ByteReader::malformed("a number has an unknown size");
            }
            if (version >= 2 && may_be_enum(shape.kind)) read_enumerators(in, shape, memory);
            break;
        case Schema::Kind::record:
            shape.name = read_name(in);
            for (std::size_t left = in.number(64); left > 0; --left)
                shape.fields.push_back({read_name(in), in.index(shapes)});
            memory.spend(shape.fields.size(), sizeof(StoredShape::Member));
            break;
        case Schema::Kind::list:
            shape.element = in.index(shapes);
            shape.length = in.number(UINT32_MAX);
            break;
        case Schema::Kind::string:
        case Schema::Kind::entity: break;
    }
    return shape;
}

std::string spelling_of(const StoredTypes& table, std::uint32_t index, int depth) {
    const StoredShape& shape = table.shapes[index];
    if (!shape.enumerators.empty()) return std::string(shape.name);
    switch (shape.kind) {
        case Schema::Kind::boolean: return "bool";
        case Schema::Kind::integer: return concat({"i", 8 * shape.size});
        case Schema::Kind::natural: return concat({"u", 8 * shape.size});
        case Schema::Kind::real: return concat({"f", 8 * shape.size});
        case Schema::Kind::string: return "string";
        case Schema::Kind::entity: return "Entity";
        case Schema::Kind::record: return std::string(shape.name);
        case Schema::Kind::list: break;
    }
    const std::string element = depth < 8 ? spelling_of(table, shape.element, depth + 1) : "...";
    return shape.length == 0 ? concat({"[", element, "]"}) : concat({"[", element, " x ", shape.length, "]"});
}

}  // namespace

StoredTypes StoredTypes::read(ByteReader& in, std::uint32_t version, Budget& memory) {
    StoredTypes table;
    const std::size_t shapes = in.count();
    memory.spend(shapes, sizeof(StoredShape));
    while (table.shapes.size() < shapes) table.shapes.push_back(read_shape(in, version, shapes, memory));
    for (std::size_t left = in.number(std::min<std::size_t>(shapes, UINT16_MAX)); left > 0; --left) {
        table.types.push_back({read_name(in),
                               static_cast<ComponentKind>(in.number(static_cast<int>(ComponentKind::cleanup))),
                               in.index(shapes)});
        if (table.shapes[table.types.back().shape].kind != Schema::Kind::record)
            ByteReader::malformed("a type is no record");
    }
    return table;
}

std::string StoredTypes::fields_of(std::uint32_t type) const {
    std::string text;
    for (const StoredShape::Member& field : shapes[types[type].shape].fields) {
        text += concat({text.empty() ? "" : ", ", field.name, ": ", spelling_of(*this, field.shape, 0)});
    }
    return text;
}

std::uint32_t TypeTable::index_of(const TypeInfo& type) {
    const auto index =
        std::ranges::find_if(types_, [&](const TypeInfo* known) { return *known == type; }) - types_.begin();
    if (std::cmp_equal(index, types_.size())) {
        types_.push_back(&type);
        index_of(type.schema());
    }
    return static_cast<std::uint32_t>(index);
}

std::uint32_t TypeTable::index_of(const Schema& schema) {
    const auto index = static_cast<std::uint32_t>(shapes_.size());
    if (const auto [known, is_new] = indices_.try_emplace(&schema, index); !is_new) return known->second;
    shapes_.push_back(&schema);
    for (const Field& field : schema.fields) index_of(field.schema());
    if (schema.element) index_of(schema.element());
    return index;
}

void TypeTable::write(ByteWriter& out) const {
    out.number(shapes_.size());
    for (const Schema* schema : shapes_) {
        out.number(static_cast<int>(schema->kind));
        if (schema->kind == Schema::Kind::record) {
            out.text(schema->name);
            out.number(schema->fields.size());
            for (const Field& field : schema->fields) {
                out.text(field.name);
                out.number(indices_.at(&field.schema()));
            }
        } else if (schema->kind == Schema::Kind::list) {
            out.number(indices_.at(&schema->element()));
            out.number(schema->length);
        } else if (schema->kind != Schema::Kind::string && schema->kind != Schema::Kind::entity) {
            out.number(schema->size);
            if (may_be_enum(schema->kind)) write_enumerators(out, *schema);
        }
    }
    out.number(types_.size());
    for (const TypeInfo* type : types_) {
        out.text(full_name(*type));
        out.number(static_cast<int>(type->kind));
        out.number(indices_.at(&type->schema()));
    }
}

void write_value(ByteWriter& out, const Schema& schema, const void* value, int depth) {
    if (depth > max_value_depth) refuse({"its values lie more than ", max_value_depth, " deep in each other"});
    switch (schema.kind) {
        case Schema::Kind::string: return out.text(*static_cast<const std::string*>(value));
        case Schema::Kind::entity:
            if (static_cast<const Entity*>(value)->is_placeholder()) {
                refuse({"it holds a placeholder, which only the Commands that made it understand"});
            }
            return write_entity(out, *static_cast<const Entity*>(value));
        case Schema::Kind::record:
            if (schema.fields.empty()) out.number(0);
            for (const Field& field : schema.fields) write_value(out, field.schema(), field.in(value), depth + 1);
            return;
        case Schema::Kind::list: {
            const Schema& element = schema.element();
            const auto [first, count] = schema.elements(value);
            if (schema.length == 0) out.number(count);
            if (schema.length == 0 && count > 0 && !schema.resize)
                refuse({"it has a list of ", element.name, ", which has no default value"});
            for (std::size_t i = 0; i < count; ++i) {
                write_value(out, element, static_cast<const std::byte*>(first) + i * element.size, depth + 1);
            }
            return;
        }
        default: return out.fixed(schema.read_natural(value), schema.size);
    }
}

}  // namespace shoal::detail
