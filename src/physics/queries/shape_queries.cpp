#include "physics/queries/shape_queries.hpp"

#include "physics/narrow_phase/distance.hpp"
#include "physics/narrow_phase/time_of_impact.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

using Kind = WorldShape::Kind;

/// How far a ray goes to a surface, and the normal there. The distance is that of `missed` if it meets none.
struct RayHit {
    float distance;
    vec3 normal;
};
constexpr RayHit missed{2 * large_float, {}};

/// Intersects a ray with a sphere at the origin, or given a ray with its part along an axis removed, with a cylinder
/// about that axis. Going by the ray's closest point keeps a small, far target exact.
RayHit ray_sphere(vec3 origin, vec3 direction, float radius) {
    const float pace = length_squared(direction);
    if (length_squared(origin) <= radius * radius) return {0, -direction};
    if (pace < 1e-12F) return missed;
    const float passing = -glm::dot(origin, direction) / pace;
    const vec3 nearest = origin + direction * passing;
    const float room = radius * radius - length_squared(nearest);
    if (passing < 0 || room < 0) return missed;
    const float early = std::sqrt(room / pace);
    return {std::max(passing - early, 0.0F), (nearest - direction * early) / radius};
}

RayHit ray_capsule(const WorldShape& capsule, const Ray& ray, float radius) {
    const vec3 axis = capsule.axes[1];
    const vec3 origin = ray.origin - capsule.center;
    const float height = glm::dot(origin, axis);
    const float climb = glm::dot(ray.direction, axis);
    const RayHit side = ray_sphere(origin - axis * height, ray.direction - axis * climb, radius);
    if (side.distance == missed.distance) return missed;
    const float there = height + climb * side.distance;
    if (std::abs(there) <= capsule.half.y) return side;
    return ray_sphere(origin - axis * std::copysign(capsule.half.y, there), ray.direction, radius);
}

/// Intersects a ray with a box, by the slab method.
RayHit ray_box(const WorldShape& box, const Ray& ray) {
    const vec3 origin = box.to_local(ray.origin);
    const vec3 direction = ray.direction * box.axes;
    RayHit hit{0, {}};
    float leave = large_float;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(direction[axis]) < 1 / large_float) {
            if (std::abs(origin[axis]) > box.half[axis]) return missed;
            continue;
        }
        const float far_side = std::copysign(box.half[axis], direction[axis]);
        const float enter = (-far_side - origin[axis]) / direction[axis];
        leave = std::min(leave, (far_side - origin[axis]) / direction[axis]);
        if (enter > hit.distance) hit = {enter, far_side > 0 ? -box.axes[axis] : box.axes[axis]};
    }
    return hit.distance <= leave ? hit : missed;
}

RayHit ray_cylinder(const WorldShape& cylinder, const Ray& ray) {
    const vec3 origin = cylinder.to_local(ray.origin);
    const vec3 direction = ray.direction * cylinder.axes;
    const vec3 flat(1, 0, 1);
    const RayHit side = ray_sphere(origin * flat, direction * flat, cylinder.half.x);
    if (side.distance == missed.distance) return missed;
    const float height = origin.y + direction.y * side.distance;
    if (std::abs(height) <= cylinder.half.y) return {side.distance, cylinder.axes * side.normal};
    if (height * direction.y >= 0) return missed;
    const float distance = (std::copysign(cylinder.half.y, height) - origin.y) / direction.y;
    const bool meets_cap = length_squared((origin + direction * distance) * flat) <= cylinder.half.x * cylinder.half.x;
    return meets_cap ? RayHit{distance, height > 0 ? cylinder.axes[1] : -cylinder.axes[1]} : missed;
}

/// Intersects a ray with a hull, by clipping it against the plane of each face.
RayHit ray_hull(const WorldShape& hull, const Ray& ray) {
    const vec3 origin = hull.to_local(ray.origin) / hull.half;
    const vec3 direction = ray.direction * hull.axes / hull.half;
    // The hull is widened by a rounding error, so that no ray slips between two that are flush.
    const float slack = 1e-6F * max_component(abs_of(origin)) +
                        2e-7F * max_component(abs_of(hull.center)) / max_component(abs_of(hull.half));
    RayHit hit{0, {0, 1, 0}};
    float enter = 0;
    float leave = large_float;
    for (const Hull::Face& face : hull.hull().faces()) {
        const float height = glm::dot(origin, face.normal) - face.offset;
        const float descent = -glm::dot(direction, face.normal);
        if (descent > 0) {
            enter = std::max(enter, (height - slack) / descent);
            if (height > hit.distance * descent) hit = {height / descent, face.normal};
        } else if (height > slack) {
            return missed;
        } else if (descent < 0) {
            leave = std::min(leave, (height - slack) / descent);
        }
    }
    return enter <= leave ? RayHit{hit.distance, hull.axes * glm::normalize(hit.normal / hull.half)} : missed;
}

RayHit ray_plane(const WorldShape& plane, const Ray& ray, float radius) {
    const float height = glm::dot(ray.origin - plane.center, plane.axes[1]) - radius;
    const float descent = -glm::dot(ray.direction, plane.axes[1]);
    if (height <= 0) return {0, {}};
    return descent > 0 ? RayHit{height / descent, plane.axes[1]} : missed;
}

