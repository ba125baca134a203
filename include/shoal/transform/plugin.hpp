#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// Adds the system "transform.local_to_world", last in the simulation group. It writes the LocalToWorld of each entity
/// that has a Position, a Rotation or a Scale; one that is absent takes its default. If the world has no SimdTarget
/// singleton, it gets the best.
struct TransformPlugin {
    static void build(App& app);
};

}  // namespace shoal
