#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <memory>
#include <span>

namespace shoal {

class World;

namespace detail::nav {
struct Mesh;
}

/// A navigation mesh: the convex polygons on which the feet of an agent of one size may stand. It never changes, and
/// copies share their memory. Make one with `bake_nav_mesh` or `read`, and give it to a world with `set_nav_mesh`.
class NavMesh {
public:
    /// As a singleton it is an asset: snapshots and saves hold only its digest.
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_polygons = std::size_t{1} << 20;

    /// An empty mesh, on which nothing is found.
    NavMesh() = default;
    explicit NavMesh(std::shared_ptr<const detail::nav::Mesh> data) : data_(std::move(data)) {}

    /// Loads a file that `write` has made. The error names the file.
    static Result<NavMesh> read(std::string_view path);
    /// Like `read`, but from the bytes of such a file. `name` stands for the file in messages.
    static Result<NavMesh> parse(std::string_view bytes, std::string_view name);
    /// Stores the mesh, and atomically replaces the file at `path`.
    Status write(std::string_view path) const;

    /// A hash of the whole mesh, the same on every platform. Machines that play together must agree on it. It is 0 for
    /// an empty mesh.
    std::uint64_t digest() const;
    std::size_t polygon_count() const;
    /// Calls `visit(corners)` for each polygon.
    void each_polygon(FunctionRef<void(std::span<const vec3> corners)> visit) const;

    /// For Shoal's own code: the polygons, or null if there are none.
    const detail::nav::Mesh* data() const { return data_.get(); }

private:
    std::shared_ptr<const detail::nav::Mesh> data_;
};

/// Makes `mesh` the world's NavMesh singleton, and its digest a part of the world's state. If the state was made on
/// another mesh, agents are placed anew, and paths and flow fields start again. It needs the world to itself.
void set_nav_mesh(World& world, NavMesh mesh);

}  // namespace shoal
