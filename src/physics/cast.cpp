#include "physics/cast.hpp"

#include "physics/gap.hpp"
#include "physics/triangle_mesh.hpp"

namespace shoal::detail {
namespace {

using Kind = Solid::Kind;

/// How far a ray goes to a surface, and the normal there. The distance is that of `missed` if it meets none.
struct Entry {
    float distance;
    vec3 normal;
};
constexpr Entry missed{2 * endless, {}};

/// Intersects a ray with a sphere at the origin, or given a ray with its part along an axis removed, with a cylinder
/// about that axis. Going by the ray's closest point keeps a small, far target exact.
Entry into_round(vec3 origin, vec3 direction, float radius) {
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

Entry into_capsule(const Solid& capsule, const Ray& ray, float radius) {
    const vec3 axis = capsule.axes[1];
    const vec3 origin = ray.origin - capsule.centre;
    const float height = glm::dot(origin, axis);
    const float climb = glm::dot(ray.direction, axis);
    const Entry side = into_round(origin - axis * height, ray.direction - axis * climb, radius);
    if (side.distance == missed.distance) return missed;
    const float there = height + climb * side.distance;
    if (std::abs(there) <= capsule.half.y) return side;
    return into_round(origin - axis * std::copysign(capsule.half.y, there), ray.direction, radius);
}

/// Intersects a ray with a box, by the slab method.
Entry into_box(const Solid& box, const Ray& ray) {
    const vec3 origin = box.to_local(ray.origin);
    const vec3 direction = ray.direction * box.axes;
    Entry entry{0, {}};
    float leave = endless;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(direction[axis]) < 1 / endless) {
            if (std::abs(origin[axis]) > box.half[axis]) return missed;
            continue;
        }
        const float far_side = std::copysign(box.half[axis], direction[axis]);
        const float enter = (-far_side - origin[axis]) / direction[axis];
        leave = std::min(leave, (far_side - origin[axis]) / direction[axis]);
        if (enter > entry.distance) entry = {enter, far_side > 0 ? -box.axes[axis] : box.axes[axis]};
    }
    return entry.distance <= leave ? entry : missed;
}

Entry into_plane(const Solid& plane, const Ray& ray, float radius) {
    const float height = glm::dot(ray.origin - plane.centre, plane.axes[1]) - radius;
    const float descent = -glm::dot(ray.direction, plane.axes[1]);
    if (height <= 0) return {0, {}};
    return descent > 0 ? Entry{height / descent, plane.axes[1]} : missed;
}

Entry into_triangle(const Solid& triangle, const Ray& ray) {
    const vec3 normal = triangle.face_normal();
    const float descent = -glm::dot(ray.direction, normal);
    const vec3 origin = ray.origin - triangle.centre;
    if (descent == 0) return missed;
    const float distance = glm::dot(origin, normal) / descent;
    if (distance < 0 || distance > endless) return missed;

    // Each triangle is widened by a rounding error, so that no ray slips between two.
    const vec3 point = origin + ray.direction * distance;
    const float slack = 1e-6F * (distance + largest(glm::abs(triangle.centre)) + largest(glm::abs(point)));
    for (int i = 0; i < 3; ++i) {
        const vec3 side = triangle.axes[(i + 1) % 3] - triangle.axes[i];
        if (glm::dot(glm::cross(side, point - triangle.axes[i]), normal) < -slack * glm::length(side)) return missed;
    }
    return {distance, descent > 0 ? normal : -normal};
}

/// Casts a sphere, or with no radius a ray, at any shape but a mesh.
Entry into_piece(const Solid& piece, const Ray& ray, float radius, float reach) {
    if (piece.kind == Kind::sphere) return into_round(ray.origin - piece.centre, ray.direction, piece.radius + radius);
    if (piece.kind == Kind::capsule) return into_capsule(piece, ray, piece.radius + radius);
    if (piece.kind == Kind::plane) return into_plane(piece, ray, radius);
    if (radius == 0) return piece.kind == Kind::box ? into_box(piece, ray) : into_triangle(piece, ray);
    const auto impact = first_impact(Solid::ball(ray.origin, radius, piece.planar), ray.direction, reach, piece);
    return impact ? Entry{impact->time, -impact->gap.normal} : missed;
}

/// Keeps the closest of the hits that it is offered within `reach`. A tie goes to the lower triangle.
struct Least {
    float reach;
    std::optional<Hit> hit;

    void offer(const Hit& other) {
        if (!(other.distance <= reach) || (hit && other.distance == reach && other.triangle > hit->triangle)) return;
        hit = other;
        reach = other.distance;
    }
};

Hit hit_of(const Gap& gap, std::uint32_t triangle) { return {{}, gap.distance, gap.point, -gap.normal, triangle}; }

}  // namespace

std::optional<Hit> cast_at(const Solid& solid, const Ray& ray, float radius, float reach) {
    reach = std::min(reach, endless);
    Least least{reach, {}};
    const auto try_piece = [&](const Solid& piece, std::uint32_t number) {
        const auto [distance, normal] = into_piece(piece, ray, radius, reach);
        if (distance > 0) {
            least.offer({{}, distance, ray.origin + ray.direction * distance - normal * radius, normal, number});
        } else {
            least.offer({{}, 0, ray.origin, -ray.direction, number});
        }
        return least.reach;
    };
    if (solid.kind == Kind::mesh) {
        solid.mesh->tree().each_on_ray(solid.to_local(ray.origin) / solid.half, ray.direction * solid.axes / solid.half,
                                       radius / glm::abs(solid.half), reach, 1, [&](std::uint32_t number) {
                                           return solid.mesh->with_triangle(solid, number, try_piece);
                                       });
    } else {
        try_piece(solid, 0);
    }
    return least.hit;
}

std::optional<Hit> nearest_on(const Solid& solid, vec3 point, float reach) {
    const Solid probe = Solid::ball(point, 0, solid.planar);
    Least least{reach, {}};
    const auto try_piece = [&](const Solid& piece, std::uint32_t number) {
        least.offer(hit_of(gap_between(probe, piece), number));
        return least.reach;
    };
    if (solid.kind == Kind::mesh) {
        const float shrink = 1.0001F / smallest(glm::abs(solid.half));
        solid.mesh->tree().each_near(solid.to_local(point) / solid.half, reach * shrink, 1, [&](std::uint32_t place) {
            return solid.mesh->with_triangle(solid, place, try_piece) * shrink;
        });
    } else {
        try_piece(solid, 0);
    }
    return least.hit;
}

std::optional<Hit> touch_on(const Solid& solid, const Solid& probe, vec3 travel) {
    const Aabb bounds = solid.kind == Kind::mesh ? probe.bounds() : Aabb{};
    Least deepest{0, {}};
    each_piece(solid, bounds, [&](const Solid& piece, std::uint32_t number) {
        deepest.offer(hit_of(gap_between(probe, piece, 0), number));
    });
    if (deepest.hit || travel == vec3(0)) return deepest.hit;

    Least first{1, {}};
    each_piece(solid, bounds.swept(-travel), [&](const Solid& piece, std::uint32_t number) {
        const auto impact = first_impact(probe.moved(-travel), travel, 1, piece);
        if (impact) first.offer({{}, impact->time, impact->gap.point, -impact->gap.normal, number});
    });
    if (first.hit) first.hit->distance = 0;
    return first.hit;
}

}  // namespace shoal::detail
