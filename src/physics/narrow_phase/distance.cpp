#include "physics/narrow_phase/distance.hpp"

#include "physics/narrow_phase/gjk.hpp"

namespace shoal::detail {
namespace {

using Kind = WorldShape::Kind;

/// The closest points of two cores: `from` in the first and `to` in the second.
struct ClosestPoints {
    vec3 from;
    vec3 to;

    float distance_squared() const { return length_squared(to - from); }
};

/// The closest points of two segments, each of which runs from its center minus its half to its center plus its half.
inline ClosestPoints between_segments(vec3 center_a, vec3 half_a, vec3 center_b, vec3 half_b) {
    const vec3 offset = center_b - center_a;
    const vec3 across = glm::cross(half_a, half_b);
    const auto onto = [](vec3 point, vec3 half) {
        return std::clamp(glm::dot(point, half) / length_squared(half), -1.0F, 1.0F);
    };
    const bool parallel = length_squared(across) <= 1e-10F * length_squared(half_a) * length_squared(half_b);
    const float lines_meet = parallel ? 0 : glm::dot(glm::cross(offset, half_b), across) / length_squared(across);
    const float t = onto(half_a * std::clamp(lines_meet, -1.0F, 1.0F) - offset, half_b);
    const float s = onto(offset + half_b * t, half_a);
    return {center_a + half_a * s, center_b + half_b * t};
}

/// The point of a segment that is closest to a box.
///
/// The slope of the squared distance to a box rises along a line, and is linear between the places where the line
/// crosses the plane of a face. So its zero can be bracketed, and then interpolated.
vec3 nearest_to_box(vec3 center, vec3 half, const WorldShape& box) {
    const vec3 start = box.to_local(center);
    const vec3 along = half * box.axes;
    const auto slope_at = [&](float t) {
        const vec3 point = start + along * t;
        return vec2(t, glm::dot(along, point - glm::clamp(point, -box.half, box.half)));
    };
    vec2 low = slope_at(-1);
    vec2 high = slope_at(1);
    if (low.y >= 0) return center - half;
    if (high.y <= 0) return center + half;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        if (along[axis] == 0) continue;
        const float t = ((face % 2 == 0 ? box.half : -box.half)[axis] - start[axis]) / along[axis];
        if (t <= low.x || t >= high.x) continue;
        const vec2 there = slope_at(t);
        (there.y < 0 ? low : high) = there;
    }
    return center + half * (low.x + (high.x - low.x) * (low.y / (low.y - high.y)));
}

/// The closest points of a segment and a triangle. Over the triangle's face only an end of the segment can be closest,
/// or the point where it crosses. Elsewhere the closest point lies on an edge that the segment passes outside of.
ClosestPoints segment_to_triangle(vec3 center, vec3 half, const WorldShape& triangle) {
    const vec3 normal = triangle.face_normal();
    const vec3 offset = center - triangle.center;
    ClosestPoints best{};
    float least = std::numeric_limits<float>::infinity();
    const auto consider = [&](const ClosestPoints& other) {
        if (other.distance_squared() < least) least = (best = other).distance_squared();
    };
    // For each edge, how far the segment's center is outside it, and how much its half adds.
    vec3 outside(0);
    vec3 slope(0);
    for (int i = 0; i < 3; ++i) {
        const vec3 side = (triangle.axes[i == 2 ? 0 : i + 1] - triangle.axes[i]) * 0.5F;
        const vec3 outward = glm::cross(side, normal);
        outside[i] = glm::dot(offset - triangle.axes[i], outward);
        slope[i] = glm::dot(half, outward);
        if (outside[i] + std::abs(slope[i]) > 0)
            consider(between_segments(center, half, triangle.center + triangle.axes[i] + side, side));
    }
    const float height = glm::dot(offset, normal);
    const float rise = glm::dot(half, normal);
    const float lowest = std::abs(height) < std::abs(rise) ? -height / rise : (height < 0) == (rise < 0) ? -1.0F : 1.0F;
    if (max_component(outside + slope * lowest) <= 0) {
        const vec3 point = center + half * lowest;
        consider({point, point - normal * (height + rise * lowest)});
    }
    return best;
}

/// The closest points of two convex cores, where `a` is a sphere or a capsule.
ClosestPoints between_cores(const WorldShape& a, const WorldShape& b) {
    if (a.kind == Kind::sphere) return {a.center, b.closest_in_core(a.center)};
    const vec3 half = a.axes[1] * a.half.y;
    if (b.kind == Kind::capsule) return between_segments(a.center, half, b.center, b.axes[1] * b.half.y);
    if (b.kind == Kind::triangle) return segment_to_triangle(a.center, half, b);
    const vec3 point = nearest_to_box(a.center, half, b);
    return {point, b.closest_in_core(point)};
}

/// The unit face normals and edge directions of a core, from which the separating axis test takes its axes.
struct FeatureAxes {
    explicit FeatureAxes(const WorldShape& shape) : faces(shape.axes), edges(shape.axes) {
        if (shape.kind == Kind::box) {
            face_count = edge_count = 3;
        } else if (shape.kind == Kind::capsule) {
            face_count = edge_count = 1;
            edges[0] = shape.axes[1];
        } else if (shape.kind == Kind::triangle) {
            face_count = 1;
            edge_count = 3;
            faces[0] = shape.face_normal();
            for (int i = 0; i < 3; ++i) edges[i] = glm::normalize(shape.axes[(i + 1) % 3] - shape.axes[i]);
        }
    }

