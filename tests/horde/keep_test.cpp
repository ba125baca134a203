#include "horde/keep.hpp"

#include <shoal/scene/names.hpp>
#include <shoal/visual/lights.hpp>

#include "crowd/character.hpp"
#include "horde/keep_plan.hpp"
#include "horde/looks.hpp"
#include "horde/match.hpp"
#include "support/checks.hpp"

namespace horde {
namespace {

/// How far the corners of one mesh lie from another, at most.
float widest_gap(const NavMesh& from, const NavMesh& to) {
    World world;
    set_nav_mesh(world, to);
    const NavSpace space(world);
    float gap = 0;
    from.each_polygon([&](std::span<const vec3> corners) {
        for (const vec3 corner : corners)
            gap = std::max(gap, glm::distance(corner, space.nearest(corner).value_or(vec3(INFINITY))));
    });
    return gap;
}

/// Recast may round otherwise on this platform, so the two need not have one digest.
TEST(HordeFiles, TheStoredMeshFitsTheKeep) {
    const NavMesh stored = *stored_mesh();
    const NavMesh baked = *bake_mesh();
    EXPECT_LT(std::max(widest_gap(stored, baked), widest_gap(baked, stored)), 0.5F) << "see docs/horde.md to bake it";
}

TEST(HordeFiles, TheStoredKeepIsThatOfThePlan) {
    EXPECT_TRUE(keep_glb() == generate_keep()) << "see docs/horde.md to generate it";
}

TEST(HordeFiles, TheKeepLoadsWholeWithItsCollidersAndTorches) {
    const support::Warnings warnings;
    const Match match({.enemies = 0});
    EXPECT_EQ(support::Warnings::take(), "");
    EXPECT_EQ(match.count<PointLight>(), 10U);
    EXPECT_TRUE(match.world.has<PointLight>(*match.world.singleton<Names>().find("keep/Torch 1")));
    EXPECT_GT(match.count<CollisionModel>(), 40U);
    EXPECT_EQ(match.count<CollisionMesh>(), 0U);
}

TEST(HordeFiles, TheCharacterIsThatOfTheCrowd) { EXPECT_TRUE(character_glb() == crowd::to_glb(crowd::make_hero())); }

}  // namespace
}  // namespace horde
