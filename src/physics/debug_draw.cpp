#include <shoal/math/trig.hpp>
#include <shoal/physics/body.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/events/collision_events.hpp"
#include "physics/joints/joint_drawing.hpp"
#include "physics/narrow_phase/contact.hpp"
#include "physics/shapes/shape_cache.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace {

using detail::WorldShape;

constexpr std::size_t max_outlines = 10'000;

constexpr vec4 static_color{0.65F, 0.7F, 0.75F, 1};
constexpr vec4 awake_color{0.3F, 1, 0.4F, 1};
constexpr vec4 asleep_color{0.35F, 0.55F, 1, 1};
constexpr vec4 contact_color{1, 0.25F, 0.2F, 1};

/// Draws the outline of one collider, from points in its own space.
struct OutlineDrawer {
    const DebugDraw& lines;
    const WorldShape& shape;
    vec4 color;

    void line(vec3 from, vec3 to) const { lines.line(shape.to_world(from), shape.to_world(to), color); }

    /// Draws a half circle of the shape's radius, from direction `u` over `v` to the opposite of `u`.
    void half_circle(vec3 center, vec3 u, vec3 v) const {
        const float radius = shape.kind == WorldShape::Kind::cylinder ? shape.half.x : shape.radius;
        constexpr int steps = 8;
        static const auto points = [] {
            std::array<vec2, steps + 1> all;
            for (int i = 0; i <= steps; ++i) {
                const float angle = math::pi * static_cast<float>(i) / steps;
                all[static_cast<std::size_t>(i)] = {math::cos(angle), math::sin(angle)};
            }
            return all;
        }();
        const auto at = [&](std::size_t i) { return center + (u * points[i].x + v * points[i].y) * radius; };
        for (std::size_t i = 0; i < steps; ++i) line(at(i), at(i + 1));
    }

    /// Draws a sphere or a capsule.
    void round() const {
        const mat3 axes(1);
        for (const float side : {1.0F, -1.0F}) {
            const vec3 end = axes[1] * (side * shape.half.y);
            for (const vec3 across : {axes[0], axes[2]}) {
                half_circle(end, across, axes[1] * side);
                if (shape.half.y > 0) line(across * (side * shape.radius) + end, across * (side * shape.radius) - end);
            }
            half_circle(end, axes[0], axes[2] * side);
            if (shape.half.y > 0) half_circle(end, axes[0], axes[2] * -side);
        }
    }

    void cylinder() const {
        const mat3 axes(1);
        const vec3 end = axes[1] * shape.half.y;
        for (const float side : {1.0F, -1.0F}) {
            for (const vec3 middle : {end, -end}) half_circle(middle, axes[0], axes[2] * side);
            for (const vec3 across : {axes[0], axes[2]})
                line(across * (side * shape.half.x) + end, across * (side * shape.half.x) - end);
        }
    }

    void hull() const {
        const detail::Hull& own = shape.hull();
        for (const detail::Hull::Face& face : own.faces()) {
            std::uint8_t last = own.corners_of(face).back();
            for (const std::uint8_t corner : own.corners_of(face)) {
                if (last < corner) line(own.vertices()[last] * shape.half, own.vertices()[corner] * shape.half);
                last = corner;
            }
        }
    }

    /// Draws a valid height field as a grid of up to 128 lines each way.
    void heights(const HeightField& field) const {
        const ivec2 last(field.columns - 1, field.heights.size() / field.columns - 1);
        const int step = (std::max(last.x, last.y) + 127) / 128;
        const auto at = [&](ivec2 place) {
            place = glm::min(place, last);
            const vec2 flat = vec2(place) - vec2(last) / 2.0F;
            return vec3(flat.x, field.heights[place.y * (last.x + 1) + place.x], flat.y) * shape.half;
        };
        for (int z = 0; z < last.y + step; z += step) {
            for (int x = 0; x < last.x + step; x += step) {
                if (x < last.x) line(at({x, z}), at({x + step, z}));
                if (z < last.y) line(at({x, z}), at({x, z + step}));
            }
        }
    }

    /// Draws a plane as a grid around its origin.
    void grid() const {
        constexpr float half = 20;
        for (int i = -10; i <= 10; ++i) {
            const float at = static_cast<float>(i) * half / 10;
            line({at, 0, -half}, {at, 0, half});
            line({-half, 0, at}, {half, 0, at});
        }
    }

