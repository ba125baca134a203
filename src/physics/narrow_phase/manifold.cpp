#include "physics/narrow_phase/manifold.hpp"

#include "physics/narrow_phase/support_face.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

/// Sutherland-Hodgman clipping: keeps the part of a face where `height_of(corner)`, which is linear, is not positive.
template <class F>
void clip(SupportFace& face, const F& height_of) {
    const std::size_t count = face.count;
    std::array<float, SupportFace::max_corners> heights;
    std::size_t outside = 0;
    for (std::size_t i = 0; i < count; ++i) {
        heights[i] = height_of(face.corners[i]);
        outside += heights[i] > 0 ? 1 : 0;
    }
    if (outside == 0) return;
    face.count = 0;
    if (outside == count) return;
    // New corners overtake old ones by at most one place, so two are read ahead.
    const vec3 first = face.corners[0];
    vec3 from = first;
    vec3 to = count > 1 ? face.corners[1] : first;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t next = i + 1 == count ? 0 : i + 1;
        const vec3 after = i + 2 < count ? face.corners[i + 2] : first;
        if (heights[i] <= 0) face.add(from);
        if ((heights[i] <= 0) != (heights[next] <= 0) && !(count == 2 && i == 1))
            face.add(from + (to - from) * (heights[i] / (heights[i] - heights[next])));
        from = std::exchange(to, after);
    }
}

/// A face counts as this much wider when another is clipped against it, so that equal faces keep all their corners.
constexpr float clip_slack = 1e-4F;

/// Keeps the part of a face that is behind a plane, or nearly.
void clip(SupportFace& face, vec3 on_plane, vec3 outward) {
    const float slack = clip_slack * glm::length(outward);
    clip(face, [&](vec3 corner) { return glm::dot(corner - on_plane, outward) - slack; });
}

using Candidates = std::span<const Manifold::Point>;

