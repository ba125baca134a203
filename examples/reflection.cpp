// Walking an entity's fields without knowing its types, as a debugger would.

#include <shoal/ecs.hpp>

using namespace shoal;

struct Health {
    int points;
    int most;
};
SHOAL_REFLECT(Health, points, most);

struct Cache {
    void* memory = nullptr;
};

int main() {
    World world;
    const Entity knight = world.spawn(Health{7, 10}, Cache{});

    std::string text;
    world.each_component(knight, [&](const TypeInfo& type, const void* value) {
        if (!type.schema) return;
        for (const Field& field : type.schema().fields) {
            if (field.schema().kind != Schema::Kind::integer) continue;
            text += std::string(field.name) + "=" + std::to_string(field.schema().read_integer(field.in(value))) + " ";
        }
    });
    return text == "points=7 most=10 " ? 0 : 1;
}
