#pragma once

#include <shoal/physics/convex_hull.hpp>

#include "physics/shapes/mass_properties.hpp"
#include "physics/shapes/prepared_shape.hpp"
#include "physics/shapes/quickhull.hpp"

namespace shoal::detail {

/// A convex polyhedron of up to 64 vertices, whose coplanar triangles are merged into faces. All its positions are
/// relative to its centroid.
class Hull final : public PreparedShape {
public:
    /// A set of vertices, with a bit for each.
    using VertexSet = std::uint64_t;

    struct Face {
        /// The outward unit normal, and the plane's distance from the centroid.
        vec3 normal;
        float offset;
        /// The vertices that lie in the face's plane.
        VertexSet vertices;
        /// Where the face's corners lie in `corners_`.
        std::uint16_t first_corner;
        std::uint16_t corner_count;
    };

    /// Builds the hull of some points, or says what is wrong with them.
    static Result<std::shared_ptr<Hull>> of(std::span<const vec3> points);
    Hull(std::span<const vec3> points, const HullTriangles& surface);

    std::span<const vec3> vertices() const { return vertices_; }
    std::span<const Face> faces() const { return faces_; }
    /// The vertices around a face, anticlockwise as seen from outside.
    std::span<const std::uint8_t> corners_of(const Face& face) const {
        return std::span(corners_).subspan(face.first_corner, face.corner_count);
    }

    /// The centroid, in the space of the points.
    vec3 centroid() const { return centroid_; }
    /// The distances from the centroid to the nearest face, and to the furthest vertex.
    float inner_radius() const { return inner_radius_; }
    float outer_radius() const { return outer_radius_; }
    /// The mass properties at a density of 1, under a scale.
    MassProperties mass_at(vec3 scale) const;

    /// The index of the vertex that is furthest in a direction.
    std::size_t support(vec3 direction) const {
        Four most = dots(quads_[0], direction);
        Four first{};
        Four start{};
        for (const VertexQuad& quad : std::span(quads_).subspan(1)) {
            start += 4;
            const Four along = dots(quad, direction);
            first = along > most ? start : first;
            most = along > most ? along : most;
        }
        const int low = most[1] > most[0] ? 1 : 0;
        const int high = most[3] > most[2] ? 3 : 2;
        const int lane = most[high] > most[low] ? high : low;
        return static_cast<std::size_t>(static_cast<int>(first[lane])) + static_cast<std::size_t>(lane);
    }

    /// The face with which the scaled hull meets a plane that comes from `direction`. It has the vertex and the edge
    /// that would touch first, which the face whose normal is nearest need not have.
    const Face& facing(vec3 direction, vec3 scale) const;

    /// The bounds of the vertices under a linear map.
    Bounds bounds_under(const mat3& map) const;

private:
    using Four [[gnu::vector_size(4 * sizeof(float))]] = float;
    /// Four vertices, one in each SIMD lane. The last quad is filled up with the first vertex.
    struct VertexQuad {
        Four x, y, z;
    };
    /// The vertices that an edge joins to one vertex, and where its faces lie in `faces_by_vertex_`.
    struct VertexLinks {
        VertexSet neighbors = 0;
        std::uint16_t first_face = 0;
        std::uint16_t face_count = 0;
    };

    static Four dots(const VertexQuad& quad, vec3 with) { return quad.x * with.x + quad.y * with.y + quad.z * with.z; }

    void weigh(std::span<const vec3> points, const HullTriangles& surface);
    /// Makes the faces from the triangles' planes. Returns the vertices that are a corner of any.
    VertexSet merge_faces(std::span<const vec3> points, const HullTriangles& surface);
    void link_vertices();

    std::vector<VertexQuad> quads_;
    std::vector<vec3> vertices_;
    std::vector<VertexLinks> links_;
    std::vector<Face> faces_;
    std::vector<std::uint8_t> corners_;
    std::vector<std::uint8_t> faces_by_vertex_;
    vec3 centroid_{0};
    float inner_radius_ = large_float;
    float outer_radius_ = 0;
    /// The second moments of the volume about the centroid, for each unit of volume.
    glm::dmat3 covariance_{0};
    MassProperties unscaled_;
};

}  // namespace shoal::detail
