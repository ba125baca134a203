#include <shoal/transform/plugin.hpp>

#include "transform/kernels.hpp"

namespace shoal {
namespace {

using Placed = Query<LocalToWorld, AnyOf<Position, Rotation, Scale>, Optional<const Position>, Optional<const Rotation>,
                     Optional<const Scale>>;

void update_local_to_world(Placed placed, const SimdTarget& simd) {
    placed.par_each_chunk([&](std::span<LocalToWorld> matrices, std::span<const Position> positions,
                              std::span<const Rotation> rotations, std::span<const Scale> scales) {
        detail::compose(simd, {matrices, positions.data(), rotations.data(), scales.data()});
    });
}

}  // namespace

void TransformPlugin::build(App& app) {
    if (!app.world().has_singleton<SimdTarget>()) app.world().set_singleton(SimdTarget());
    app.add_system("transform.local_to_world", update_local_to_world).last();
}

}  // namespace shoal
