#include <shoal/scene.hpp>

#include "support/checks.hpp"

TEST(Names, AWrongOneIsAnErrorThatNamesTheRightOne) {
    shoal::Names names;
    names.set({1, 1}, "prefab:brick");
    names.set({2, 1}, "Left Wall");
    EXPECT_EQ(names.find("left-wall")->index, 2U);
    EXPECT_ERROR(names.find("brick"), "'prefab:brick'");
    EXPECT_ERROR(names.find("left_wal"), "'left_wall'");
}
