#include "physics/character/surroundings.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/physics/character.hpp>

#include "physics/character/upright_distance.hpp"
#include "physics/queries/shape_queries.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

/// A move that closes in on a surface by less than this share of the tolerance runs along it, but for rounding.
constexpr float parallel_share = 1.0F / 256;

/// Positive if two boxes are apart. Unlike `Bounds::overlaps` it has no branch, which would often be mispredicted.
float gap_between(const Bounds& a, const Bounds& b) {
    return std::max(max_component(a.low - b.high), max_component(b.low - a.high));
}

bool is_descendant(const World& world, Entity entity, Entity ancestor) {
    for (const Parent* link = nullptr; (link = world.try_get<Parent>(entity)) != nullptr; entity = link->entity) {
        if (link->entity == ancestor) return true;
    }
    return false;
}

/// A level direction that follows from a key. Characters in the very same place part along the difference of theirs.
vec3 scatter_of(std::uint64_t key, bool planar) {
    const std::uint64_t bits = mix_bits(rank_of(key) + 1);
    return vec3(ivec3(bits & 0xfffff, 0, planar ? 0 : bits >> 20 & 0xfffff));
}

}  // namespace

void Surroundings::reset(const CharacterScene& scene, Entity self, const Collider& collider, CharacterCapsule capsule,
                         vec3 origin, const Bounds& range, float stride) {
    scene_ = &scene;
    self_ = self;
    key_ = key_of(self, scene.world.try_get<SortKey>(self));
    has_children_ = scene.world.has<Children>(self);
    filter_ = {empty_bounds, collider.layers, collider.mask};
    capsule_ = capsule;
    origin_ = origin;
    crowding_ = vec3(0);
    neighbors_.clear();

    const Bounds box = reach_of(range);
    find_proxies(box.merged(reach_of(Bounds::around(vec3(0), vec3(2 * stride + capsule.skin())))));
    for (const Proxy* proxy : proxies_) {
        if (scene.characters.contains(proxy->entity.index)) add_neighbor(*proxy, stride);
    }
    gather_pieces(box);
}

WorldShape Surroundings::padded_shape(vec3 position) const {
    WorldShape shape = WorldShape::sphere(position, capsule_.radius + capsule_.skin(), is_planar());
    shape.half.y = capsule_.half;
    if (capsule_.half > 0) shape.kind = WorldShape::Kind::capsule;
    return shape;
}

Bounds Surroundings::reach_of(const Bounds& range) const {
    const vec3 half = vec3(capsule_.radius, capsule_.tip(), capsule_.radius) + capsule_.skin();
    return {range.low - half, range.high + half};
}

void Surroundings::find_proxies(const Bounds& box) {
    proxies_.clear();
    filter_.box = {box.low + origin_, box.high + origin_};
    for (const ColliderView::Tree& tree : scene_->colliders.used()) {
        tree.proxies->bvh().each_overlap(filter_, [&](std::uint32_t id) {
            const Proxy& proxy = (*tree.proxies)[id];
            if (proxy.trigger || proxy.entity == self_ || !tree.proxies->has(id, tree.removals)) return;
            if (!has_children_ || !is_descendant(scene_->world, proxy.entity, self_)) proxies_.push_back(&proxy);
        });
    }
    std::ranges::sort(proxies_, {}, &Proxy::key);
}

void Surroundings::add_neighbor(const Proxy& other, float stride) {
    // The shortest way from the other's segment to this one's, both being upright.
    vec3 apart = origin_ - other.shape.center;
    const float halves = capsule_.half + other.shape.half.y;
    apart.y -= std::clamp(apart.y, -halves, halves);
    const float span = glm::length(apart);
    const float clearance = span - capsule_.radius - other.shape.radius;
    const float share = (clearance - capsule_.skin()) / 2;
    if (share > stride + capsule_.skin()) return;

    vec3 normal = apart / std::max(span, 1e-6F);
    if (clearance < 0) {
        vec3 aside = level_part(apart);
        if (length_squared(aside) < 1e-10F) aside = scatter_of(key_, is_planar()) - scatter_of(other.key, is_planar());
        aside = math::normalize_or(aside, {1, 0, 0});
        crowding_ -= aside * share;
        if (span < capsule_.radius) normal = aside;
    }
    // Two who walk into a doorway together would block each other for ever. So the one with the lower key shoulders a
    // little way into the other, and their parting moves that one aside.
    const float smaller = std::min(capsule_.radius, other.shape.radius);
    const bool shoulders = key_ < other.key && std::abs(clearance) < smaller / 8 && std::abs(normal.y) < 0.5F &&
                           level_part(scene_->world.get<CharacterController>(other.entity).walk) != vec3(0);
    const float room = std::max(share, shoulders ? smaller / 16 : 0);
    const vec3 nearest(0, std::clamp(other.shape.center.y - origin_.y, -capsule_.half, capsule_.half), 0);
    neighbors_.push_back({{normal, room}, &other, nearest - normal * (capsule_.radius + clearance)});
}

