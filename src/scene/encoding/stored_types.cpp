#include "scene/encoding/stored_types.hpp"

#include <shoal/core/type_registry.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace shoal::detail {
namespace {

// Files store the numbers of these enumerators, so neither enum may be reordered.
static_assert(static_cast<int>(Schema::Kind::boolean) == 0 && static_cast<int>(Schema::Kind::list) == 7);
static_assert(static_cast<int>(ComponentKind::plain) == 0 && static_cast<int>(ComponentKind::relation) == 6);

constexpr std::size_t max_name_bytes = 1000;

std::string_view read_name(ByteReader& in) { return in.take(in.number(max_name_bytes)); }

bool may_be_enum(Schema::Kind kind) { return kind < Schema::Kind::real; }

void read_enumerators(ByteReader& in, StoredSchema& schema, Budget& memory) {
    const std::size_t count = in.count();
    memory.spend(count, sizeof(Enumerator));
    if (count > 0) schema.name = read_name(in);
    while (schema.enumerators.size() < count)
        schema.enumerators.push_back({read_name(in), static_cast<std::int64_t>(in.fixed(8))});
}

void write_enumerators(ByteWriter& out, const Schema& schema) {
    out.number(schema.enumerators.size());
    if (!schema.enumerators.empty()) out.text(schema.enum_name);
    for (const Enumerator& each : schema.enumerators) {
        out.text(each.name);
        out.fixed(static_cast<std::uint64_t>(each.value), 8);
    }
}

StoredSchema read_schema(ByteReader& in, std::uint32_t version, std::size_t schemas, Budget& memory) {
    StoredSchema schema{static_cast<Schema::Kind>(in.number(static_cast<int>(Schema::Kind::list)))};
    switch (schema.kind) {
        case Schema::Kind::boolean:
        case Schema::Kind::integer:
        case Schema::Kind::natural:
        case Schema::Kind::real:
            schema.size = in.length(8);
            if (!std::has_single_bit(schema.size) || (schema.kind == Schema::Kind::real && schema.size < 4)) {
                ByteReader::malformed("a number has an unknown size");
            }
            if (version >= 2 && may_be_enum(schema.kind)) read_enumerators(in, schema, memory);
            break;
        case Schema::Kind::record:
            schema.name = read_name(in);
            for (std::size_t left = in.length(64); left > 0; --left)
                schema.fields.push_back({read_name(in), in.index(schemas)});
            memory.spend(schema.fields.size(), sizeof(StoredSchema::StoredField));
            break;
        case Schema::Kind::list:
            schema.element = in.index(schemas);
            schema.length = in.length(UINT32_MAX);
            break;
        case Schema::Kind::string:
        case Schema::Kind::entity: break;
    }
    return schema;
}

/// A stored type as `shoal inspect` shows it, such as "f32" or "[Entity x 4]". `depth` ends a list that holds itself.
std::string spelling_of(const StoredTypes& table, std::uint32_t index, int depth) {
    const StoredSchema& schema = table.schemas[index];
    if (!schema.enumerators.empty()) return std::string(schema.name);
    switch (schema.kind) {
        case Schema::Kind::boolean: return "bool";
        case Schema::Kind::integer: return concat({"i", 8 * schema.size});
        case Schema::Kind::natural: return concat({"u", 8 * schema.size});
        case Schema::Kind::real: return concat({"f", 8 * schema.size});
        case Schema::Kind::string: return "string";
        case Schema::Kind::entity: return "Entity";
        case Schema::Kind::record: return std::string(schema.name);
        case Schema::Kind::list: break;
    }
    const std::string element = depth < 8 ? spelling_of(table, schema.element, depth + 1) : "...";
    return schema.length == 0 ? concat({"[", element, "]"}) : concat({"[", element, " x ", schema.length, "]"});
}

}  // namespace

StoredTypes StoredTypes::read(ByteReader& in, std::uint32_t version, Budget& memory) {
    StoredTypes table;
    const std::size_t schemas = in.count();
    memory.spend(schemas, sizeof(StoredSchema));
    while (table.schemas.size() < schemas) table.schemas.push_back(read_schema(in, version, schemas, memory));
    for (std::size_t left = in.length(std::min<std::size_t>(schemas, UINT16_MAX)); left > 0; --left) {
        table.types.push_back({read_name(in),
                               static_cast<ComponentKind>(in.number(static_cast<int>(ComponentKind::relation))),
                               in.index(schemas)});
        if (table.schemas[table.types.back().schema].kind != Schema::Kind::record)
            ByteReader::malformed("a type is no record");
    }
    return table;
}

std::string StoredTypes::fields_of(std::uint32_t type) const {
    std::string text;
    for (const StoredSchema::StoredField& field : schemas[types[type].schema].fields) {
        text += concat({text.empty() ? "" : ", ", field.name, ": ", spelling_of(*this, field.schema, 0)});
    }
    return text;
}

std::uint32_t SchemaAdopter::adopt(const Schema& schema) {
    const auto index = static_cast<std::uint32_t>(table_.schemas.size());
    if (const auto [known, is_new] = indices_.try_emplace(&schema, index); !is_new) return known->second;
    table_.schemas.emplace_back();
    StoredSchema stored{schema.kind, schema.kind <= Schema::Kind::real ? schema.size : 0,
                        schema.enumerators.empty() ? schema.name : schema.enum_name};
    for (const Field& field : schema.fields) stored.fields.push_back({field.name, adopt(field.schema())});
    stored.enumerators.assign(schema.enumerators.begin(), schema.enumerators.end());
    stored.element = schema.element ? adopt(schema.element()) : 0;
    stored.length = schema.length;
    table_.schemas[index] = std::move(stored);
    return index;
}

std::uint32_t TypeTableWriter::index_of(const TypeInfo& type) {
    const auto index =
        std::ranges::find_if(types_, [&](const TypeInfo* known) { return *known == type; }) - types_.begin();
    if (std::cmp_equal(index, types_.size())) {
        types_.push_back(&type);
        index_of(type.schema());
    }
    return static_cast<std::uint32_t>(index);
}

std::uint32_t TypeTableWriter::index_of(const Schema& schema) {
    const auto index = static_cast<std::uint32_t>(schemas_.size());
    if (const auto [known, is_new] = indices_.try_emplace(&schema, index); !is_new) return known->second;
    schemas_.push_back(&schema);
    for (const Field& field : schema.fields) index_of(field.schema());
    if (schema.element) index_of(schema.element());
    return index;
}

void TypeTableWriter::write(ByteWriter& out) const {
    out.number(schemas_.size());
    for (const Schema* schema : schemas_) {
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

}  // namespace shoal::detail
