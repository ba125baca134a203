#pragma once

#include <shoal/transform/components.hpp>

#include "layout.hpp"
#include "looks.hpp"

namespace horde {

/// Spawns the static parts of buildings, each with a collider and a Look. They are the same on any seed.
class Mason {
public:
    explicit Mason(shoal::World& world) : world_(world) {}

    /// A box between two opposite corners.
    void block(vec3 corner, vec3 opposite, const shoal::Look& look = look::stone());
    /// An upright cylinder.
    void pillar(vec3 foot, float radius, float height);
    /// A round tower with battlements, or with a pointed roof.
    void tower(vec3 foot, float radius, float height, bool has_roof = false);
    /// A low wall with merlons, between two points that differ in x or in z.
    void battlements(vec3 from, vec3 to);
    /// A wall between two such points, whose ragged top falls from one height to another.
    void ruin(vec3 from, vec3 to, float thickness, float from_height, float to_height);
    /// Stairs or a ramp, from the middle of the foot to the middle of the head, along x or z.
    void stairs(vec3 foot, vec3 head, float width);
    void ramp(vec3 foot, vec3 head, float width, const shoal::Look& look);
    /// Boulders of up to `size`, strewn round a point.
    void rubble(vec3 middle, float radius, int count, float size);
    /// Something that is drawn, and stops nothing.
    Entity ornament(const shoal::Look& look, vec3 place, vec3 size, shoal::quat rotation = shoal::no_rotation);

private:
    Entity solid(shoal::Shape shape, const shoal::Look& look, vec3 place, vec3 size,
                 shoal::quat rotation = shoal::no_rotation);

    shoal::World& world_;
    shoal::Random random_ = shoal::Random(1);
};

}  // namespace horde
