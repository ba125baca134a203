#include "physics/shapes/proxy.hpp"

#include <tuple>

#include "physics/shapes/concave_shape.hpp"
#include "physics/shapes/shape_cache.hpp"
#include "physics/support/hash_words.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {

std::optional<Proxy> Proxy::of(Entity entity, const Collider& collider, const SortKey* key, const WorldFrame& frame,
                               const PreparedShape* prepared, bool planar) {
    EntityPose pose = frame.pose;
    if (!is_valid(pose) || (needs_preparing(collider.shape) && !prepared)) return std::nullopt;
    pose.rotation = normalized_rotation(pose.rotation);
    return Proxy{WorldShape::of(collider, pose, prepared, planar),
                 key_of(entity, key),
                 entity,
                 frame.body ? frame.body : entity,
                 collider.friction,
                 collider.restitution,
                 collider.rolling_resistance,
                 collider.layers,
                 collider.mask,
                 collider.trigger,
                 collider.events,
                 collider.swept,
                 0};
}

std::uint64_t Proxy::digest() const {
    // Saves hold this hash, and their sleepers would wake if it changed. So the convex kinds are numbered on their own.
    const vec3 kind(static_cast<int>(shape.kind) - (shape.is_convex() ? 0 : 2), shape.planar, trigger);
    return hash_words(shape.center, shape.radius, shape.half, shape.axes, kind, friction, layers, mask) +
           std::bit_cast<std::uint32_t>(rolling_resistance) + (shape.prepared ? shape.prepared->digest() : 0);
}

std::uint64_t Proxy::digest_near(const Proxy& other) const {
    if (shape.kind != WorldShape::Kind::concave) return digest();
    return digest() + shape.concave().digest_of_changing_pieces(shape, other.shape);
}

bool Proxy::is_same_as(const Proxy& other) const {
    const auto labels = [](const Proxy& p) {
        return std::tie(p.key, p.entity, p.owner, p.layers, p.mask, p.trigger, p.events, p.swept, p.shape.kind,
                        p.shape.planar, p.shape.prepared);
    };
    const auto numbers = [](const Proxy& p) {
        return vec4(p.friction, p.restitution, p.rolling_resistance, p.shape.radius);
    };
    return same_bits(shape.center, other.shape.center) && same_bits(shape.axes, other.shape.axes) &&
           same_bits(shape.half, other.shape.half) && same_bits(numbers(*this), numbers(other)) &&
           labels(*this) == labels(other);
}

}  // namespace shoal::detail
