#include "physics/solver/body_shape.hpp"

#include "physics/broad_phase/collider_index.hpp"
#include "physics/support/hash_words.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// One convex collider of a body, in the body's space.
struct LocalPart {
    WorldShape shape;
    const Collider* collider;
};

std::uint64_t hash_of_sizes(const WorldShape& shape, bool planar) {
    return hash_words(shape.half, vec3(shape.radius, shape.kind, planar)) +
           (shape.prepared ? shape.prepared->digest() : 0);
}

BodyShape shape_of_one(const WorldShape& shape, const Collider& collider, bool is_kinematic, bool planar) {
    BodyShape body{MassProperties::of(shape), 0, shape.core_radius(), hash_of_sizes(shape, planar)};
    body.solid.mass *= collider.trigger ? 0 : collider.density;
    if (is_kinematic) body.core_radius += glm::length(std::exchange(body.solid.center, vec3(0)));
    body.bounding_radius = body.core_radius + shape.radius;
    return body;
}

BodyShape shape_of_compound(std::span<const LocalPart> parts, bool is_kinematic, bool planar) {
    MassSum evenly;
    MassSum by_density;
    BodyShape body;
    for (const auto& [shape, collider] : parts) {
        body.hash = hash_words(body.hash + hash_of_sizes(shape, planar), shape.center, shape.axes,
                               vec2(collider->density, collider->trigger));
        if (collider->trigger || is_kinematic) continue;
        const MassProperties solid = MassProperties::of(shape);
        (collider->density > 0 ? by_density : evenly).add(solid, collider->density > 0 ? collider->density : 1);
    }
    if (by_density.mass() > 0) {
        body.solid = by_density.total();
    } else {
        // With only triggers, a body turns as if it had no collider.
        body.solid = evenly.mass() > 0 ? evenly.total() : MassProperties::of(WorldShape::sphere(vec3(0), 0.5F));
        body.solid.mass = 0;
    }
    for (const auto& [shape, collider] : parts) {
        const float reach = glm::length(shape.center - body.solid.center) + shape.core_radius();
        body.core_radius = std::max(body.core_radius, reach);
        body.bounding_radius = std::max(body.bounding_radius, reach + shape.radius);
    }
    return body;
}

}  // namespace

std::optional<BodyShape> BodyShapeReader::read(Entity entity, const Collider* own, vec3 scale,
                                               bool is_kinematic) const {
    const PreparedShape* hull = nullptr;
    if (own && own->shape == Shape::hull) {
        const Proxy* const proxy = index_.find(entity);
        hull = proxy ? proxy->shape.prepared : world_.cache<ShapeCache>().find(entity, Shape::hull, context_);
        if (!hull) return std::nullopt;
    }
    // A body with no convex collider counts as a ball.
    static constexpr Collider ball;
    const bool has_own = own && is_convex(own->shape);
    const LocalPart root{WorldShape::of(has_own ? *own : ball, {.scale = scale}, hull, false), has_own ? own : &ball};

    Buffer<LocalPart, 16> parts;
    if (has_own) parts.push_back(root);
    for (const ColliderIndex::Part& part : index_.parts_of(entity.index)) {
        const Proxy& proxy = *index_.proxies().find(part.index);
        EntityPose pose = PoseResolver(world_).pose_in_root(proxy.entity);
        if (!proxy.shape.is_convex() || !is_valid(pose)) continue;
        pose.rotation = normalized_rotation(pose.rotation);
        const Collider& collider = world_.get<Collider>(proxy.entity);
        parts.push_back({WorldShape::of(collider, pose, proxy.shape.prepared, false), &collider});
    }
    if (parts.size() > std::size_t{has_own}) return shape_of_compound(parts, is_kinematic, context_.planar);
    return shape_of_one(root.shape, *root.collider, is_kinematic, context_.planar);
}

}  // namespace shoal::detail
