#pragma once

#include <shoal/physics/terrain.hpp>

#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {

/// The world's Terrain as a concave shape. It has no tree, so a search asks for one small box after another. Unlike any
/// other shape, it shows the world as it is at the time of the search.
class TerrainShape final : public ConcaveShape {
public:
    TerrainShape(const World& world, const TerrainSlot& slot);

    void each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const override;
    void each_on_ray(const WorldShape& whole, const Ray& ray, vec3 half, float radius, float reach,
                     Test test) const override;
    void each_near(const WorldShape& whole, vec3 point, float reach, Test test) const override;
    std::uint64_t digest_of_changing_pieces(const WorldShape& whole, const WorldShape& body) const override;

private:
    const World& world_;
    decltype(TerrainSlot::pieces) pieces_;
};

/// The revision of the world's terrain. It is empty if there is none.
std::optional<std::uint64_t> terrain_revision(const World& world);

}  // namespace shoal::detail