    void triangles(const CollisionMesh& mesh) const {
        const std::size_t count = std::min(mesh.indices.size() / 3, DebugDraw::max_lines / 6) * 3;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t from = mesh.indices[i];
            const std::uint32_t to = mesh.indices[i - i % 3 + (i + 1) % 3];
            if (std::max(from, to) < mesh.vertices.size())
                line(mesh.vertices[from] * shape.half, mesh.vertices[to] * shape.half);
        }
    }
};

void mark_contacts(const World& world, const DebugDraw& lines) {
    std::size_t marks = 0;
    const auto mark = [&](vec3 point, vec3 normal) {
        if (++marks > max_outlines) return;
        const vec3 across = detail::perpendicular_to(normal) * 0.05F;
        for (const vec3 arm : {normal * 0.12F, across, glm::cross(normal, across)})
            lines.line(point - arm, point + arm, contact_color);
    };
    if (const auto* contacts = world.try_singleton<detail::Contacts>()) {
        std::vector<std::span<const detail::Contact>> lists{contacts->all};
        for (const detail::CowPage<detail::Contact>& page : contacts->sleeping.pages()) lists.push_back(page.items());
        for (const std::span<const detail::Contact> list : lists) {
            for (const detail::Contact& contact : list) {
                for (const detail::ContactPoint& point : contact.used()) {
                    if (point.impulse > 0 || point.distance <= 0) mark(contact.origin + point.arm, contact.normal);
                }
            }
        }
    }
    if (const auto* touching = world.try_singleton<detail::Touching>()) {
        for (const detail::TouchList& list : touching->lists) {
            for (const detail::Touch& touch : list.touches) mark(touch.collision.point, touch.collision.normal);
        }
    }
}

}  // namespace

void draw_colliders(const World& world, const DebugDraw& lines) {
    if (!lines.enabled) return;
    const detail::PoseResolver poses(world);
    const detail::StepContext context(world);
    const auto draw = [&](Entity entity, const Collider& collider) {
        const detail::WorldFrame frame = poses.world_frame(entity);
        const detail::EntityPose& pose = frame.pose;
        const bool needs_geometry = detail::needs_preparing(collider.shape);
        const detail::PreparedShape* const prepared =
            needs_geometry ? world.cache<detail::ShapeCache>().find(entity, collider.shape, context) : nullptr;
        if (!is_valid(pose) || (needs_geometry && !prepared)) return;
        WorldShape shape = WorldShape::of(collider, pose, prepared, context.planar);
        shape.axes = glm::mat3_cast(detail::normalized_rotation(pose.rotation));
        // Outlines are a little too large, since lines that lie in a drawn surface would flicker (z-fighting).
        constexpr float swell = 1.03F;
        if (shape.is_convex()) shape.half *= swell;
        shape.radius *= swell;
        OutlineDrawer drawer{lines, shape, static_color};
        if (frame.body) drawer.color = world.get<Body>(frame.body).asleep() ? asleep_color : awake_color;
        if (collider.trigger) drawer.color = DebugDraw::yellow;
        if (collider.shape <= Shape::capsule) drawer.round();
        if (collider.shape == Shape::box)
            detail::each_edge_of_box(-shape.half, shape.half, [&](vec3 from, vec3 to) { drawer.line(from, to); });
        if (collider.shape == Shape::plane) drawer.grid();
        if (collider.shape == Shape::cylinder) drawer.cylinder();
        if (collider.shape == Shape::hull) drawer.hull();
        if (collider.shape == Shape::mesh) drawer.triangles(**world.cache<detail::ShapeCache>().mesh_of(entity));
        if (collider.shape == Shape::height_field) drawer.heights(world.get<HeightField>(entity));
    };
    std::size_t drawn = 0;
    world.query<const Collider>().each([&](Entity entity, const Collider& collider) {
        if (drawn++ < max_outlines) draw(entity, collider);
    });
}

void draw_contacts(const World& world, const DebugDraw& lines) {
    if (!lines.enabled) return;
    detail::mark_joints(world, lines, max_outlines);
    detail::mark_wheels(world, lines, max_outlines);
    mark_contacts(world, lines);
}

}  // namespace shoal
