#pragma once

#include <shoal/visual/lights.hpp>

#include <memory>
#include <span>
#include <vector>

// The lights that a rendering backend draws. A game needs none of this.
namespace shoal {

class World;

/// A light as one picture shows it.
struct ShownLight {
    /// The light of a component with this matrix. Without a range it gets one at which, under this `exposure`, a white
    /// surface is lit by less than a display can show.
    static ShownLight of(const PointLight& light, const mat4x3& matrix, float exposure);
    static ShownLight of(const SpotLight& light, const mat4x3& matrix, float exposure);

    /// A sphere round all that a point or spot light reaches: its centre, and its radius in w.
    vec4 bounds() const;

    vec3 position{0};
    float range = 0;
    /// The linear colour times the intensity, over pi: what a white surface shows that faces the light from 1 away.
    vec3 light{0};
    /// The way that it shines, and the cosines of a spot's angles. A point light keeps these defaults.
    vec3 direction{0, 0, -1};
    float cos_inner = -1;
    float cos_outer = -2;
    bool casts_shadow = false;
};

/// Finds the lights of one world and its local objects, where the picture shows their entities. It leaves out those
/// that are dark or not valid.
class LightList {
public:
    LightList();
    LightList(const LightList&) = delete;
    LightList& operator=(const LightList&) = delete;
    ~LightList();

    /// Brings the list up to date for one frame. Give it the same world each time, which must have the VisualPlugin.
    void update(const World& world, float exposure);
    /// Adds a light that is no entity, until the next `update`.
    void add(const PointLight& light, vec3 position, float exposure);
    void add(const ShownLight& light);

    std::span<const ShownLight> punctual() const { return punctual_; }
    /// The directional lights, with the brightest first.
    std::span<const ShownLight> directional() const { return directional_; }
    /// A sentence for each way in which a light was not valid.
    std::span<const std::string> problems() const { return problems_; }

private:
    struct Sources;

    bool accepts(const Status& validity);

    std::unique_ptr<Sources> sources_;
    std::vector<ShownLight> punctual_;
    std::vector<ShownLight> directional_;
    std::vector<std::string> problems_;
};

}  // namespace shoal
