#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/serialization.hpp>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace world_builder_test {

using namespace shoal;
using namespace parts;
using serialization::WorldBuilder;
using Components = std::vector<WorldBuilder::Component>;

struct Sized {
    explicit Sized(int start) : size(start) {}
    int size;
};
SHOAL_REFLECT(Sized, size);

template <class T>
const TypeRegistration* registered() {
    return TypeRegistry().find(type_info<T>);
}

TEST(WorldBuilder, RebuildsAWorldWithItsIds) {
    World original;
    original.destroy(original.spawn());
    const Entity first = original.spawn(Health{3}, Team{1});
    const Entity second = original.spawn(Health{}, Team{1});
    original.destroy(original.spawn());

    WorldBuilder builder(original.jobs());
    std::vector<Entity> ids = serialization::unused_ids(original);
    ids.insert(ids.end(), {second, first});
    builder.set_ids(ids);
    const Team team{1};
    const Components components = {{registered<Health>()}, {registered<Team>(), &team}};
    builder.add_rows(components, 2);
    const untyped::ArchetypeView table = builder.table(components);
    const std::size_t column = table.column_of(type_info<Health>).value_or(SIZE_MAX);
    static_cast<Health*>(WorldBuilder::column_to_fill(table.chunk(0), column).at_to_write(0))->points = 3;

    World rebuilt;
    builder.finish({})->restore(rebuilt);
    EXPECT_EQ(rebuilt.state_hash(), original.state_hash());
}

TEST(WorldBuilder, RefusesIdsAndTablesThatWouldCorruptItsWorld) {
    JobSystem jobs({.threads = 1});
    WorldBuilder builder(jobs);
    const Health health;
    EXPECT_CHECK(builder.set_ids(std::vector<Entity>(1, {5, 1})), "was given 5");
    EXPECT_CHECK(builder.set_ids(std::vector<Entity>(2, {0, 1})), "once");
    EXPECT_CHECK(builder.table(Components(1, {nullptr})), "no type");
    EXPECT_CHECK(builder.table(Components(2, {registered<Health>()})), "twice");
    EXPECT_CHECK(builder.table(Components(1, {registered<Team>()})), "needs its value");
    EXPECT_CHECK(builder.table(Components(1, {registered<Health>(), &health})), "takes no value");
    EXPECT_CHECK(builder.add_rows(Components(1, {registered<Sized>()}), 1), "no default value");
    builder.add_rows({}, 1);
    EXPECT_CHECK(builder.set_ids({}), "before any rows");
}

}  // namespace world_builder_test
