#include "physics/shapes/terrain_shape.hpp"

#include <shoal/core/detail/glue.hpp>

#include "physics/support/hash_words.hpp"
#include "physics/validation.hpp"

namespace shoal {

void TerrainPieces::add_triangle(std::uint32_t id, vec3 a, vec3 b, vec3 c) const {
    if (detail::within_limit(a) && detail::within_limit(b) && detail::within_limit(c))
        visit_(detail::WorldShape::triangle(a, b - a, c - a, planar_), id);
}

void TerrainPieces::add(std::uint32_t id, const Collider& shape, vec3 position, quat rotation) const {
    if (const auto piece = detail::place_convex(shape, position, rotation, planar_)) visit_(*piece, id);
}

void TerrainPieces::add(std::uint32_t id, const ConvexHull& shape, vec3 position, quat rotation) const {
    if (const auto piece = detail::place_convex(shape, position, rotation, planar_)) visit_(*piece, id);
}

Entity terrain_entity(World& world) {
    const auto tagged = world.query<With<TerrainTag>, Including<Disabled>>();
    return tagged.empty() ? world.spawn(TerrainTag{}, Collider{.shape = Shape::terrain}) : tagged.entities().front();
}

namespace detail {

TerrainSlot& TerrainSlot::of(World& world) {
    if (!world.has_singleton<TerrainSlot>()) Glue::attach_all(world.set_singleton(TerrainSlot()));
    return world.singleton<TerrainSlot>();
}

std::optional<std::uint64_t> terrain_revision(const World& world) {
    const auto* const slot = world.try_singleton<const TerrainSlot>();
    return slot && slot->revision ? slot->revision(world) : std::nullopt;
}

TerrainShape::TerrainShape(const World& world, const TerrainSlot& slot) : world_(world), pieces_(slot.pieces) {
    bounds_ = {glm::max(slot.bounds.low, -physics_limit), glm::min(slot.bounds.high, physics_limit)};
}

void TerrainShape::each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const {
    if (!box.overlaps(bounds_)) return;
    Bounds inside{glm::max(box.low, bounds_.low), glm::min(box.high, bounds_.high)};
    const Bounds largest = Bounds::around(inside.center(), vec3(max_terrain_box / 2));
    inside = {glm::max(inside.low, largest.low), glm::min(inside.high, largest.high)};
    pieces_(world_, inside, TerrainPieces(visit, whole.planar));
}

void TerrainShape::each_on_ray(const WorldShape& whole, const Ray& ray, vec3 half, float radius, float reach,
                               Test test) const {
    half += radius;
    float enter = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(ray.direction[axis]) < 1 / large_float) continue;
        const float low = (bounds_.low[axis] - half[axis] - ray.origin[axis]) / ray.direction[axis];
        const float high = (bounds_.high[axis] + half[axis] - ray.origin[axis]) / ray.direction[axis];
        enter = std::max(enter, std::min(low, high));
        reach = std::min(reach, std::max(low, high));
    }
    const float stride = std::clamp(2 * max_component(half), 2.0F, max_terrain_box / 2);
    for (int step = 0; static_cast<float>(step) * stride < max_terrain_cast; ++step) {
        const float from = enter + static_cast<float>(step) * stride;
        if (from > reach) return;
        const vec3 start = ray.origin + ray.direction * from;
        const Bounds box = Bounds::around(start, half + 1e-3F).swept(ray.direction * std::min(stride, reach - from));
        each_in_box(whole, box,
                    [&](const WorldShape& piece, std::uint32_t part) { reach = std::min(reach, test(piece, part)); });
    }
}

void TerrainShape::each_near(const WorldShape& whole, vec3 point, float reach, Test test) const {
    for (int radius = 1; radius <= static_cast<int>(max_terrain_box) / 2; radius *= 2) {
        const float half = std::min(static_cast<float>(radius), std::max(reach, 0.0F));
        each_in_box(whole, Bounds::around(point, vec3(half + 1e-3F)),
                    [&](const WorldShape& piece, std::uint32_t part) { reach = std::min(reach, test(piece, part)); });
        if (reach <= half) return;
    }
}

std::uint64_t TerrainShape::digest_of_changing_pieces(const WorldShape& whole, const WorldShape& body) const {
    std::uint64_t sum = 0;
    each_in_box(whole, body.bounds().padded(2 * contact_margin), [&](const WorldShape& piece, std::uint32_t part) {
        sum += hash_words(part, piece.center, piece.radius, piece.half, piece.axes,
                          piece.prepared ? piece.prepared->digest() : static_cast<std::uint64_t>(piece.kind));
    });
    return sum;
}

}  // namespace detail
}  // namespace shoal
