#include "physics/narrow_phase/manifold.hpp"

#include "physics/shapes/triangle_mesh.hpp"

namespace shoal::detail {
namespace {

/// The support face of a core, which is the part that faces some direction: a point, a segment or a polygon.
struct SupportFace {
    /// A quad's four corners, and one more for each of up to four clipping planes.
    std::array<vec3, 8> corners;
    std::size_t count = 0;
    /// The normal of a polygon or a plane, and zero for a point or a segment.
    vec3 normal{0};

    void add(vec3 corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
};

SupportFace support_face(const WorldShape& shape, vec3 direction) {
    SupportFace face;
    if (shape.kind == WorldShape::Kind::box) {
        const vec3 along = direction * shape.axes;
        const vec3 lean = glm::abs(along);
        int axis = lean.y > lean.x ? 1 : 0;
        if (lean.z > lean[axis]) axis = 2;
        face.normal = along[axis] < 0 ? -shape.axes[axis] : shape.axes[axis];
        const vec3 middle = shape.center + face.normal * shape.half[axis];
        const vec3 u = shape.axes[(axis + 1) % 3] * shape.half[(axis + 1) % 3];
        const vec3 v = shape.axes[(axis + 2) % 3] * shape.half[(axis + 2) % 3];
        for (const vec3 corner : {u + v, v - u, -u - v, u - v}) face.add(middle + corner);
    } else if (shape.kind == WorldShape::Kind::triangle) {
        face.normal = shape.face_normal();
        for (int i = 0; i < 3; ++i) face.add(shape.center + shape.axes[i]);
    } else if (shape.kind == WorldShape::Kind::plane) {
        face.normal = shape.axes[1];
        face.add(shape.center);
    } else if (shape.kind == WorldShape::Kind::capsule) {
        for (const float end : {-shape.half.y, shape.half.y}) face.add(shape.center + shape.axes[1] * end);
    } else {
        face.add(shape.center);
    }
    return face;
}

/// Sutherland-Hodgman clipping: keeps the part of a face that is behind a plane, or nearly.
void clip(SupportFace& face, vec3 on_plane, vec3 outward) {
    const float slack = 1e-4F * glm::length(outward);
    const std::size_t count = face.count;
    std::array<float, 8> heights;
    bool any_outside = false;
    for (std::size_t i = 0; i < count; ++i) {
        heights[i] = glm::dot(face.corners[i] - on_plane, outward) - slack;
        any_outside |= heights[i] > 0;
    }
    if (!any_outside) return;
    const auto corners = face.corners;
    face.count = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t next = i + 1 == count ? 0 : i + 1;
        if (heights[i] <= 0) face.add(corners[i]);
        if ((heights[i] <= 0) == (heights[next] <= 0) || (count == 2 && i == 1)) continue;
        face.add(corners[i] + (corners[next] - corners[i]) * (heights[i] / (heights[i] - heights[next])));
    }
}

using Candidates = std::span<const Manifold::Point>;

/// Manifold reduction: keeps the deepest point, the one furthest from it, and the widest on each side of those two.
void reduce_to_four(Candidates all, Manifold& manifold) {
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
        const auto is_duplicate = [&](const auto& kept) {
            return length_squared(kept.position - point.position) < 1e-7F;
        };
        if (std::ranges::none_of(Candidates(manifold.points.data(), manifold.count), is_duplicate)) {
            manifold.points[manifold.count++] = point;
        }
    }
}

/// Clips the incident face against the sides of the reference face, and makes a manifold of the points within `margin`.
/// `up` is the normal from the reference face to the incident one.
Manifold clip_to_reference(const SupportFace& reference, float reference_radius, SupportFace& incident,
                           float incident_radius, vec3 up, float margin) {
    vec3 reference_normal = reference.normal;
    if (reference.count == 2) {
        const vec3 along = reference.corners[1] - reference.corners[0];
        clip(incident, reference.corners[0], -along);
        clip(incident, reference.corners[1], along);
        reference_normal = up;
    } else if (reference.count > 2) {
        const vec3 winding =
            glm::cross(reference.corners[1] - reference.corners[0], reference.corners[2] - reference.corners[0]);
        const vec3 axis = glm::dot(winding, up) < 0 ? -up : up;
        for (std::size_t i = 0; i < reference.count; ++i) {
            clip(incident, reference.corners[i],
                 glm::cross(reference.corners[i + 1 == reference.count ? 0 : i + 1] - reference.corners[i], axis));
        }
    }

    std::array<Manifold::Point, 8> near;
    std::size_t count = 0;
    const vec3 rise = reference_normal / glm::dot(reference_normal, up);
    for (std::size_t i = 0; i < incident.count; ++i) {
        const float distance =
            glm::dot(incident.corners[i] - reference.corners[0], rise) - reference_radius - incident_radius;
        if (distance <= margin) near[count++] = {incident.corners[i] - up * (incident_radius + distance / 2), distance};
    }
    Manifold manifold;
    manifold.normal = up;
    if (count > Manifold::max_points) {
        reduce_to_four({near.data(), count}, manifold);
    } else {
        manifold.count = count;
        std::copy_n(near.begin(), count, manifold.points.begin());
    }
    return manifold;
}

/// Chooses the reference face of two shapes, and clips the other against it. The manifold has no points unless a face,
/// or two capsules side by side, make the contact.
Manifold clip_faces(const WorldShape& a, const WorldShape& b, vec3 normal, float margin) {
    SupportFace of_a = support_face(a, normal);
    SupportFace of_b = support_face(b, -normal);
    const float a_faces = std::abs(glm::dot(of_a.normal, normal));
    const float b_faces = std::abs(glm::dot(of_b.normal, normal));
    const bool side_by_side = of_a.count == 2 && of_b.count == 2 && std::abs(glm::dot(a.axes[1], b.axes[1])) > 0.999F &&
                              std::abs(glm::dot(a.axes[1], normal)) < 1e-3F;
    Manifold manifold;
    if (b.kind == WorldShape::Kind::plane ||
        (b_faces > 0.5F && b_faces >= a_faces && a.kind != WorldShape::Kind::plane)) {
        manifold = clip_to_reference(of_b, b.radius, of_a, a.radius, -normal, margin);
    } else if (a_faces > 0.5F || side_by_side) {
        manifold = clip_to_reference(of_a, a.radius, of_b, b.radius, normal, margin);
    }
    manifold.normal = normal;
    return manifold;
}

/// Whether the feature of a triangle that is furthest in a direction is an active edge, or the end of one.
bool touches_active_edge(const WorldShape& triangle, vec3 direction, unsigned active_edges) {
    const vec3 along = direction * triangle.axes;
    const float tolerance = 1e-3F * (max_component(along) - min_component(along));
    unsigned corners = 0;
    for (int i = 0; i < 3; ++i) corners |= (along[i] >= max_component(along) - tolerance ? 1U : 0U) << i;
    const unsigned before = (corners >> 1 | corners << 2) & 7U;
    return (active_edges & (std::has_single_bit(corners) ? corners | before : corners & before)) != 0;
}

/// The manifold from clipping, or the closest point of the two shapes where clipping misses it.
Manifold clip_or_closest_point(const WorldShape& a, const WorldShape& b, const DistanceResult& gap, float margin) {
    Manifold manifold;
    manifold.normal = gap.normal;
    if (a.kind != WorldShape::Kind::sphere && b.kind != WorldShape::Kind::sphere)
        manifold = clip_faces(a, b, gap.normal, margin);

    // The faces may miss the place where the shapes are closest, as at the very tip of an edge.
    float least = large_float;
    for (std::size_t i = 0; i < manifold.count; ++i) least = std::min(least, manifold.points[i].distance);
    const bool exact = std::min(a.kind, b.kind) <= WorldShape::Kind::capsule;
    if (manifold.count == 0 || (exact && least > gap.distance + 1e-3F && manifold.count < Manifold::max_points)) {
        manifold.points[manifold.count++] = {gap.point - gap.normal * (gap.distance / 2), gap.distance};
    }
    return manifold;
}

/// The manifold of a shape on a mesh's triangle. At an internal edge, the face's normal replaces the edge's.
Manifold triangle_manifold(const WorldShape& a, const WorldShape& triangle, const DistanceResult& gap, float margin) {
    const vec3 front = triangle.face_normal();
    const bool in_front = glm::dot(a.center - triangle.center, front) >= 0;
    const vec3 inward = in_front ? -front : front;
    if (touches_active_edge(triangle, -gap.normal, triangle.active_edges >> (in_front ? 0 : 3))) {
        return clip_or_closest_point(a, triangle, gap, margin);
    }
    // Over an internal edge that bends a little, there is a thin wedge that lies above neither triangle.
    if (glm::dot(gap.normal, inward) > 1 - min_active_bend * min_active_bend / 2) {
        return clip_or_closest_point(a, triangle, {gap.distance, inward, gap.point}, margin);
    }
    return clip_faces(a, triangle, inward, margin);
}

}  // namespace

Manifold build_manifold(const WorldShape& a, const WorldShape& b, const DistanceResult& gap, float margin) {
    Manifold manifold = b.kind == WorldShape::Kind::triangle ? triangle_manifold(a, b, gap, margin)
                                                             : clip_or_closest_point(a, b, gap, margin);
    if (a.planar) flatten(manifold);
    return manifold;
}

}  // namespace shoal::detail
