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

/// Sets one whole-number field of a component, for every entity that has it.
Status set_all(World& world, std::string_view component, std::string_view path, std::int64_t number) {
    const Result<const TypeRegistration*> found = TypeRegistry().find(component);
    if (!found) return found.error();
    const std::vector<FlatField> fields = flat_fields(**found);
    const auto field = std::ranges::find(fields, path, &FlatField::path);
    if (field == fields.end() || field->schema->kind != Schema::Kind::integer) return Error{"no such number"};

    const untyped::Term terms[] = {{untyped::Term::Kind::write, &(*found)->type}};
    untyped::Query(world, terms).each_chunk([&](const Chunk& chunk, std::span<const untyped::ColumnView> columns) {
        const std::span<std::byte> bytes = columns[0].bytes_to_write();
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (chunk.matches(row)) field->schema->write(&bytes[row * columns[0].stride() + field->offset], number);
        }
    });
    return {};
}

int main() {
    World world;
    const Entity knight = world.spawn(Health{});
    set_all(world, "health", "points", 7).require();
    return world.get<Health>(knight).points == 7 && !set_all(world, "helth", "points", 7) ? 0 : 1;
}
