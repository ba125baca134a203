#include "scene/encoding/value_encoding.hpp"

#include <shoal/container/detail/refusal.hpp>

#include <cstddef>
#include <string>

namespace shoal::detail {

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