    mat3 faces;
    mat3 edges;
    int face_count = 0;
    int edge_count = 0;
};

/// Projects a core on a direction. Returns the interval's low and high ends, relative to the shape's center.
vec2 project(const WorldShape& shape, vec3 direction) {
    const vec3 along = direction * shape.axes;
    if (shape.kind == Kind::triangle) return {min_component(along), max_component(along)};
    const float half = glm::dot(abs_of(along), shape.half);
    return {-half, half};
}

/// The best axis so far of a separating axis test (SAT). The test looks, among the face normals and the cross products
/// of two edges, for the axis that separates two cores most.
struct SeparatingAxis {
    /// An edge axis must win by this much. Two faces that lie on each other tie with the axes across their edges, which
    /// are less exact.
    static constexpr float edge_bias = 1e-4F;
    /// Two edges whose angle has a smaller sine count as parallel, and give no axis.
    static constexpr float min_sine = 3e-3F;

    bool planar;
    float distance = -large_float;
    vec3 normal{0, 1, 0};

    void offer(float separation, vec3 axis) {
        if (planar && std::abs(axis.z) > 0.99F) return;
        distance = separation;
        normal = axis;
    }
};

/// The separating axis test for any two convex cores.
SeparatingAxis sat_convex(const WorldShape& a, const WorldShape& b, float max_distance) {
    const FeatureAxes of_a(a);
    const FeatureAxes of_b(b);
    const vec3 offset = b.center - a.center;
    SeparatingAxis best{a.planar};
    const auto consider = [&](vec3 axis, float bias) {
        const vec2 first = project(a, axis);
        const vec2 second = project(b, axis) + glm::dot(offset, axis);
        const float ahead = second.x - first.y;
        const float behind = first.x - second.y;
        const float separation = std::max(ahead, behind);
        if (separation > best.distance + bias) best.offer(separation, ahead >= behind ? axis : -axis);
    };
    for (int i = 0; i < of_a.face_count; ++i) consider(of_a.faces[i], 0);
    for (int i = 0; i < of_b.face_count; ++i) consider(of_b.faces[i], 0);
    for (int i = 0; i < of_a.edge_count && best.distance <= max_distance; ++i) {
        for (int j = 0; j < of_b.edge_count; ++j) {
            const vec3 across = glm::cross(of_a.edges[i], of_b.edges[j]);
            const float sine = glm::length(across);
            if (sine > SeparatingAxis::min_sine) consider(across / sine, SeparatingAxis::edge_bias);
        }
    }
    return best;
}

/// The separating axis test for two boxes, where all fifteen projections follow from the nine cosines between their
/// axes.
SeparatingAxis sat_boxes(const WorldShape& a, const WorldShape& b, float max_distance) {
    const vec3 offset = b.center - a.center;
    const vec3 seen_from_a = offset * a.axes;
    const mat3 cosines(a.axes[0] * b.axes, a.axes[1] * b.axes, a.axes[2] * b.axes);
    const mat3 spread(abs_of(cosines[0]), abs_of(cosines[1]), abs_of(cosines[2]));
    SeparatingAxis best{a.planar};
    const auto consider_faces = [&](const mat3& axes, vec3 separations) {
        for (int i = 0; i < 3; ++i) {
            if (separations[i] > best.distance) best.offer(separations[i], axes[i]);
        }
    };
    consider_faces(a.axes, abs_of(seen_from_a) - a.half - b.half * spread);
    consider_faces(b.axes, abs_of(offset * b.axes) - b.half - spread * a.half);
    for (int i = 0; i < 3 && best.distance <= max_distance; ++i) {
        const int u = (i + 1) % 3;
        const int v = (i + 2) % 3;
        const vec3 own = spread[i];
        const vec3 sines = glm::sqrt(cosines[u] * cosines[u] + cosines[v] * cosines[v]);
        const vec3 separations = abs_of(cosines[u] * seen_from_a[v] - cosines[v] * seen_from_a[u]) -
                                 (spread[v] * a.half[u] + spread[u] * a.half[v]) -
                                 vec3(b.half.y * own.z + b.half.z * own.y, b.half.z * own.x + b.half.x * own.z,
                                      b.half.x * own.y + b.half.y * own.x);
        for (int j = 0; j < 3; ++j) {
            if (sines[j] <= SeparatingAxis::min_sine ||
                separations[j] <= (best.distance + SeparatingAxis::edge_bias) * sines[j])
                continue;
            best.offer(separations[j] / sines[j], glm::normalize(glm::cross(a.axes[i], b.axes[j])));
        }
    }
    if (glm::dot(best.normal, offset) < 0) best.normal = -best.normal;
    return best;
}

/// The separating axis test for a box and a triangle, in the box's own space, where most terms are zero.
SeparatingAxis sat_box_triangle(const WorldShape& box, const WorldShape& triangle, float max_distance) {
    const vec3 first = box.to_local(triangle.center);
    const mat3 corners(first, first + triangle.axes[1] * box.axes, first + triangle.axes[2] * box.axes);
    SeparatingAxis best{box.planar};
    const vec3 normal = triangle.face_normal() * box.axes;
    const float height = glm::dot(first, normal);
    best.offer(std::abs(height) - glm::dot(abs_of(normal), box.half),
               height < 0 ? -triangle.face_normal() : triangle.face_normal());
    const vec3 ahead = glm::min(glm::min(corners[0], corners[1]), corners[2]) - box.half;
    const vec3 behind = -box.half - glm::max(glm::max(corners[0], corners[1]), corners[2]);
    for (int i = 0; i < 3; ++i) {
        if (std::max(ahead[i], behind[i]) > best.distance)
            best.offer(std::max(ahead[i], behind[i]), ahead[i] >= behind[i] ? box.axes[i] : -box.axes[i]);
    }
    // Each lane of these vectors is for the cross product of the edge with one of the box's axes.
    const auto next = [](vec3 v) { return vec3(v.y, v.z, v.x); };
    const auto previous = [](vec3 v) { return vec3(v.z, v.x, v.y); };
    for (int j = 0; j < 3 && best.distance <= max_distance; ++j) {
        const vec3 edge = corners[j == 2 ? 0 : j + 1] - corners[j];
        const vec3 on_edge = glm::cross(edge, corners[j]);
        const vec3 opposite = glm::cross(edge, corners[j == 0 ? 2 : j - 1]);
        const vec3 reach = abs_of(previous(edge)) * next(box.half) + abs_of(next(edge)) * previous(box.half);
        const vec3 low = glm::min(on_edge, opposite);
        const vec3 high = glm::max(on_edge, opposite);
        const vec3 separations = glm::max(low, -high) - reach;
        const vec3 lengths_squared = next(edge * edge) + previous(edge * edge);
        for (int i = 0; i < 3; ++i) {
            // Signed squares keep their order, and spare a root for each axis that loses.
            const float to_beat = best.distance + SeparatingAxis::edge_bias;
            if (separations[i] * std::abs(separations[i]) <= to_beat * std::abs(to_beat) * lengths_squared[i] ||
                lengths_squared[i] <= SeparatingAxis::min_sine * SeparatingAxis::min_sine * length_squared(edge))
                continue;
            const float scale = 1 / std::sqrt(lengths_squared[i]);
            best.offer(separations[i] * scale,
                       box.axes * glm::cross(mat3(1)[i], edge) * (low[i] >= -high[i] ? scale : -scale));
        }
    }
    return best;
}

DistanceResult sat_distance(const WorldShape& a, const WorldShape& b, float max_distance) {
    const SeparatingAxis best = a.kind != Kind::box   ? sat_convex(a, b, max_distance + a.radius + b.radius)
                                : b.kind == Kind::box ? sat_boxes(a, b, max_distance)
                                                      : sat_box_triangle(a, b, max_distance);
    // Two spheres at one place have no axis.
    DistanceResult gap{(best.distance == -large_float ? 0 : best.distance) - a.radius - b.radius, best.normal,
                       b.center};
    if (a.kind <= Kind::capsule && gap.distance <= max_distance) gap.point = witness_point(a, b, gap.normal);
    return gap;
}

DistanceResult distance_to_plane(const WorldShape& a, const WorldShape& plane) {
    const vec3 up = plane.axes[1];
    const vec3 lowest = a.support(-up);
    const float height = glm::dot(lowest - plane.center, up);
    return {height - a.radius, -up, lowest - up * height};
}

DistanceResult sphere_to_cylinder(const WorldShape& sphere, const WorldShape& cylinder) {
    const vec3 local = cylinder.to_local(sphere.center);
    const float across = std::sqrt(local.x * local.x + local.z * local.z);
    const vec3 radial = across > 1e-15F ? vec3(local.x, 0, local.z) / across : vec3(1, 0, 0);
    const vec3 axial(0, std::copysign(1.0F, local.y), 0);
    // How far the center is beyond the side, and beyond the nearer cap.
    const vec2 beyond(across - cylinder.half.x, std::abs(local.y) - cylinder.half.y);
    const bool at_rim = std::min(beyond.x, beyond.y) > 1e-15F;
    const float distance = at_rim ? glm::length(beyond) : std::max(beyond.x, beyond.y);
    const vec3 outward = cylinder.axes * (at_rim                ? (radial * beyond.x + axial * beyond.y) / distance
                                          : beyond.x > beyond.y ? radial
                                                                : axial);
    return {distance - sphere.radius, -outward, sphere.center - outward * distance};
}

/// `shape_separation`, where `a` is not of a later kind than `b`.
DistanceResult ordered_distance(const WorldShape& a, const WorldShape& b, float max_distance) {
    if (b.kind == Kind::plane) return distance_to_plane(a, b);
    if (b.needs_gjk())
        return a.kind == Kind::sphere && b.kind == Kind::cylinder && !a.planar ? sphere_to_cylinder(a, b)
                                                                               : gjk_distance(a, b, max_distance);
    if (a.kind <= Kind::capsule) {
        if (b.kind == Kind::triangle) {
            const float height = glm::dot(b.center - a.center, b.face_normal());
            const float clearance =
                std::abs(height) - std::abs(glm::dot(a.axes[1], b.face_normal())) * a.half.y - a.radius;
            if (clearance > max_distance) return {clearance, height < 0 ? -b.face_normal() : b.face_normal(), b.center};
        }
        // The closest points of cores that cross differ by mere rounding, which gives no normal. SAT handles those.
        const ClosestPoints closest = between_cores(a, b);
        const float span = std::sqrt(closest.distance_squared());
        const float noise = 1e-6F * (max_component(abs_of(a.center)) + a.half.y +
                                     (b.kind == Kind::triangle ? 0 : max_component(b.half)) + 1e-3F);
        if (span > (a.kind == Kind::sphere ? 1e-12F : 4 * noise)) {
            const vec3 normal = (closest.to - closest.from) / span;
            return {span - a.radius - b.radius, normal, closest.to - normal * b.radius};
        }
    }
    return sat_distance(a, b, max_distance);
}

}  // namespace

DistanceResult shape_separation(const WorldShape& a, const WorldShape& b, float max_distance) {
    return a.kind <= b.kind ? ordered_distance(a, b, max_distance) : ordered_distance(b, a, max_distance).reversed();
}

vec3 witness_point(const WorldShape& a, const WorldShape& b, vec3 normal) {
    const vec3 tip = a.closest_in_core(b.closest_in_core(a.support(normal)));
    return tip + normal * (glm::dot(b.support(-normal) - tip, normal) - b.radius);
}

DistanceResult shape_distance(const WorldShape& a, const WorldShape& b, float max_distance) {
    DistanceResult gap = shape_separation(a, b, max_distance);
    if (are_polytopes(a, b) && gap.distance <= max_distance) gap.point = witness_point(a, b, gap.normal);
    return gap;
}

}  // namespace shoal::detail
