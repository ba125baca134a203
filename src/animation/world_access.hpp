#pragma once

#include <shoal/ecs.hpp>
#include <shoal/math/affine.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

// How this module finds an entity's model and its place.
namespace shoal::detail {

/// The model of an entity's Look.
Result<const Model*> model_of(const World& world, Entity entity);

/// Works out the matrix that the group "transform" will give an entity. Its LocalToWorld is still that of the last
/// tick.
class Placements {
public:
    explicit Placements(const World& world)
        : Placements(world.lookup<const Position>(), world.lookup<const Rotation>(), world.lookup<const Scale>(),
                     world.lookup<const Parent>(), world.lookup<const LocalToWorld>()) {}
    Placements(Lookup<const Position> positions, Lookup<const Rotation> rotations, Lookup<const Scale> scales,
               Lookup<const Parent> parents, Lookup<const LocalToWorld> matrices)
        : positions_(positions), rotations_(rotations), scales_(scales), parents_(parents), matrices_(matrices) {}

    mat4x3 to_world(Entity entity) const {
        for (mat4x3 matrix(1);;) {
            const Position* const position = positions_.try_get(entity);
            const Rotation* const rotation = rotations_.try_get(entity);
            const Scale* const scale = scales_.try_get(entity);
            const Parent* const parent = parents_.try_get(entity);
            const LocalToWorld* const written =
                position || rotation || scale || parent ? nullptr : matrices_.try_get(entity);
            const LocalToWorld local =
                written ? *written
                        : LocalToWorld::from(position ? position->value : vec3(0),
                                             rotation ? rotation->value : no_rotation, scale ? scale->value : vec3(1));
            matrix = math::compose(local.value, matrix);
            if (!parent || !matrices_.has(parent->entity)) return matrix;
            entity = parent->entity;
        }
    }

private:
    Lookup<const Position> positions_;
    Lookup<const Rotation> rotations_;
    Lookup<const Scale> scales_;
    Lookup<const Parent> parents_;
    Lookup<const LocalToWorld> matrices_;
};

}  // namespace shoal::detail
