#include <shoal/scene.hpp>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace old_items {
enum class Item : std::int8_t { sword, shield, wand, cursed = -3, weapon = sword };
SHOAL_REFLECT_ENUM(Item, weapon, sword, shield, wand, cursed);
enum Trait : std::uint64_t { sharp = 1, heavy = 2, lucky = std::uint64_t{1} << 63 };
SHOAL_REFLECT_ENUM(Trait, sharp, heavy, lucky);
struct Kit {
    std::vector<Item> items;
    Trait traits = sharp;
};
SHOAL_REFLECT(Kit, items, traits);
}  // namespace old_items

namespace new_items {
enum class Item : std::uint16_t { potion, shield, sword, staff, cursed = 900 };
SHOAL_REFLECT_ENUM(Item, potion, shield, sword, staff, cursed);
enum Trait : std::uint8_t { shiny = 1, lucky = 2, heavy = 4, sharp = 8 };
SHOAL_REFLECT_ENUM(Trait, shiny, lucky, heavy, sharp);
struct Kit {
    std::vector<Item> items;
    Trait traits = sharp;
};
SHOAL_REFLECT(Kit, items, traits);
}  // namespace new_items

namespace {

class SavedEnums : public testing::Test {
protected:
    using Old = old_items::Item;
    using New = new_items::Item;

    shoal::Result<shoal::LoadReport> upgrade(const old_items::Kit& kit, shoal::LoadOptions options = {}) {
        shoal::World before;
        owner = before.spawn(kit);
        shoal::save_world(before, path).require();
        options.renamed["old_items::Kit"] = "new_items::Kit";
        return shoal::load_world(world, path, options);
    }

    const new_items::Kit& kit() const { return world.get<new_items::Kit>(owner); }

    support::TempFolder folder;
    const std::string path = folder.path("a.save");
    shoal::World world;
    shoal::Entity owner;
};

TEST_F(SavedEnums, KeepTheirNamesAndTheirFlags) {
    const auto traits = static_cast<old_items::Trait>(old_items::sharp | old_items::lucky);
    EXPECT_EQ(upgrade({{Old::sword, Old::shield, Old::cursed}, traits})->notes, std::vector<std::string>());
    EXPECT_EQ(kit().items, (std::vector{New::sword, New::shield, New::cursed}));
    EXPECT_EQ(kit().traits, new_items::sharp | new_items::lucky);
}

TEST_F(SavedEnums, ThatAreGoneAreRefusedUnlessTheyAreRenamed) {
    EXPECT_ERROR(upgrade({{Old::wand}}), "Kit.items is Item.wand in the file", "LoadOptions::renamed");
    EXPECT_EQ(world.entity_count(), 0U);
    EXPECT_ERROR(upgrade({{Old::wand}}, {{{"Item.wand", "staf"}}}), "did you mean 'staff'");
    ASSERT_TRUE(upgrade({{Old::wand}}, {{{"Item.wand", "staff"}}}));
    EXPECT_EQ(kit().items, std::vector{New::staff});
    EXPECT_TRUE(support::mentions(upgrade({{Old::wand}}, {{{"Item.wand", ""}}})->notes.at(0), {"takes its default"}));
    EXPECT_EQ(kit().items, std::vector{New::potion});
}

TEST_F(SavedEnums, WithNoNameKeepTheirNumberOnlyWhileTheOthersDo) {
    EXPECT_ERROR(upgrade({{Old{77}}}), "is 77 in the file, which has no name in Item");
    ASSERT_TRUE(shoal::load_world(world, path));
    EXPECT_EQ(world.get<old_items::Kit>(owner).items, std::vector{Old{77}});
}

}  // namespace
