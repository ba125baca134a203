// The type registry, and values whose types are known only at run time.

#include <shoal/core/type_registry.hpp>
#include <shoal/core/value_array.hpp>

#include <memory>

#include "support/checks.hpp"

namespace run_time_types::red {
struct Banner {
    std::string motto = "a motto too long for the small buffer";
};
SHOAL_REFLECT(Banner, motto);
}  // namespace run_time_types::red

namespace run_time_types::blue {
struct Banner {};
SHOAL_REFLECT(Banner);
}  // namespace run_time_types::blue

namespace run_time_types {

using namespace shoal;

struct HitPoints {
    int left = 3;
};
SHOAL_REFLECT(HitPoints, left);

TEST(TypeRegistry, FindsANameAsPeopleWriteItAndSaysWhatIsWrongWithOthers) {
    const TypeRegistry types;
    for (const char* name : {"HitPoints", "hit_points", "run_time_types::HitPoints"})
        EXPECT_EQ((*types.find(name))->type, type_info<HitPoints>) << name;
    EXPECT_EQ((*types.find("run_time_types::red::Banner"))->type, type_info<red::Banner>);
    EXPECT_ERROR(types.find("Banner"), "run_time_types::blue::Banner", "run_time_types::red::Banner");
    EXPECT_ERROR(types.find("HitPonts", "component"), "unknown component", "'HitPoints'");
    EXPECT_TRUE(types.knows("banner"));
    EXPECT_EQ(types.find(type_info<std::string>), nullptr);
}

TEST(ValueArray, OwnsItsCopies) {
    const TypeRegistration& type = *TypeRegistry().find(type_info<red::Banner>);
    ValueArray original(type.type, type.construct);
    const ValueArray copy = original.clone();
    original.reset(type_info<int>, 0);
    ASSERT_EQ(copy.size(), 1U);
    EXPECT_EQ(reinterpret_cast<const red::Banner*>(copy.at(0))->motto, red::Banner().motto);
    EXPECT_EQ(ValueArray().clone().bytes(), 0U);
}

TEST(ValueArray, RefusesWhatItCannotHold) {
    struct alignas(128) Wide {
        int value;
    };
    using Owner = std::unique_ptr<int>;
    Owner owner = std::make_unique<int>(1);
    ValueArray values;
    EXPECT_CHECK(values.append_moved(&owner), "no type");
    EXPECT_CHECK(values.reset(type_info<Wide>, 1), "over 64 bytes");
    EXPECT_CHECK(values.reset(type_info<Owner>, SIZE_MAX), "no ValueArray can hold");
    values.reset(type_info<Owner>, 1);
    EXPECT_CHECK(values.append(&owner, 1), "cannot be copied");
    EXPECT_CHECK(values.append_moved(nullptr), "null address");
    EXPECT_CHECK(values.emplace(nullptr), "no default value");
    values.append_moved(&owner);
    EXPECT_CHECK(values.append_moved(&owner), "no room");
    EXPECT_EQ(**reinterpret_cast<const Owner*>(values.at(0)), 1);
}

TEST(Schema, WritesANumberOnlyIntoANumber) {
    std::string text = "kept";
    EXPECT_FALSE(schema_of<std::string>().write(&text, std::int64_t{7}));
    EXPECT_FALSE(schema_of<std::string>().write(&text, -1.0));
    EXPECT_EQ(text, "kept");
}

}  // namespace run_time_types