RayHit ray_triangle(const WorldShape& triangle, const Ray& ray) {
    const vec3 normal = triangle.face_normal();
    const float descent = -glm::dot(ray.direction, normal);
    const vec3 origin = ray.origin - triangle.center;
    if (descent == 0) return missed;
    const float distance = glm::dot(origin, normal) / descent;
    if (distance < 0 || distance > large_float) return missed;

    // Each triangle is widened by a rounding error, so that no ray slips between two.
    const vec3 point = origin + ray.direction * distance;
    const float slack = 1e-6F * (distance + max_component(abs_of(triangle.center)) + max_component(abs_of(point)));
    for (int i = 0; i < 3; ++i) {
        const vec3 side = triangle.axes[(i + 1) % 3] - triangle.axes[i];
        if (glm::dot(glm::cross(side, point - triangle.axes[i]), normal) < -slack * glm::length(side)) return missed;
    }
    return {distance, descent > 0 ? normal : -normal};
}

/// A cast goes a little past its reach, so that rounding cannot lose a tie to the order of a tree.
float past(float reach) { return reach * 1.001F + 1e-3F; }

/// Casts a sphere, or with no radius a ray, at a convex shape or a plane.
RayHit cast_at_piece(const WorldShape& piece, const Ray& ray, float radius, float reach) {
    if (piece.kind == Kind::sphere) return ray_sphere(ray.origin - piece.center, ray.direction, piece.radius + radius);
    if (piece.kind == Kind::capsule) return ray_capsule(piece, ray, piece.radius + radius);
    if (piece.kind == Kind::plane) return ray_plane(piece, ray, radius);
    if (radius == 0 && piece.needs_gjk())
        return piece.kind == Kind::hull ? ray_hull(piece, ray) : ray_cylinder(piece, ray);
    if (radius == 0) return piece.kind == Kind::box ? ray_box(piece, ray) : ray_triangle(piece, ray);
    const auto impact =
        time_of_impact(WorldShape::sphere(ray.origin, radius, piece.planar), ray.direction, past(reach), piece);
    return impact ? RayHit{impact->time, -impact->gap.normal} : missed;
}

/// Keeps the closest of the hits that it is offered within `reach`. A tie goes to the lower triangle.
struct ClosestHit {
    float reach;
    std::optional<Hit> hit;

    void offer(const Hit& other) {
        if (!(other.distance <= reach) || (hit && other.distance == reach && other.triangle > hit->triangle)) return;
        hit = other;
        reach = other.distance;
    }
};

Hit hit_of(const DistanceResult& gap, std::uint32_t triangle) {
    return {{}, gap.distance, gap.point, -gap.normal, triangle};
}

}  // namespace

std::optional<Hit> cast_at_shape(const WorldShape& shape, const Ray& ray, float radius, float reach) {
    reach = std::min(reach, large_float);
    ClosestHit closest{reach, {}};
    const auto try_piece = [&](const WorldShape& piece, std::uint32_t triangle) {
        const auto [distance, normal] = cast_at_piece(piece, ray, radius, reach);
        if (distance > 0) {
            closest.offer({{}, distance, ray.origin + ray.direction * distance - normal * radius, normal, triangle});
        } else {
            closest.offer({{}, 0, ray.origin, -ray.direction, triangle});
        }
        return closest.reach;
    };
    if (shape.kind == Kind::concave) {
        shape.concave().each_on_ray(shape, ray, vec3(0), radius, reach, try_piece);
    } else {
        try_piece(shape, 0);
    }
    return closest.hit;
}

std::optional<Hit> cast_convex_at(const WorldShape& shape, const WorldShape& probe, vec3 direction, float reach) {
    ClosestHit closest{std::min(reach, large_float), {}};
    const auto try_piece = [&](const WorldShape& piece, std::uint32_t part) {
        if (const auto impact = time_of_impact(probe, direction, past(closest.reach), piece))
            closest.offer({{}, impact->time, impact->gap.point, -impact->gap.normal, part});
        return closest.reach;
    };
    if (shape.kind == Kind::concave) {
        const Bounds box = probe.bounds();
        shape.concave().each_on_ray(shape, {box.center(), direction}, box.sides() * 0.5F, 0, closest.reach, try_piece);
    } else {
        try_piece(shape, 0);
    }
    return closest.hit;
}

std::optional<Hit> closest_point_on(const WorldShape& shape, vec3 point, float reach) {
    const WorldShape probe = WorldShape::sphere(point, 0, shape.planar);
    ClosestHit closest{reach, {}};
    const auto try_piece = [&](const WorldShape& piece, std::uint32_t triangle) {
        closest.offer(hit_of(shape_distance(probe, piece), triangle));
        return closest.reach;
    };
    if (shape.kind == Kind::concave) {
        shape.concave().each_near(shape, point, reach, try_piece);
    } else {
        try_piece(shape, 0);
    }
    return closest.hit;
}

std::optional<Hit> overlap_or_sweep(const WorldShape& shape, const WorldShape& probe, vec3 travel) {
    const Bounds bounds = shape.kind == Kind::concave ? probe.bounds() : empty_bounds;
    ClosestHit deepest{0, {}};
    if (shape.kind == Kind::concave && probe.kind == Kind::sphere) {
        // A search for the closest point passes over most of the triangles that a large sphere covers.
        deepest.hit = closest_point_on(shape, probe.center, probe.radius);
        if (deepest.hit) deepest.hit->distance -= probe.radius;
    } else {
        each_piece(shape, bounds, [&](const WorldShape& piece, std::uint32_t triangle) {
            deepest.offer(hit_of(shape_distance(probe, piece, 0), triangle));
        });
    }
    if (deepest.hit || travel == vec3(0)) return deepest.hit;

    ClosestHit first{1, {}};
    each_piece(shape, bounds.swept(-travel), [&](const WorldShape& piece, std::uint32_t triangle) {
        const auto impact = time_of_impact(probe.moved(-travel), travel, 1, piece);
        if (impact) first.offer({{}, impact->time, impact->gap.point, -impact->gap.normal, triangle});
    });
    if (first.hit) first.hit->distance = 0;
    return first.hit;
}

}  // namespace shoal::detail
