#pragma once

#include <shoal/math.hpp>
#include <shoal/physics/collider.hpp>

#include <memory>
#include <span>
#include <string_view>

namespace bench {

using namespace shoal;

inline constexpr float tick_seconds = 1.0F / 60;

/// One collider of a Scene, which has a body unless its mass is 0.
struct Piece {
    Collider collider;
    vec3 position{0};
    quat rotation = no_rotation;
    float mass = 0;
    vec3 velocity{0};
    bool may_sleep = true;
    /// For a hull, its index in `Scene::hulls`.
    std::size_t hull = 0;
};

/// A joint between two pieces, which then do not collide. Its angles are those of `a` against `b`, from the start.
struct Link {
    enum class Kind : std::uint8_t { ball, cone_twist, hinge };

    std::size_t a;
    std::size_t b;
    /// In the space of each piece.
    vec3 anchor_a;
    vec3 anchor_b;
    Kind kind = Kind::ball;
    /// The axis of the twist or of the hinge, in world space at the start, and the limits of the angle about it.
    vec3 axis{0, 0, 1};
    vec2 range{0};
    /// The half angle of the cone.
    float cone = 0;
};

/// What each engine is given to simulate. A piece whose mask is 0 meets nothing.
struct Scene {
    std::vector<Piece> pieces;
    /// The triangles of each piece whose shape is a mesh.
    CollisionMesh mesh;
    std::vector<Link> joints;
    /// If not 0, the pieces after the first are figures of this many limbs, which are all jointed alike.
    std::size_t limbs = 0;
    bool sleep = false;
    /// The rays that the game casts in each tick.
    std::vector<Ray> rays;
    /// The points of each kind of hull.
    std::vector<CollisionMesh> hulls;
};

/// How far the rays and casts go.
inline constexpr float search_reach = 100;

/// A Scene in one engine, at that engine's default settings, on one thread.
class Engine {
public:
    virtual ~Engine() = default;

    virtual void tick() = 0;
    /// Writes where each piece of the scene is now.
    virtual void read_poses(std::span<Piece> pieces) const = 0;
    virtual std::size_t awake_count() const = 0;

    /// Writes how far each ray, or with a radius each sphere, goes. A miss gives `search_reach`.
    virtual void cast(std::span<const Ray> rays, float radius, std::span<float> distances) const = 0;
    /// Counts the colliders that a sphere overlaps at each ray's origin.
    virtual std::size_t count_overlaps(std::span<const Ray> rays, float radius) const = 0;
};

/// An Engine that can go back to an earlier state.
class RestorableEngine : public Engine {
public:
    /// Copies the whole state, into the memory of the last copy.
    virtual void capture() = 0;
    virtual void restore() = 0;
    virtual std::size_t captured_bytes() const = 0;
};

/// How Shoal's scenery is parented.
enum class Parenting : std::uint8_t { none, one_root, a_parent_each };

std::unique_ptr<RestorableEngine> on_shoal(const Scene& scene, int threads, Parenting parenting);
std::unique_ptr<RestorableEngine> on_jolt(const Scene& scene);
std::unique_ptr<Engine> on_box3d(const Scene& scene);

}  // namespace bench
