#include "other_binary.hpp"

struct Disputed {
    double a, b, c;
};

namespace {
struct Local {
    int value;
};
}  // namespace

namespace other_binary {

shoal::Entity spawn(shoal::World& world) { return world.spawn(parts::Health{7}, parts::Position{1, 2, 3}, Local{9}); }

int total_health(shoal::World& world) {
    int total = 0;
    world.query<const parts::Health>().each([&](const parts::Health& health) { total += health.points; });
    return total;
}

const shoal::TypeInfo& health_type() { return shoal::type_info<parts::Health>; }

void spawn_disputed(shoal::World& world) { world.spawn(Disputed{}); }

}  // namespace other_binary
