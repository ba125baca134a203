#include "physics/gap.hpp"

namespace shoal::detail {
namespace {

using Kind = Solid::Kind;

/// The closest points of two cores: `from` in the first and `to` in the second.
struct Bridge {
    vec3 from;
    vec3 to;

    float span_squared() const { return length_squared(to - from); }
};

/// The closest points of two segments, each of which runs from its centre minus its half to its centre plus its half.
Bridge between_segments(vec3 centre_a, vec3 half_a, vec3 centre_b, vec3 half_b) {
    const vec3 offset = centre_b - centre_a;
    const vec3 across = glm::cross(half_a, half_b);
    const auto onto = [](vec3 point, vec3 half) {
        return std::clamp(glm::dot(point, half) / length_squared(half), -1.0F, 1.0F);
    };
    const bool parallel = length_squared(across) <= 1e-10F * length_squared(half_a) * length_squared(half_b);
    const float lines_meet = parallel ? 0 : glm::dot(glm::cross(offset, half_b), across) / length_squared(across);
    const float t = onto(half_a * std::clamp(lines_meet, -1.0F, 1.0F) - offset, half_b);
    const float s = onto(offset + half_b * t, half_a);
    return {centre_a + half_a * s, centre_b + half_b * t};
}

/// The point of a segment that is closest to a box.
///
/// The slope of the squared distance to a box rises along a line, and is linear between the places where the line
/// crosses the plane of a face. So its zero can be bracketed, and then interpolated.
vec3 nearest_to_box(vec3 centre, vec3 half, const Solid& box) {
    const vec3 start = box.to_local(centre);
    const vec3 along = half * box.axes;
    const auto slope_at = [&](float t) {
        const vec3 point = start + along * t;
        return vec2(t, glm::dot(along, point - glm::clamp(point, -box.half, box.half)));
    };
    vec2 low = slope_at(-1);
    vec2 high = slope_at(1);
    if (low.y >= 0) return centre - half;
    if (high.y <= 0) return centre + half;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        if (along[axis] == 0) continue;
        const float t = ((face % 2 == 0 ? box.half : -box.half)[axis] - start[axis]) / along[axis];
        if (t <= low.x || t >= high.x) continue;
        const vec2 there = slope_at(t);
        (there.y < 0 ? low : high) = there;
    }
    return centre + half * (low.x + (high.x - low.x) * (low.y / (low.y - high.y)));
}

Bridge segment_to_triangle(vec3 centre, vec3 half, const Solid& triangle) {
    const auto from = [&](vec3 point) { return Bridge{point, triangle.nearest_in_core(point)}; };
    Bridge best = from(centre - half);
    const auto consider = [&](const Bridge& other) {
        if (other.span_squared() < best.span_squared()) best = other;
    };
    consider(from(centre + half));
    const vec3 normal = triangle.face_normal();
    const float height = glm::dot(triangle.centre - centre, normal);
    const float rise = glm::dot(half, normal);
    if (std::abs(height) < std::abs(rise)) consider(from(centre + half * (height / rise)));
    for (int i = 0; i < 3; ++i) {
        const vec3 side = (triangle.axes[(i + 1) % 3] - triangle.axes[i]) * 0.5F;
        consider(between_segments(centre, half, triangle.centre + triangle.axes[i] + side, side));
    }
    return best;
}

/// The closest points of two convex cores, where `a` is a sphere or a capsule.
Bridge between_cores(const Solid& a, const Solid& b) {
    if (a.kind == Kind::sphere) return {a.centre, b.nearest_in_core(a.centre)};
    const vec3 half = a.axes[1] * a.half.y;
    if (b.kind == Kind::capsule) return between_segments(a.centre, half, b.centre, b.axes[1] * b.half.y);
    if (b.kind == Kind::triangle) return segment_to_triangle(a.centre, half, b);
    const vec3 point = nearest_to_box(a.centre, half, b);
    return {point, b.nearest_in_core(point)};
}

/// The unit face normals and edge directions of a core, from which the separating axis test takes its axes.
struct Directions {
    explicit Directions(const Solid& solid) : faces(solid.axes), edges(solid.axes) {
        if (solid.kind == Kind::box) {
            face_count = edge_count = 3;
        } else if (solid.kind == Kind::capsule) {
            face_count = edge_count = 1;
            edges[0] = solid.axes[1];
        } else if (solid.kind == Kind::triangle) {
            face_count = 1;
            edge_count = 3;
            faces[0] = solid.face_normal();
            for (int i = 0; i < 3; ++i) edges[i] = glm::normalize(solid.axes[(i + 1) % 3] - solid.axes[i]);
        }
    }

