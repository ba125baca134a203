#pragma once

#include <shoal/physics/collision_model.hpp>
#include <shoal/visual/camera_walls.hpp>
#include <shoal/visual/level.hpp>

namespace shoal::detail {

/// Makes colliders the walls of a following camera.
void attach_collider_walls(CameraWalls& walls);
/// Gives a CollisionModel the triangles of the Assets.
void attach_collision_models(ModelSource& source);
/// Lets scenes and levels write colliders that name models, and bodies on a level's nodes.
void attach_level_physics(LevelSeam& seam);

/// The digests of the triangles that the world's colliders name, for rollback peers to compare.
std::vector<AssetDigest> digest_collision_models(const World& world);

}  // namespace shoal::detail
