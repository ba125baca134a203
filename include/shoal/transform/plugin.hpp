#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// Adds the group "transform", last in the simulation group, for transform propagation. The group writes the
/// LocalToWorld of each entity that has a Position, a Rotation, a Scale or a parent, and skips the chunks in which
/// nothing has moved. The plugin also adds a DebugDraw singleton, and the best SimdTarget if the world has none.
struct TransformPlugin {
    static void build(App& app);
};

}  // namespace shoal
