#include <shoal/transform/plugin.hpp>

#include <shoal/transform/debug_draw.hpp>

#include "transform/hierarchy.hpp"
#include "transform/kernels.hpp"

namespace shoal {
namespace {

using MovedRoots = Query<LocalToWorld, Without<Parent, Children>, AnyOf<Position, Rotation, Scale>,
                         Changed<Position, Rotation, Scale, LocalToWorld>, Including<Disabled>,
                         Optional<const Position>, Optional<const Rotation>, Optional<const Scale>>;

/// The system "transform.roots", for entities that have neither a parent nor children.
void update_root_matrices(MovedRoots roots, const SimdTarget& simd) {
    roots.par_each_chunk([&](std::span<LocalToWorld> matrices, std::span<const Position> positions,
                             std::span<const Rotation> rotations, std::span<const Scale> scales) {
        detail::compose_matrices(simd, {matrices, positions.data(), rotations.data(), scales.data()});
    });
}

/// Resets the matrix of an entity that has lost its parent. The matrix of a root with no Position, Rotation or Scale is
/// left to the user, so no system would clear what the former parent had put there.
void forget_former_parent(World& world, Entity entity) {
    if (world.has<Parent>(entity) || !world.has<LocalToWorld>(entity)) return;
    world.get<LocalToWorld>(entity) = detail::local_matrix(entity, world.lookup<const Position>(),
                                                           world.lookup<const Rotation>(), world.lookup<const Scale>());
}

}  // namespace

void TransformPlugin::build(App& app) {
    World& world = app.world();
    if (!world.has_singleton<SimdTarget>()) world.set_singleton(SimdTarget());
    world.set_singleton(DebugDraw());
    world.on_remove<Parent>([](Entity entity, Commands& commands) {
        commands.call([entity](World& whole) { forget_former_parent(whole, entity); });
    });
    app.schedule().add_group("transform").last();
    app.add_system("transform.roots", update_root_matrices).in("transform").idles_when_empty();
    app.schedule().emplace<detail::HierarchyPropagation>("transform.children").in("transform").idles_when_empty();
}

}  // namespace shoal
