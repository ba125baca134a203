// A tool that knows components only by their names, as a console or a language binding does.

#include <shoal/ecs.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>

using namespace shoal;

struct Health {
    int most = 10;
    int points = 10;
};
SHOAL_REFLECT(Health, most, points);

/// Finds a component that this tool can make and write in place.
Result<const TypeRegistration*> find_component(std::string_view name) {
    const Result<const TypeRegistration*> found = TypeRegistry().find(name, "component");
    if (!found) return found.error();
    const TypeRegistration& entry = **found;
    if (!entry.construct || entry.type.kind == ComponentKind::shared || untyped::is_engine_owned(entry.type))
        return Error{std::string(name) + " cannot be edited"};
    return &entry;
}

/// Finds a field of a component by its path, such as "points".
Result<FlatField> find_field(const TypeRegistration& entry, std::string_view path) {
    const std::vector<FlatField> fields = flat_fields(entry);
    const auto field = std::ranges::find(fields, path, &FlatField::path);
    if (field == fields.end()) return Error{"there is no field " + std::string(path)};
    return *field;
}

/// Gives an entity a component that has its default value, but for one number.
Status give(World& world, Entity entity, const TypeRegistration& entry, const FlatField& field, double number) {
    const ValueArray value(entry.type, entry.construct);
    if (!field.schema->write(value.at(0) + field.offset, number)) return Error{"that does not fit " + field.path};
    if (Status valid = untyped::validate(entry, value.at(0), world, entity); !valid) return valid;
    untyped::add(world, entity, entry.type, value.at(0));
    return {};
}

/// Sets one number in a component, for every entity that has it. Returns how many took the number.
int set_all(World& world, const TypeInfo& type, const FlatField& field, double number) {
    int count = 0;
    const untyped::Term terms[] = {{untyped::Term::Kind::write, &type}};
    untyped::Query(world, terms).each_chunk([&](const Chunk& chunk, std::span<const untyped::ColumnView> columns) {
        std::byte* const first = columns[0].bytes_to_write().data() + field.offset;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (chunk.matches(row) && field.schema->write(first + row * columns[0].stride(), number)) ++count;
        }
    });
    return count;
}

int main() {
    World world;
    const Entity knight = world.spawn();
    const TypeRegistration& health = **find_component("health");
    give(world, knight, health, *find_field(health, "most"), 20).require();
    const int count = set_all(world, health.type, *find_field(health, "points"), 7);

    const auto [most, points] = world.get<Health>(knight);
    const bool refused = !find_component("helth") && !find_component("parent") && !find_field(health, "pints");
    return count == 1 && most == 20 && points == 7 && refused ? 0 : 1;
}