void Surroundings::shift_characters(vec3 offset) {
    for (Neighbor& neighbor : neighbors_) {
        neighbor.separation.offset -= glm::dot(neighbor.separation.normal, offset);
        neighbor.point += offset;
    }
}

void Surroundings::gather_pieces(const Bounds& box) {
    covered_ = box;
    resize_uninitialized(pieces_, 0);
    obstacles_.clear();
    for (const Proxy* proxy : proxies_) {
        if (scene_->characters.contains(proxy->entity.index)) continue;
        const std::size_t first = obstacles_.size();
        each_piece(proxy->shape, {box.low + origin_, box.high + origin_},
                   [&](const WorldShape& piece, std::uint32_t part) { add_piece(*proxy, piece, part); });
        std::ranges::sort(std::span(obstacles_).subspan(first), {}, &Obstacle::part);
    }
}

void Surroundings::add_piece(const Proxy& proxy, const WorldShape& shape, std::uint32_t part) {
    const Bounds in_world = shape.bounds();
    const Bounds bounds{in_world.low - origin_, in_world.high - origin_};
    if (gap_between(bounds, covered_) > 0) return;
    const auto index = static_cast<std::uint32_t>(pieces_.size());
    Piece& piece = *pieces_.extend(1);
    piece.shape = shape;
    piece.shape.center -= origin_;
    piece.bounds = bounds;
    piece.proxy = &proxy;
    piece.measured_at = vec3(large_float);

    // The first plane is that of the piece's bounds, whose distance from an upright capsule has a closed form. Bounds
    // that reach the capsule's axis give a plane that every cast finds violated.
    const vec3 half(0, capsule_.half, 0);
    const vec3 apart = glm::max(-half - bounds.high, vec3(0)) - glm::max(bounds.low - half, vec3(0));
    const float span = glm::length(apart);
    Obstacle& obstacle = obstacles_.emplace_back();
    obstacle.separation = {apart / std::max(span, 1e-9F), span - capsule_.radius - capsule_.skin()};
    obstacle.part = part;
    obstacle.piece = index;
}

void Surroundings::cover(const Bounds& box) {
    if (std::min(min_component(box.low - covered_.low), min_component(covered_.high - box.high)) >= 0) return;
    const Bounds wider = box.padded(capsule_.radius);
    find_proxies(wider);
    gather_pieces(wider);
}

float Surroundings::measure(Obstacle& obstacle, vec3 position) {
    Piece& piece = pieces_[obstacle.piece];
    if (piece.measured_at == position) return obstacle.separation.gap_at(position);
    const DistanceResult gap = upright_distance(padded_shape(position), piece.shape);
    vec3 normal = -gap.normal;
    if (is_planar() && normal.z != 0) normal = math::normalize_or({normal.x, normal.y, 0}, character_up);
    obstacle.separation = {normal, gap.distance - glm::dot(normal, position)};
    piece.point = gap.point;
    piece.measured_at = position;
    return gap.distance;
}

CharacterContact Surroundings::contact_with(const Obstacle& obstacle, float distance) const {
    const Piece& piece = pieces_[obstacle.piece];
    return {piece.proxy, obstacle.separation.normal, piece.point, distance, false};
}

