#include "ecs/other_binary.hpp"
#include "support/checks.hpp"

struct Disputed {
    int a;
};

namespace {

using namespace shoal;
using namespace parts;

struct Local {
    int value;
};

TEST(TypeIdentity, HoldsAcrossASharedLibrary) {
    ASSERT_NE(&other_binary::health_type(), &type_info<Health>);
    World world;
    world.spawn(Position{}, Health{1});
    const Entity theirs = other_binary::spawn(world);
    EXPECT_EQ(world.get<Position>(theirs).y, 2);
    EXPECT_EQ(other_binary::total_health(world), 8);
    EXPECT_TRUE(world.remove<Health>(theirs));
    EXPECT_EQ(other_binary::total_health(world), 1);
}

TEST(TypeIdentity, LocalTypesOfOneNameStayDistinct) {
    World world;
    const Entity entity = other_binary::spawn(world);
    EXPECT_FALSE(world.has<Local>(entity));
    world.add(entity, Local{1});
    {
        struct Twin {
            int value;
        };
        world.add(entity, Twin{2});
    }
    struct Twin {
        int value;
    };
    EXPECT_FALSE(world.has<Twin>(entity));
    world.add(entity, Twin{3});

    std::vector<int> values;
    world.each_component(entity, [&](const TypeInfo& type, const void* value) {
        if (!type.schema) values.push_back(*static_cast<const int*>(value));
    });
    EXPECT_EQ(values, (std::vector{9, 1, 2, 3}));
}

TEST(TypeIdentity, TwoLayoutsUnderOneNameAreAnError) {
    World world;
    world.spawn(Disputed{});
    EXPECT_CHECK(other_binary::spawn_disputed(world), "Disputed", "24", "disagree");
}

}  // namespace
