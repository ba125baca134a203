#include <shoal/physics.hpp>

#include "support/checks.hpp"

TEST(Collision, CanBeSeenFromEitherSide) {
    const shoal::Collision hit{.a = {1, 1}, .b = {2, 1}, .normal = {1, 0, 0}, .depth = 3};
    EXPECT_EQ(hit.from(hit.a).normal.x, 1);
    const shoal::Collision other = hit.from(hit.b);
    EXPECT_TRUE(other.a == hit.b && other.b == hit.a && other.normal.x == -1 && other.depth == 3);
}