// Conservative advancement, towards a gap of minus the tolerance. A piece that the skin only grazes never gets there,
// and one that does is met where its last plane has a gap of zero. That may lie behind the start, which ranks it before
// the edges of its neighbours that the skin is less deep in.
void Surroundings::cast_at(Obstacle& obstacle, vec3 from, vec3 way, std::optional<CharacterContact>& first) {
    constexpr int max_steps = 24;
    const float tolerance = capsule_.tolerance();
    const float limit = first ? first->distance : 1;
    float time = 0;
    for (int step = 0;; ++step) {
        const float start = obstacle.separation.gap_at(from);
        const float closing = -glm::dot(obstacle.separation.normal, way);
        const float gap = start - closing * time;
        if (std::min(gap, start - closing) >= -tolerance) return;
        if (first && std::min(start, start - closing * limit) >= 0) return;
        if (step > 0 && closing <= tolerance * parallel_share) return;
        if (step > 0 && (gap < -0.75F * tolerance || step == max_steps)) {
            if (const float share = start / closing; share < limit) first = contact_with(obstacle, share);
            return;
        }
        if (gap > -tolerance) time = (start + tolerance) / closing;
        measure(obstacle, from + way * time);
    }
}

std::optional<CharacterContact> Surroundings::cast(vec3 from, vec3 way) {
    cover(reach_of(Bounds{from, from}.swept(way)));
    std::optional<CharacterContact> first;
    const vec3 to = from + way;
    const float least = -capsule_.tolerance();
    for (Obstacle& obstacle : obstacles_) {
        if (std::min(obstacle.separation.gap_at(from), obstacle.separation.gap_at(to)) < least)
            cast_at(obstacle, from, way, first);
    }
    if (first) first->distance = std::max(first->distance, 0.0F);
    for (const Neighbor& neighbor : neighbors_) {
        const float gap = neighbor.separation.gap_at(from);
        const float closing = -glm::dot(neighbor.separation.normal, way);
        if (closing <= capsule_.tolerance() * parallel_share) continue;
        const float share = std::max(gap / closing, 0.0F);
        if (share < (first ? first->distance : 1))
            first = {neighbor.proxy, neighbor.separation.normal, neighbor.point, share, true};
    }
    return first;
}

std::optional<CharacterContact> Surroundings::cast(vec3 from, vec3 way, Exemption is_exempt) {
    cover(reach_of(Bounds{from, from}.swept(way)));
    std::optional<CharacterContact> first;
    for (Obstacle& obstacle : obstacles_) {
        if (!is_exempt(*pieces_[obstacle.piece].proxy, obstacle.part)) cast_at(obstacle, from, way, first);
    }
    if (first) first->distance = std::max(first->distance, 0.0F);
    return first;
}

std::optional<CharacterContact> Surroundings::cast_ray(const Ray& ray, float reach) {
    const Bounds box = Bounds{ray.origin, ray.origin}.swept(ray.direction * reach).padded(capsule_.tolerance());
    cover(box);
    std::optional<CharacterContact> first;
    for (const Obstacle& obstacle : obstacles_) {
        const Piece& piece = pieces_[obstacle.piece];
        if (gap_between(piece.bounds, box) > 0) continue;
        const std::optional<Hit> hit = cast_at_shape(piece.shape, ray, 0, reach);
        if (!hit || (first && hit->distance >= reach)) continue;
        first = {piece.proxy, hit->normal, hit->point, hit->distance, false};
        reach = hit->distance;
    }
    return first;
}

std::span<const Surroundings::Overlap> Surroundings::overlaps(vec3 position) {
    cover(reach_of({position, position}));
    overlaps_.clear();
    const float limit = -2 * capsule_.tolerance();
    for (Obstacle& obstacle : obstacles_) {
        if (obstacle.separation.gap_at(position) >= limit) continue;
        if (const float gap = measure(obstacle, position); gap < limit)
            overlaps_.push_back({contact_with(obstacle, gap), pieces_[obstacle.piece].shape, obstacle.part});
    }
    return overlaps_;
}

void Surroundings::each_touch(vec3 position, FunctionRef<bool(const Proxy&)> is_wanted,
                              FunctionRef<void(const CharacterContact&)> visit) {
    const float limit = capsule_.skin();
    cover(reach_of({position, position}).padded(limit));
    for (Obstacle& obstacle : obstacles_) {
        if (obstacle.separation.gap_at(position) > limit || !is_wanted(*pieces_[obstacle.piece].proxy)) continue;
        if (const float gap = measure(obstacle, position); gap <= limit) visit(contact_with(obstacle, gap));
    }
    for (const Neighbor& neighbor : neighbors_) {
        const float gap = neighbor.separation.gap_at(position);
        if (gap <= limit && is_wanted(*neighbor.proxy))
            visit({neighbor.proxy, neighbor.separation.normal, neighbor.point, gap, true});
    }
}

}  // namespace shoal::detail