    mat3 faces;
    mat3 edges;
    int face_count = 0;
    int edge_count = 0;
};

/// Projects a core on a direction. Returns the interval's low and high ends, relative to the shape's centre.
vec2 shadow(const Solid& solid, vec3 direction) {
    const vec3 along = direction * solid.axes;
    if (solid.kind == Kind::triangle) return {smallest(along), largest(along)};
    const float half = glm::dot(glm::abs(along), solid.half);
    return {-half, half};
}

/// The best axis so far of a separating axis test (SAT). The test looks, among the face normals and the cross products
/// of two edges, for the axis that separates two cores most.
struct BestAxis {
    /// An edge axis must win by this much. Two faces that lie on each other tie with the axes across their edges, which
    /// are less exact.
    static constexpr float edge_handicap = 1e-4F;
    /// Two edges whose angle has a smaller sine count as parallel, and give no axis.
    static constexpr float least_sine = 3e-3F;

    bool planar;
    float distance = -endless;
    vec3 normal{0, 1, 0};

    void offer(float parting, vec3 axis) {
        if (planar && std::abs(axis.z) > 0.99F) return;
        distance = parting;
        normal = axis;
    }
};

/// The separating axis test for any two convex cores.
BestAxis axis_of_any(const Solid& a, const Solid& b, float enough) {
    const Directions of_a(a);
    const Directions of_b(b);
    const vec3 offset = b.centre - a.centre;
    BestAxis best{a.planar};
    const auto consider = [&](vec3 axis, float handicap) {
        const vec2 first = shadow(a, axis);
        const vec2 second = shadow(b, axis) + glm::dot(offset, axis);
        const float ahead = second.x - first.y;
        const float behind = first.x - second.y;
        const float parting = std::max(ahead, behind);
        if (parting > best.distance + handicap) best.offer(parting, ahead >= behind ? axis : -axis);
    };
    for (int i = 0; i < of_a.face_count; ++i) consider(of_a.faces[i], 0);
    for (int i = 0; i < of_b.face_count; ++i) consider(of_b.faces[i], 0);
    for (int i = 0; i < of_a.edge_count && best.distance <= enough; ++i) {
        for (int j = 0; j < of_b.edge_count; ++j) {
            const vec3 across = glm::cross(of_a.edges[i], of_b.edges[j]);
            const float sine = glm::length(across);
            if (sine > BestAxis::least_sine) consider(across / sine, BestAxis::edge_handicap);
        }
    }
    return best;
}

/// The separating axis test for two boxes, where all fifteen projections follow from the nine cosines between their
/// axes.
BestAxis axis_of_boxes(const Solid& a, const Solid& b, float enough) {
    const vec3 offset = b.centre - a.centre;
    const vec3 seen_from_a = offset * a.axes;
    const mat3 cosines(a.axes[0] * b.axes, a.axes[1] * b.axes, a.axes[2] * b.axes);
    const mat3 spread(glm::abs(cosines[0]), glm::abs(cosines[1]), glm::abs(cosines[2]));
    BestAxis best{a.planar};
    const auto consider_faces = [&](const mat3& axes, vec3 partings) {
        for (int i = 0; i < 3; ++i) {
            if (partings[i] > best.distance) best.offer(partings[i], axes[i]);
        }
    };
    consider_faces(a.axes, glm::abs(seen_from_a) - a.half - b.half * spread);
    consider_faces(b.axes, glm::abs(offset * b.axes) - b.half - spread * a.half);
    for (int i = 0; i < 3 && best.distance <= enough; ++i) {
        const int u = (i + 1) % 3;
        const int v = (i + 2) % 3;
        const vec3 own = spread[i];
        const vec3 sines = glm::sqrt(cosines[u] * cosines[u] + cosines[v] * cosines[v]);
        const vec3 partings = glm::abs(cosines[u] * seen_from_a[v] - cosines[v] * seen_from_a[u]) -
                              (spread[v] * a.half[u] + spread[u] * a.half[v]) -
                              vec3(b.half.y * own.z + b.half.z * own.y, b.half.z * own.x + b.half.x * own.z,
                                   b.half.x * own.y + b.half.y * own.x);
        for (int j = 0; j < 3; ++j) {
            if (sines[j] <= BestAxis::least_sine || partings[j] <= (best.distance + BestAxis::edge_handicap) * sines[j])
                continue;
            best.offer(partings[j] / sines[j], glm::normalize(glm::cross(a.axes[i], b.axes[j])));
        }
    }
    if (glm::dot(best.normal, offset) < 0) best.normal = -best.normal;
    return best;
}

Gap along_best_axis(const Solid& a, const Solid& b, float enough) {
    const bool boxes = a.kind == Kind::box && b.kind == Kind::box;
    const BestAxis best = boxes ? axis_of_boxes(a, b, enough) : axis_of_any(a, b, enough + a.radius + b.radius);
    // Two spheres at one place have no axis.
    Gap gap{(best.distance == -endless ? 0 : best.distance) - a.radius - b.radius, best.normal, b.centre};
    if (gap.distance > enough) return gap;

    const vec3 tip = a.nearest_in_core(b.nearest_in_core(a.support(gap.normal)));
    gap.point = tip + gap.normal * (glm::dot(b.support(-gap.normal) - tip, gap.normal) - b.radius);
    return gap;
}

Gap to_plane(const Solid& a, const Solid& plane) {
    const vec3 up = plane.axes[1];
    const vec3 lowest = a.support(-up);
    const float height = glm::dot(lowest - plane.centre, up);
    return {height - a.radius, -up, lowest - up * height};
}

/// `shape_distance`, where `a` is not of a later kind than `b`.
Gap ordered_gap(const Solid& a, const Solid& b, float enough) {
    if (b.kind == Kind::plane) return to_plane(a, b);
    if (a.kind <= Kind::capsule) {
        // The closest points of cores that cross differ by mere rounding, which gives no normal. SAT handles those.
        const Bridge bridge = between_cores(a, b);
        const float span = std::sqrt(bridge.span_squared());
        const float noise = 1e-6F * (largest(glm::abs(a.centre)) + a.half.y + largest(b.half) + 1e-3F);
        if (span > (a.kind == Kind::sphere ? 1e-12F : 4 * noise)) {
            const vec3 normal = (bridge.to - bridge.from) / span;
            return {span - a.radius - b.radius, normal, bridge.to - normal * b.radius};
        }
    }
    return along_best_axis(a, b, enough);
}

}  // namespace

Gap gap_between(const Solid& a, const Solid& b, float enough) {
    return a.kind <= b.kind ? ordered_gap(a, b, enough) : ordered_gap(b, a, enough).reversed();
}

// Conservative advancement: the shapes cannot touch before their gap along the normal has closed.
std::optional<Impact> first_impact(const Solid& a, vec3 velocity, float until, const Solid& b) {
    constexpr int most_steps = 32;
    float time = 0;
    for (int step = 0;; ++step) {
        const Solid now = a.moved(velocity * time);
        const Gap gap = gap_between(now, b);
        const float near_enough = step == 0 ? 0 : 1e-5F + 1e-6F * largest(glm::abs(now.centre));
        if (gap.distance <= near_enough || step == most_steps) return Impact{time, gap};
        const float closing = glm::dot(velocity, gap.normal);
        if (closing <= 0 || gap.distance > closing * (until - time)) return std::nullopt;
        time += gap.distance / closing;
    }
}

}  // namespace shoal::detail
