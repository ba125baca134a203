#include "physics/character/depenetration.hpp"

#include <shoal/math/rotation.hpp>

#include "physics/narrow_phase/time_of_impact.hpp"

namespace shoal::detail {
namespace {

using Overlaps = std::span<const Surroundings::Overlap>;

/// The deepest overlap that the character has to give way to, if there is one.
std::optional<CharacterContact> deepest_overlap(const World& world, Surroundings& near, float min_ground_y,
                                                vec3 position) {
    std::optional<CharacterContact> deepest;
    for (const Surroundings::Overlap& overlap : near.overlaps(position)) {
        const CharacterContact& contact = overlap.contact;
        if (deepest && contact.distance >= deepest->distance) continue;
        // A dynamic body comes to rest on the capsule itself, within the skin. If the character gave way to that, a
        // leaning crate would shove it along.
        const bool leans = contact.normal.y < min_ground_y && contact.distance > -3 * near.capsule().skin() &&
                           dynamic_body_of(world, *contact.proxy);
        if (!leans) deepest = contact;
    }
    return deepest;
}

/// Where a straight way leaves some pieces: how far it has gone, and the normal of the last surface.
struct Exit {
    float distance;
    vec3 normal;
};

/// Finds where the capsule is out of all these pieces if it goes in a direction, unless that is beyond `limit`.
std::optional<Exit> find_exit(const WorldShape& capsule, Overlaps overlaps, vec3 direction, float limit) {
    Exit exit{0, direction};
    for (const Surroundings::Overlap& overlap : overlaps) {
        const auto impact = time_of_impact(capsule.moved(direction * limit), -direction, limit, overlap.piece);
        if (impact && impact->time == 0) return std::nullopt;
        if (impact && limit - impact->time > exit.distance) exit = {limit - impact->time, -impact->gap.normal};
    }
    return exit;
}

/// Takes the shortest straight way out of all overlaps that nothing else blocks. The way may be only a few times as
/// long as the overlap is deep, so a light squeeze flings nobody across a room.
bool escape(const World& world, Surroundings& near, const CharacterContact& deepest, vec3& position) {
    // A piece that is only grazed, as the floor mostly is, stays in the way. The way starts on top of such a floor.
    std::vector<Surroundings::Overlap> overlaps;
    float lift = 0;
    for (const Surroundings::Overlap& overlap : near.overlaps(position)) {
        const float depth = -overlap.contact.distance;
        if (depth >= std::min(near.capsule().radius, -deepest.distance / 2)) {
            overlaps.push_back(overlap);
        } else if (overlap.contact.normal.y > 0.5F) {
            lift = std::max(lift, depth / overlap.contact.normal.y);
        }
    }
    const auto is_overlapped = [&](const Proxy& proxy, std::uint32_t part) {
        return std::ranges::any_of(overlaps, [&](const Surroundings::Overlap& overlap) {
            return overlap.contact.proxy == &proxy && overlap.part == part;
        });
    };
    position = shove_character(near, position, character_up * lift, is_overlapped);
    const WorldShape capsule = near.padded_shape(position);
    const bool is_buried = -deepest.distance >= near.capsule().radius;
    const float limit = -4 * deepest.distance + (is_buried ? 2 * near.capsule().tip() : 0);

    std::optional<vec3> best;
    float least_cost = large_float;
    const auto consider = [&](vec3 direction) {
        const std::optional<Exit> exit = find_exit(capsule, overlaps, direction, limit);
        if (!exit) return exit;
        // The way down counts double, since below a floor there may be nothing.
        const float cost = exit->distance * (direction.y < -0.5F ? 2.0F : 1.0F);
        if (cost < least_cost && !near.cast(position, direction * exit->distance, is_overlapped)) {
            least_cost = cost;
            best = direction * exit->distance;
        }
        return exit;
    };
    for (const vec3 direction : {character_up, deepest.normal, -character_up}) consider(direction);
    for (const vec3 direction : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
        // The shortest level way through a side that a compass direction finds is square to that side.
        const std::optional<Exit> exit = near.is_planar() && direction.z != 0 ? std::nullopt : consider(direction);
        if (exit) consider(math::normalize_or(level_part(exit->normal), direction));
    }
    if (best) {
        position += *best;
    } else if (is_buried && !world.has<Body>(deepest.proxy->owner)) {
        // Scenery of many pieces, such as blocks, has more of them all around. The character rises through those.
        if (const std::optional<Exit> exit = find_exit(capsule, overlaps, character_up, limit))
            position.y += exit->distance;
    }
    return best.has_value();
}

}  // namespace

vec3 shove_character(Surroundings& near, vec3 from, vec3 way, Surroundings::Exemption is_exempt) {
    constexpr int max_slides = 4;
    ContactPlanes planes;
    for (int slide = 0; slide < max_slides; ++slide) {
        const vec3 motion = planes.clip(way);
        const std::optional<CharacterContact> hit = near.cast(from, motion, is_exempt);
        if (!hit) return from + motion;
        from += motion * hit->distance;
        way *= 1 - hit->distance;
        planes.add(hit->normal);
    }
    return from;
}

bool depenetrate(const World& world, Surroundings& near, float min_ground_y, vec3& position) {
    constexpr int max_pushes = 6;
    const CharacterCapsule& capsule = near.capsule();
    bool has_escaped = false;
    for (int push = 0;; ++push) {
        const std::optional<CharacterContact> deepest = deepest_overlap(world, near, min_ground_y, position);
        if (!deepest) return true;
        const float depth = -deepest->distance;
        // Once a piece reaches the capsule's axis, its normal may as well lead into its neighbour.
        if (push == max_pushes || depth >= capsule.radius) {
            if (depth <= 2 * capsule.skin()) return true;
            if (std::exchange(has_escaped, true) || !escape(world, near, *deepest, position)) return false;
            push = 0;
            continue;
        }
        const vec3 normal = deepest->normal;
        const vec3 way = normal.y >= min_ground_y ? character_up * (depth / normal.y) : normal * depth;
        position = shove_character(near, position, way, [](const Proxy&, std::uint32_t) { return false; });
    }
}

}  // namespace shoal::detail
