#include <shoal/core/detail/glue.hpp>

#include "glue/physics_visual/seams.hpp"

SHOAL_DETAIL_GLUE(physics_visual, shoal::detail::attach_collider_walls);

// The linker takes these along, since they are in one file with the symbol that it asks for.
namespace shoal::detail {
namespace {

const Glue collision_models_glue("physics_visual", attach_collision_models);
const Glue level_physics_glue("physics_visual", attach_level_physics);

}  // namespace
}  // namespace shoal::detail
