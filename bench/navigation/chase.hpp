#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/navigation.hpp>

#include <memory>

namespace bench {

using namespace shoal;

inline constexpr float tick_seconds = 1.0F / 60;

/// A crowd that chases one goal, on some engine. Its agents have the sizes and speeds of a default NavAgent.
class Chase {
public:
    virtual ~Chase() = default;
    virtual void tick(vec3 goal) = 0;
    virtual std::vector<vec3> positions() const = 0;
};

/// How Detour is set up.
struct DetourOptions {
    /// Whether it gets the large polygons that Recast makes of the level, in place of Shoal's own.
    bool has_large_polygons;
    /// Whether agents sample velocities, at the lowest quality of Recast's demo, or only keep their distance.
    bool avoids;
};

/// `level` has the colliders and the mesh.
std::unique_ptr<Chase> chase_on_detour(const World& level, std::span<const vec3> starts, vec3 goal,
                                       DetourOptions options);

}  // namespace bench