/// Manifold reduction: keeps the deepest point, the one furthest from it, and the widest on each side of those two. Of
/// points that lie nearly level, a fixed direction picks the first, or a resting body would rock as the choice
/// flickered.
void reduce_to_four(Candidates all, vec3 normal, Manifold& manifold) {
    const auto best = [&](const auto& score) { return *std::ranges::max_element(all, {}, score); };
    constexpr float level_slope = 0.01F;
    const vec3 across = perpendicular_to(normal);
    const vec3 preferred = (across * 0.92F + glm::cross(normal, across) * 0.39F) * level_slope;
    const Manifold::Point first =
        best([&](const auto& point) { return glm::dot(point.position - all[0].position, preferred) - point.distance; });
    const Manifold::Point second =
        best([&](const auto& point) { return length_squared(point.position - first.position); });
    const vec3 side = glm::cross(second.position - first.position, normal);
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

/// Makes a manifold of the corners of a clipped face that are within `margin` of the reference face, which lies in the
/// plane through `base` across `reference_normal`. `up` is the normal from the reference face to the incident one.
void keep_near_corners(const SupportFace& incident, float incident_radius, vec3 base, vec3 reference_normal,
                       float reference_radius, vec3 up, float margin, Manifold& manifold) {
    if (incident.count == 0) return;
    std::array<Manifold::Point, SupportFace::max_corners> many;
    Manifold::Point* const near = incident.count > Manifold::max_points ? many.data() : manifold.points.data();
    std::size_t count = 0;
    const vec3 rise = reference_normal / glm::dot(reference_normal, up);
    for (std::size_t i = 0; i < incident.count; ++i) {
        const float distance = glm::dot(incident.corners[i] - base, rise) - reference_radius - incident_radius;
        near[count] = {incident.corners[i] - up * (incident_radius + distance / 2), distance};
        count += distance <= margin ? 1 : 0;
    }
    if (count > Manifold::max_points) return reduce_to_four({near, count}, up, manifold);
    manifold.count = count;
    if (near == many.data()) std::copy_n(near, count, manifold.points.begin());
}

/// A shape, and its face that is turned towards the other shape of a pair.
struct Side {
    const WorldShape& shape;
    Facing facing;
};

/// Clips the face of `other` against the sides of the reference face, and makes a manifold of what is left. `up` is the
/// normal from the reference shape to the other.
void clip_to_reference(const Side& side, const Side& other, vec3 up, float margin, Manifold& manifold) {
    const WorldShape& reference = side.shape;
    SupportFace incident;
    find_support_face(other.shape, -up, other.facing, incident);
    vec3 base = reference.center;
    vec3 normal = side.facing.normal;
    if (reference.kind == WorldShape::Kind::plane) {
        normal = reference.axes[1];
    } else if (reference.kind == WorldShape::Kind::box) {
        const int axis = side.facing.index;
        base += normal * reference.half[axis];
        // The sides run along `up`, which need not be the face's own normal.
        const vec3 lean = up / glm::dot(up, normal);
        for (const int edge : {(axis + 1) % 3, (axis + 2) % 3}) {
            const vec3 across = reference.axes[edge] - normal * glm::dot(reference.axes[edge], lean);
            const float limit = reference.half[edge] + clip_slack;
            clip(incident, [&](vec3 corner) { return glm::dot(corner - base, across) - limit; });
            clip(incident, [&](vec3 corner) { return glm::dot(base - corner, across) - limit; });
        }
    } else if (reference.kind == WorldShape::Kind::triangle) {
        const vec3 axis = glm::dot(reference.face_normal(), up) < 0 ? -up : up;
        for (int i = 0; i < 3 && incident.count > 0; ++i)
            clip(incident, base + reference.axes[i],
                 glm::cross(reference.axes[i == 2 ? 0 : i + 1] - reference.axes[i], axis));
    } else {
        SupportFace face;
        find_support_face(reference, up, side.facing, face);
        base = face.corners[face.count - 1];
        if (face.count == 2) {
            clip(incident, face.corners[0], face.corners[0] - base);
            clip(incident, base, base - face.corners[0]);
            normal = up;
        }
        for (std::size_t i = 0; face.count > 2 && i < face.count && incident.count > 0; ++i) {
            clip(incident, base, glm::cross(face.corners[i] - base, up));
            base = face.corners[i];
        }
    }
    keep_near_corners(incident, other.shape.radius, base, normal, reference.radius, up, margin, manifold);
}

/// Whether two capsules or cylinders touch along a line.
bool lie_side_by_side(const WorldShape& a, const WorldShape& b, vec3 normal) {
    const auto is_rod = [](const WorldShape& shape) {
        return shape.kind == WorldShape::Kind::capsule || shape.kind == WorldShape::Kind::cylinder;
    };
    const float max_lean = a.needs_gjk() || b.needs_gjk() ? 0.05F : 1e-3F;
    return is_rod(a) && is_rod(b) && std::abs(glm::dot(a.axes[1], b.axes[1])) > 0.999F &&
           std::abs(glm::dot(a.axes[1], normal)) < max_lean;
}

/// Chooses the reference face of two shapes, and clips the other against it. The manifold has no points unless a face,
/// or two rods side by side, make the contact.
Manifold clip_faces(const WorldShape& a, const WorldShape& b, vec3 normal, float margin) {
    const Side first{a, Facing::of(a, normal)};
    const Side second{b, Facing::of(b, -normal)};
    const float a_faces = first.facing.squareness;
    const float b_faces = second.facing.squareness;
    Manifold manifold;
    if (b.kind == WorldShape::Kind::plane ||
        (b_faces > 0.5F && b_faces >= a_faces && a.kind != WorldShape::Kind::plane)) {
        clip_to_reference(second, first, -normal, margin, manifold);
    } else if (a.kind == WorldShape::Kind::plane || a_faces > 0.5F || lie_side_by_side(a, b, normal)) {
        clip_to_reference(first, second, normal, margin, manifold);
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

Manifold no_points(vec3 normal) {
    Manifold manifold;
    manifold.normal = normal;
    return manifold;
}

/// The manifold from clipping, or the closest point of the two shapes where clipping misses it.
Manifold clip_or_closest_point(const WorldShape& a, const WorldShape& b, const DistanceResult& gap, float margin) {
    const bool has_sphere = a.kind == WorldShape::Kind::sphere || b.kind == WorldShape::Kind::sphere;
    Manifold manifold = has_sphere ? no_points(gap.normal) : clip_faces(a, b, gap.normal, margin);

    // The faces may miss the place where the shapes are closest, as at the very tip of an edge.
    float least = large_float;
    for (std::size_t i = 0; i < manifold.count; ++i) least = std::min(least, manifold.points[i].distance);
    const bool exact = std::min(a.kind, b.kind) <= WorldShape::Kind::capsule || a.needs_gjk() || b.needs_gjk();
    if (manifold.count == 0 || (exact && least > gap.distance + 1e-3F && manifold.count < Manifold::max_points)) {
        const vec3 point = are_polytopes(a, b) ? witness_point(a, b, gap.normal) : gap.point;
        manifold.points[manifold.count++] = {point - gap.normal * (gap.distance / 2), gap.distance};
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

Manifold manifold_along(const WorldShape& a, const WorldShape& b, vec3 normal, float margin) {
    Manifold manifold = clip_faces(a, b, normal, margin);
    if (a.planar) flatten(manifold);
    return manifold;
}

}  // namespace shoal::detail
