#include "scene/encoding/value_encoding.hpp"

#include <shoal/container/detail/refusal.hpp>

#include <cstddef>
#include <string>

namespace shoal::detail {
namespace {

template <bool for_file>
void encode_value(ByteWriter& out, const Schema& schema, const void* value, int depth) {
    if (for_file && depth > max_value_depth)
        refuse({"its values lie more than ", max_value_depth, " deep in each other"});
    switch (schema.kind) {
        case Schema::Kind::string: return out.text(*static_cast<const std::string*>(value));
        case Schema::Kind::entity:
            if (for_file && static_cast<const Entity*>(value)->is_placeholder()) {
                refuse({"it holds a placeholder, which only the Commands that made it understand"});
            }
            return write_entity(out, *static_cast<const Entity*>(value));
        case Schema::Kind::record:
            if (schema.fields.empty()) out.number(0);
            for (const Field& field : schema.fields)
                encode_value<for_file>(out, field.schema(), field.in(value), depth + 1);
            return;
        case Schema::Kind::list: {
            const Schema& element = schema.element();
            const auto [first, count] = schema.elements(value);
            if (schema.length == 0) out.number(count);
            if (for_file && schema.length == 0 && count > 0 && !schema.resize)
                refuse({"it has a list of ", element.name, ", which has no default value"});
            for (std::size_t i = 0; i < count; ++i) {
                encode_value<for_file>(out, element, static_cast<const std::byte*>(first) + i * element.size,
                                       depth + 1);
            }
            return;
        }
        default: return out.fixed(schema.read_natural(value), schema.size);
    }
}

}  // namespace

void write_value(ByteWriter& out, const Schema& schema, const void* value) {
    encode_value<true>(out, schema, value, 0);
}

void write_any_value(ByteWriter& out, const Schema& schema, const void* value) {
    encode_value<false>(out, schema, value, 0);
}

void skip_value(ByteReader& in, const StoredTypes& types, const StoredSchema& schema, int depth) {
    check_depth(depth);
    switch (schema.kind) {
        case Schema::Kind::string: in.text(); return;
        case Schema::Kind::entity: read_entity(in); return;
        case Schema::Kind::record:
            if (schema.fields.empty()) in.number(0);
            for (const StoredSchema::StoredField& field : schema.fields)
                skip_value(in, types, types.schemas[field.schema], depth + 1);
            return;
        case Schema::Kind::list:
            for (std::size_t left = schema.length != 0 ? schema.length : in.count(); left > 0; --left)
                skip_value(in, types, types.schemas[schema.element], depth + 1);
            return;
        default: in.take(schema.size); return;
    }
}

}  // namespace shoal::detail
