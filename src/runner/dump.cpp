#include "runner/dump.hpp"

#include <shoal/core/output_file.hpp>
#include <shoal/core/type_registry.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "runner/summary.hpp"

// Streamed by hand, since a JSON library's tree for a million entities would take gigabytes.
namespace shoal::detail::runner {
namespace {

/// The shortest digits that read back as the same value. JSON has no infinity or NaN, so those are strings.
template <class T>
void append_real(std::string& out, T value) {
    if (!std::isfinite(value)) {
        out += std::isnan(value) ? "\"nan\"" : value > 0 ? "\"inf\"" : "\"-inf\"";
    } else if (value == 0 && std::signbit(value)) {
        out += "-0.0";  // Many readers take "-0" for the integer 0.
    } else {
        fmt::format_to(std::back_inserter(out), "{}", value);
    }
}

void append_entity(std::string& out, Entity entity) {
    fmt::format_to(std::back_inserter(out), "\"{}:{}\"", entity.index, entity.generation);
}

void append_value(std::string& out, const Schema& schema, const void* value);

void append_record(std::string& out, const Schema& schema, const void* value) {
    if (schema.fields.size() == 1) return append_value(out, schema.fields[0].schema(), schema.fields[0].in(value));
    out += '{';
    for (const Field& field : schema.fields) {
        if (&field != schema.fields.data()) out += ',';
        out += json_string(field.name) + ':';
        append_value(out, field.schema(), field.in(value));
    }
    out += '}';
}

void append_list(std::string& out, const Schema& schema, const void* value) {
    const Schema& element = schema.element();
    const auto [first, count] = schema.elements(value);
    out += '[';
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) out += ',';
        append_value(out, element, static_cast<const std::byte*>(first) + i * element.size);
    }
    out += ']';
}

void append_value(std::string& out, const Schema& schema, const void* value) {
    for (const Enumerator& each : schema.enumerators) {
        if (each.value != schema.read_integer(value)) continue;
        out += json_string(each.name);
        return;
    }
    switch (schema.kind) {
        case Schema::Kind::boolean: out += schema.read_natural(value) != 0 ? "true" : "false"; break;
        case Schema::Kind::integer: out += std::to_string(schema.read_integer(value)); break;
        case Schema::Kind::natural: out += std::to_string(schema.read_natural(value)); break;
        case Schema::Kind::real:
            schema.size == sizeof(float) ? append_real(out, *static_cast<const float*>(value))
                                         : append_real(out, *static_cast<const double*>(value));
            break;
        case Schema::Kind::string: out += json_string(*static_cast<const std::string*>(value)); break;
        case Schema::Kind::entity: append_entity(out, *static_cast<const Entity*>(value)); break;
        case Schema::Kind::record: append_record(out, schema, value); break;
        case Schema::Kind::list: append_list(out, schema, value); break;
    }
}

/// The key of each type that an entity has. Types that share a short name keep their namespaces.
std::unordered_map<const TypeInfo*, std::string> keys_of(const World& world) {
    std::unordered_map<const TypeInfo*, std::string> keys;
    std::vector<const TypeInfo*> types;
    world.each_entity([&](Entity entity) {
        world.each_component(entity, [&](const TypeInfo& type, const void* /*value*/) {
            if (keys.try_emplace(&type).second) types.push_back(&type);
        });
    });
    for (const TypeInfo* type : types) {
        const auto is_namesake = [&](const TypeInfo* other) {
            return other->name != type->name && short_name(*other) == short_name(*type);
        };
        keys[type] = json_string(std::ranges::any_of(types, is_namesake) ? type->name : short_name(*type));
    }
    return keys;
}

}  // namespace

Status write_dump(const World& world, std::string_view path) {
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();

    file->write("{\"entities\":[");
    const auto keys = keys_of(world);
    std::string line;
    world.each_entity([&](Entity entity) {
        line = line.empty() ? "\n{\"id\":" : ",\n{\"id\":";
        append_entity(line, entity);
        line += ",\"components\":{";
        const char* separator = "";
        world.each_component(entity, [&](const TypeInfo& type, const void* value) {
            line += std::exchange(separator, ",") + keys.at(&type) + ':';
            if (type.schema) {
                append_value(line, type.schema(), value);
            } else {
                line += "null";
            }
        });
        line += "}}";
        file->write(line);
    });
    file->write("\n]}\n");
    return std::move(*file).commit();
}

}  // namespace shoal::detail::runner
