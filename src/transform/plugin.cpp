#include <shoal/transform/plugin.hpp>

#include "transform/hierarchy.hpp"
#include "transform/kernels.hpp"

namespace shoal {
namespace {

using MovedRoots = Query<LocalToWorld, Without<Parent>, Changed<Position, Rotation, Scale>, Including<Disabled>,
                         Optional<const Position>, Optional<const Rotation>, Optional<const Scale>>;

void place_roots(MovedRoots roots, const SimdTarget& simd) {
    roots.par_each_chunk([&](std::span<LocalToWorld> matrices, std::span<const Position> positions,
                             std::span<const Rotation> rotations, std::span<const Scale> scales) {
        detail::compose(simd, {matrices, positions.data(), rotations.data(), scales.data()});
    });
}

/// The matrix of such a root is left to the user, so no system would clear what a former parent had put there.
bool has_no_placement(const World& world, Entity entity) {
    return !world.has<Position>(entity) && !world.has<Rotation>(entity) && !world.has<Scale>(entity);
}

void forget_former_parent(World& world, Entity entity) {
    if (world.has<Parent>(entity)) return;
    if (auto* matrix = world.try_get<LocalToWorld>(entity)) *matrix = {};
}

}  // namespace

void TransformPlugin::build(App& app) {
    World& world = app.world();
    if (!world.has_singleton<SimdTarget>()) world.set_singleton(SimdTarget());
    world.on_remove<Parent>([&world](Entity entity, Commands& commands) {
        if (has_no_placement(world, entity)) commands.call(entity, forget_former_parent);
    });
    app.schedule().add_group("transform").last();
    app.add_system("transform.roots", place_roots).in("transform");
    app.schedule().emplace<detail::Hierarchy>("transform.children").in("transform");
}

}  // namespace shoal
