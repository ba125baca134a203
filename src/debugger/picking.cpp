#include "debugger/picking.hpp"

#include <shoal/transform/components.hpp>

namespace shoal::detail {
namespace {

/// A click picks no entity that shows further from it than this, in points.
constexpr float pick_reach = 24;
/// Entities within this many points of a click count as equally near, so that depth decides between them.
constexpr float pick_precision = 4;

}  // namespace

Entity pick_entity(const World& world, const DebuggerViewport& viewport, vec2 point) {
    Entity best;
    std::pair<float, float> best_score{pick_reach, 0};
    world.query<const LocalToWorld>().each([&](Entity entity, const LocalToWorld& matrix) {
        const std::optional<vec3> shown = viewport.project(matrix.value[3]);
        if (!shown) return;
        const std::pair score{std::max(glm::distance(vec2(*shown), point), pick_precision), shown->z};
        if (!(score < best_score)) return;
        best = entity;
        best_score = score;
    });
    return best;
}

}  // namespace shoal::detail
