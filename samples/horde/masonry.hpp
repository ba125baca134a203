#pragma once

#include "layout.hpp"
#include "level_writer.hpp"
#include "looks.hpp"

namespace horde {

/// Builds the static parts of buildings as the nodes of a level, whose extras give each its collider and its Look. The
/// model of a Look is here one of the level's shapes: "cube", "plane", "cylinder", "cone", "wedge" or "fir".
class Mason {
public:
    Mason();

    /// Begins a named group, which takes all that is built from now on.
    void begin(std::string name);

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
    void ornament(const shoal::Look& look, vec3 place, vec3 size, shoal::quat rotation = shoal::no_rotation);
    /// Many ornaments of one kind.
    void scatter(std::string name, const shoal::Look& look, std::vector<LevelWriter::Transform> places);
    /// The light of a torch. The view draws a flame at each.
    void torch(vec3 place);
    /// A node that is not drawn, and has only the components of its extras.
    void marker(LevelWriter::Node node);

    std::string to_glb() && { return std::move(level_).to_glb(); }

private:
    LevelWriter::Node node_of(const shoal::Look& look, const LevelWriter::Transform& transform);
    /// `shape` is that of the Collider.
    void solid(std::string_view shape, const shoal::Look& look, vec3 place, vec3 size,
               shoal::quat rotation = shoal::no_rotation);

    LevelWriter level_;
    std::optional<std::size_t> group_;
    int torches_ = 0;
    shoal::Random random_ = shoal::Random(1);
};

}  // namespace horde
