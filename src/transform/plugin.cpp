#include <shoal/transform/plugin.hpp>

#include <shoal/transform/components.hpp>

namespace shoal {
namespace {

using Transforms = Query<LocalToWorld, AnyOf<Position, Rotation, Scale>, Optional<const Position>,
                         Optional<const Rotation>, Optional<const Scale>>;

template <class T>
auto value_or_default(std::span<const T> values, std::size_t i) {
    return values.empty() ? T{}.value : values[i].value;
}

void update_local_to_world(Transforms transforms) {
    transforms.par_each_chunk([](std::span<LocalToWorld> matrices, std::span<const Position> positions,
                                 std::span<const Rotation> rotations, std::span<const Scale> scales) {
        for (std::size_t i = 0; i < matrices.size(); ++i) {
            matrices[i] = LocalToWorld::from(value_or_default(positions, i), value_or_default(rotations, i),
                                             value_or_default(scales, i));
        }
    });
}

}  // namespace

void TransformPlugin::build(App& app) { app.add_system("transform.local_to_world", update_local_to_world).last(); }

}  // namespace shoal
