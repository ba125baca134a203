#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// Adds the group "transform", last in the simulation group. It writes the LocalToWorld of each entity that has a
/// Position, a Rotation, a Scale or a parent, and passes over the chunks in which nothing has moved. If the world has
/// no SimdTarget singleton, it gets the best. It also gets a DebugDraw.
struct TransformPlugin {
    static void build(App& app);
};

}  // namespace shoal
