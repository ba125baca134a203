#include "physics/manifold.hpp"

#include "physics/triangle_mesh.hpp"

namespace shoal::detail {
namespace {

/// The support face of a core, which is the part that faces some direction: a point, a segment or a polygon.
struct Facet {
    /// A quad's four corners, and one more for each of up to four clipping planes.
    std::array<vec3, 8> corners;
    std::size_t count = 0;
    /// The normal of a polygon or a plane, and zero for a point or a segment.
    vec3 normal{0};

    void add(vec3 corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
};

Facet facet_towards(const Solid& solid, vec3 direction) {
    Facet facet;
    if (solid.kind == Solid::Kind::box) {
        const vec3 along = direction * solid.axes;
        const vec3 lean = glm::abs(along);
        int axis = lean.y > lean.x ? 1 : 0;
        if (lean.z > lean[axis]) axis = 2;
        facet.normal = along[axis] < 0 ? -solid.axes[axis] : solid.axes[axis];
        const vec3 middle = solid.centre + facet.normal * solid.half[axis];
        const vec3 u = solid.axes[(axis + 1) % 3] * solid.half[(axis + 1) % 3];
        const vec3 v = solid.axes[(axis + 2) % 3] * solid.half[(axis + 2) % 3];
        for (const vec3 corner : {u + v, v - u, -u - v, u - v}) facet.add(middle + corner);
    } else if (solid.kind == Solid::Kind::triangle) {
        facet.normal = solid.face_normal();
        for (int i = 0; i < 3; ++i) facet.add(solid.centre + solid.axes[i]);
    } else if (solid.kind == Solid::Kind::plane) {
        facet.normal = solid.axes[1];
        facet.add(solid.centre);
    } else if (solid.kind == Solid::Kind::capsule) {
        for (const float end : {-solid.half.y, solid.half.y}) facet.add(solid.centre + solid.axes[1] * end);
    } else {
        facet.add(solid.centre);
    }
    return facet;
}

/// Sutherland-Hodgman clipping: keeps the part of a face that is behind a plane, or nearly.
void cut(Facet& facet, vec3 on_plane, vec3 outward) {
    const float slack = 1e-4F * glm::length(outward);
    const std::size_t count = facet.count;
    std::array<float, 8> heights;
    bool any_outside = false;
    for (std::size_t i = 0; i < count; ++i) {
        heights[i] = glm::dot(facet.corners[i] - on_plane, outward) - slack;
        any_outside |= heights[i] > 0;
    }
    if (!any_outside) return;
    const auto corners = facet.corners;
    facet.count = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t next = i + 1 == count ? 0 : i + 1;
        if (heights[i] <= 0) facet.add(corners[i]);
        if ((heights[i] <= 0) == (heights[next] <= 0) || (count == 2 && i == 1)) continue;
        facet.add(corners[i] + (corners[next] - corners[i]) * (heights[i] / (heights[i] - heights[next])));
    }
}

using Candidates = std::span<const Manifold::Point>;

/// Manifold reduction: keeps the deepest point, the one furthest from it, and the widest on each side of those two.
void keep_four(Candidates all, Manifold& manifold) {
    const auto best = [&](const auto& score) { return *std::ranges::max_element(all, {}, score); };
    const Manifold::Point first = best([](const auto& point) { return -point.distance; });
    const Manifold::Point second =
        best([&](const auto& point) { return length_squared(point.position - first.position); });
    const vec3 side = glm::cross(second.position - first.position, manifold.normal);
    manifold.points = {first, second};
    manifold.count = 2;
    for (const vec3 way : {side, -side}) {
        const auto width = [&](const Manifold::Point& point) { return glm::dot(point.position - first.position, way); };
        const Manifold::Point widest = best(width);
        if (width(widest) > 1e-3F * length_squared(side)) manifold.points[manifold.count++] = widest;
    }
}

/// Moves a 2D game's manifold to z = 0, and merges the points that differed in z alone.
void flatten(Manifold& manifold) {
    const Manifold whole = manifold;
    manifold.count = 0;
    for (Manifold::Point point : Candidates(whole.points.data(), whole.count)) {
        point.position.z = 0;
        const auto is_twin = [&](const auto& kept) { return length_squared(kept.position - point.position) < 1e-7F; };
        if (std::ranges::none_of(Candidates(manifold.points.data(), manifold.count), is_twin)) {
            manifold.points[manifold.count++] = point;
        }
    }
}

/// Clips the incident face against the sides of the reference face, and makes a manifold of the points within `margin`.
/// `up` is the normal from the reference face to the incident one.
Manifold overlay(const Facet& base, float base_radius, Facet& other, float other_radius, vec3 up, float margin) {
    vec3 base_normal = base.normal;
    if (base.count == 2) {
        const vec3 along = base.corners[1] - base.corners[0];
        cut(other, base.corners[0], -along);
        cut(other, base.corners[1], along);
        base_normal = up;
    } else if (base.count > 2) {
        const vec3 winding = glm::cross(base.corners[1] - base.corners[0], base.corners[2] - base.corners[0]);
        const vec3 axis = glm::dot(winding, up) < 0 ? -up : up;
        for (std::size_t i = 0; i < base.count; ++i) {
            cut(other, base.corners[i],
                glm::cross(base.corners[i + 1 == base.count ? 0 : i + 1] - base.corners[i], axis));
        }
    }

    std::array<Manifold::Point, 8> near;
    std::size_t count = 0;
    const vec3 rise = base_normal / glm::dot(base_normal, up);
    for (std::size_t i = 0; i < other.count; ++i) {
        const float distance = glm::dot(other.corners[i] - base.corners[0], rise) - base_radius - other_radius;
        if (distance <= margin) near[count++] = {other.corners[i] - up * (other_radius + distance / 2), distance};
    }
    Manifold manifold;
    manifold.normal = up;
    if (count > Manifold::max_points) {
        keep_four({near.data(), count}, manifold);
    } else {
        manifold.count = count;
        std::copy_n(near.begin(), count, manifold.points.begin());
    }
    return manifold;
}

/// Chooses the reference face of two shapes, and clips the other against it. The manifold has no points unless a face,
/// or two capsules side by side, make the contact.
Manifold patch_of(const Solid& a, const Solid& b, vec3 normal, float margin) {
    Facet of_a = facet_towards(a, normal);
    Facet of_b = facet_towards(b, -normal);
    const float a_faces = std::abs(glm::dot(of_a.normal, normal));
    const float b_faces = std::abs(glm::dot(of_b.normal, normal));
    const bool side_by_side = of_a.count == 2 && of_b.count == 2 && std::abs(glm::dot(a.axes[1], b.axes[1])) > 0.999F &&
                              std::abs(glm::dot(a.axes[1], normal)) < 1e-3F;
    Manifold manifold;
    if (b.kind == Solid::Kind::plane || (b_faces > 0.5F && b_faces >= a_faces && a.kind != Solid::Kind::plane)) {
        manifold = overlay(of_b, b.radius, of_a, a.radius, -normal, margin);
    } else if (a_faces > 0.5F || side_by_side) {
        manifold = overlay(of_a, a.radius, of_b, b.radius, normal, margin);
    }
    manifold.normal = normal;
    return manifold;
}

/// Whether the feature of a triangle that is furthest in a direction is an active edge, or the end of one.
bool leans_on_ridge(const Solid& triangle, vec3 direction, unsigned ridges) {
    const vec3 along = direction * triangle.axes;
    const float tolerance = 1e-3F * (largest(along) - smallest(along));
    unsigned corners = 0;
    for (int i = 0; i < 3; ++i) corners |= (along[i] >= largest(along) - tolerance ? 1U : 0U) << i;
    const unsigned before = (corners >> 1 | corners << 2) & 7U;
    return (ridges & (std::has_single_bit(corners) ? corners | before : corners & before)) != 0;
}

/// The manifold from clipping, or the closest point of the two shapes where clipping misses it.
Manifold patch_or_point(const Solid& a, const Solid& b, const Gap& gap, float margin) {
    Manifold manifold;
    manifold.normal = gap.normal;
    if (a.kind != Solid::Kind::sphere && b.kind != Solid::Kind::sphere) manifold = patch_of(a, b, gap.normal, margin);

    // The faces may miss the place where the shapes are closest, as at the very tip of an edge.
    float least = endless;
    for (std::size_t i = 0; i < manifold.count; ++i) least = std::min(least, manifold.points[i].distance);
    const bool exact = std::min(a.kind, b.kind) <= Solid::Kind::capsule;
    if (manifold.count == 0 || (exact && least > gap.distance + 1e-3F && manifold.count < Manifold::max_points)) {
        manifold.points[manifold.count++] = {gap.point - gap.normal * (gap.distance / 2), gap.distance};
    }
    return manifold;
}

/// The manifold of a shape on a mesh's triangle. At an internal edge, the face's normal replaces the edge's.
Manifold patch_on_triangle(const Solid& a, const Solid& triangle, const Gap& gap, float margin) {
    const vec3 front = triangle.face_normal();
    const bool in_front = glm::dot(a.centre - triangle.centre, front) >= 0;
    const vec3 inward = in_front ? -front : front;
    if (leans_on_ridge(triangle, -gap.normal, triangle.ridges >> (in_front ? 0 : 3))) {
        return patch_or_point(a, triangle, gap, margin);
    }
    // Over an internal edge that bends a little, there is a thin wedge that lies above neither triangle.
    if (glm::dot(gap.normal, inward) > 1 - least_bend * least_bend / 2) {
        return patch_or_point(a, triangle, {gap.distance, inward, gap.point}, margin);
    }
    return patch_of(a, triangle, inward, margin);
}

}  // namespace

Manifold manifold_of(const Solid& a, const Solid& b, const Gap& gap, float margin) {
    Manifold manifold =
        b.kind == Solid::Kind::triangle ? patch_on_triangle(a, b, gap, margin) : patch_or_point(a, b, gap, margin);
    if (a.planar) flatten(manifold);
    return manifold;
}

}  // namespace shoal::detail
