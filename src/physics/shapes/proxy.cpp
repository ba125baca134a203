#include "physics/shapes/proxy.hpp"

#include <tuple>

#include "physics/shapes/triangle_mesh.hpp"
#include "physics/support/hash_words.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {

std::optional<Proxy> Proxy::of(Entity entity, const Collider& collider, const SortKey* key, const WorldFrame& frame,
                               const TriangleMesh* mesh, bool planar) {
    EntityPose pose = frame.pose;
    if (!is_valid(pose) || (collider.shape == Shape::mesh && !mesh)) return std::nullopt;
    pose.rotation = normalized_rotation(pose.rotation);
    return Proxy{WorldShape::of(collider, pose, mesh, planar),
                 key_of(entity, key),
                 entity,
                 frame.body ? frame.body : entity,
                 collider.friction,
                 collider.restitution,
                 collider.layers,
                 collider.mask,
                 collider.trigger,
                 collider.events,
                 collider.swept,
                 0};
}

std::uint64_t Proxy::digest() const {
    const vec3 kind(shape.kind, shape.planar, trigger);
    return hash_words(shape.center, shape.radius, shape.half, shape.axes, kind, friction, layers, mask) +
           (shape.mesh ? shape.mesh->digest() : 0);
}

bool Proxy::is_same_as(const Proxy& other) const {
    const auto labels = [](const Proxy& p) {
        return std::tie(p.key, p.entity, p.owner, p.layers, p.mask, p.trigger, p.events, p.swept, p.shape.kind,
                        p.shape.planar, p.shape.mesh);
    };
    const auto numbers = [](const Proxy& p) { return vec3(p.friction, p.restitution, p.shape.radius); };
    return same_bits(shape.center, other.shape.center) && same_bits(shape.axes, other.shape.axes) &&
           same_bits(shape.half, other.shape.half) && same_bits(numbers(*this), numbers(other)) &&
           labels(*this) == labels(other);
}

}  // namespace shoal::detail
