#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/math/bounds.hpp>
#include <shoal/physics/convex_hull.hpp>

#include <functional>
#include <optional>

namespace shoal {

namespace detail {
struct WorldShape;
}

/// Takes the convex pieces of a terrain, in world space. Each has an id that no piece nearby shares, and that stays the
/// same from tick to tick. It becomes `Hit::triangle`. A piece with a wrong value is left out.
class TerrainPieces {
public:
    using Visit = FunctionRef<void(const detail::WorldShape& piece, std::uint32_t id)>;

    TerrainPieces(Visit visit, bool planar) : visit_(visit), planar_(planar) {}

    void add_triangle(std::uint32_t id, vec3 a, vec3 b, vec3 c) const;
    /// Adds a sphere, a capsule, a cylinder or a box. Only the collider's shape and sizes count.
    void add(std::uint32_t id, const Collider& shape, vec3 position, quat rotation = no_rotation) const;
    /// Adds a hull, which must last as long as the terrain.
    void add(std::uint32_t id, const ConvexHull& shape, vec3 position, quat rotation = no_rotation) const;

private:
    Visit visit_;
    bool planar_;
};

/// The seam for static ground that is too large or too changeable for colliders, such as voxels. It is worked out from
/// the singleton T where physics needs it. Any number of threads may call the functions at once.
template <class T>
struct Terrain {
    /// Adds each piece that may reach into `box`. A piece must not depend on the box.
    void (*pieces)(const T& ground, const Bounds& box, const TerrainPieces& out) = nullptr;
    /// A number that is another one whenever a piece has come, gone or changed, also by a restore. A hash will do.
    std::uint64_t (*revision)(const T& ground) = nullptr;
    /// A box around all pieces that there will ever be.
    Bounds bounds = Bounds::around(vec3(0), vec3(1e6F));
};

/// The longest side of a box that a terrain is asked for. A larger one is cut down about its middle.
inline constexpr float max_terrain_box = 64;
/// How far a cast goes through the bounds of a terrain.
inline constexpr float max_terrain_cast = 1024;

namespace detail {

/// Singleton: the world's Terrain, with its type erased. It is also the seam to which glue attaches.
struct TerrainSlot {
    static constexpr bool shoal_transient = true;

    /// The access to the terrain's singleton, which each system that searches must declare.
    std::optional<DataAccess> access;
    std::function<void(const World& world, const Bounds& box, const TerrainPieces& out)> pieces;
    /// The result is empty while the world lacks the terrain's singleton.
    std::function<std::optional<std::uint64_t>(const World& world)> revision;
    Bounds bounds;
    /// Whether a system has declared `access`, which can then no longer change.
    bool is_declared = false;

    /// The slot of a world, which gets one if it has none.
    static TerrainSlot& of(World& world);

    template <class T>
    void fill(const Terrain<T>& terrain) {
        SHOAL_REQUIRE(terrain.pieces && terrain.revision, "a Terrain needs both its functions");
        SHOAL_REQUIRE(!is_declared,
                      "call set_terrain before adding the PhysicsPlugin or any system that takes a Space, so that the "
                      "schedule knows what they read");
        access = singleton_use<const T>();
        bounds = terrain.bounds;
        pieces = [add = terrain.pieces](const World& world, const Bounds& box, const TerrainPieces& out) {
            if (const T* const ground = world.try_singleton<const T>()) add(*ground, box, out);
        };
        revision = [of = terrain.revision](const World& world) {
            const T* const ground = world.try_singleton<const T>();
            return ground ? std::optional(of(*ground)) : std::nullopt;
        };
    }
};

}  // namespace detail

/// Gives the world its one terrain, in place of the blocks of a HexWorld. Call it before adding the PhysicsPlugin.
template <class T>
void set_terrain(World& world, const Terrain<T>& terrain) {
    detail::TerrainSlot::of(world).fill(terrain);
}

/// Marks the entity that stands for the terrain in hits and events.
struct TerrainTag {};
SHOAL_REFLECT(TerrainTag);

/// The entity with the TerrainTag, which is spawned if there is none. The step does that in a world that has a terrain.
/// Its Collider has the terrain's layers and friction. Disable it, and nothing meets the terrain.
Entity terrain_entity(World& world);

}  // namespace shoal
