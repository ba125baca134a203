#include "physics/character/locomotion.hpp"

namespace shoal::detail {
namespace {

/// A surface whose normal has less y than this is an upright wall, or hangs over.
constexpr float min_slope_y = 0.01F;
/// Moves that are shorter than a micrometre are not made.
constexpr float least_move_squared = 1e-12F;

}  // namespace

Locomotion::Locomotion(Surroundings& near, const CharacterController& character, float min_ground_y, vec3 position,
                       float support_height)
    : near_(near),
      step_height_(character.step_height),
      min_ground_y_(min_ground_y),
      position_(position),
      floor_(feet() + support_height) {}

void Locomotion::note_wall(const CharacterContact& wall) {
    const auto is_same = [&](const CharacterContact& known) { return known.proxy->owner == wall.proxy->owner; };
    if (wall_count_ < walls_.size() && std::ranges::none_of(walls(), is_same)) walls_[wall_count_++] = wall;
}

bool Locomotion::walk(vec3 way, vec3 ground_normal) {
    // A long way is cut into strides, so that the character follows the ground and leaps no gap.
    constexpr float max_strides = 16;
    const float length = glm::length(way);
    const float strides = std::min(std::floor(length / near_.capsule().radius) + 1, max_strides);
    const float steepest_drop = length / strides * std::sqrt(1 - min_ground_y_ * min_ground_y_) / min_ground_y_;
    bool is_held_up = false;
    for (int i = 0; i < static_cast<int>(strides); ++i) {
        const float start = position_.y;
        is_held_up |= stride(way / strides, ground_normal);
        const float climb = std::max(position_.y - start, 0.0F);
        snap_down(climb + step_height_ + steepest_drop + near_.capsule().skin(), climb, way);
        ground_normal = support_ ? support_->normal : character_up;
    }
    return is_held_up;
}

bool Locomotion::stride(vec3 way, vec3 ground_normal) {
    ContactPlanes walls;
    for (int slide = 0; slide < max_slides; ++slide) {
        // The height follows from the level motion, so each wall limits that as its line on the ground does. A steep
        // slope thus lifts nobody.
        ContactPlanes lines;
        for (const vec3 wall : walls.normals())
            lines.add(level_part(wall - ground_normal * (wall.y / ground_normal.y)));
        vec3 motion = lines.clip(way);
        if (length_squared(motion) < least_move_squared) break;
        motion.y = -glm::dot(ground_normal, motion) / ground_normal.y;

        const std::optional<CharacterContact> hit = near_.cast(position_, motion);
        const float share = hit ? hit->distance : 1;
        position_ += motion * share;
        floor_ += motion.y * share;
        if (!hit) break;
        way *= 1 - share;
        if (is_walkable(hit->normal)) {
            ground_normal = hit->normal;
        } else if (step_up(*hit)) {
            ground_normal = character_up;
        } else {
            walls.add(hit->normal);
            note_wall(*hit);
        }
    }
    return !walls.normals().empty();
}

bool Locomotion::step_up(const CharacterContact& riser) {
    const float ceiling = floor_ + step_height_;
    const std::optional<CharacterContact> tread = find_tread(riser, ceiling);
    if (!tread) return false;
    // A tread below the contact lies behind a rail or a ridge, whose height is not known.
    const float tolerance = near_.capsule().tolerance();
    const bool is_behind = tread->point.y < riser.point.y - tolerance;
    float lift = (is_behind ? ceiling : tread->point.y) - feet();
    if (lift <= tolerance) return false;
    if (const std::optional<CharacterContact> roof = near_.cast(position_, character_up * lift)) lift *= roof->distance;
    if (lift <= tolerance) return false;
    position_.y += lift;
    floor_ = std::max(floor_, std::min(tread->point.y, riser.point.y));
    return true;
}

std::optional<CharacterContact> Locomotion::find_tread(const CharacterContact& edge, float ceiling) {
    const CharacterCapsule& capsule = near_.capsule();
    ceiling += 2 * capsule.tolerance();
    const vec3 outward = level_part(edge.normal);
    if (edge.is_character || edge.normal.y < -min_slope_y || edge.point.y > ceiling || outward == vec3(0))
        return std::nullopt;
    const vec3 inward = -glm::normalize(outward);
    const vec3 above(edge.point.x, ceiling, edge.point.z);
    // The nearest probe finds the tread of a stair, and the others look past a bevel or a rail.
    for (const float inset : {capsule.radius / 4, capsule.radius / 2, capsule.radius}) {
        // A mesh has no inside, so only a ray that comes from the character can tell that the probe is in the open.
        if (near_.cast_ray({above - inward * capsule.skin(), inward}, inset + 2 * capsule.skin())) break;
        // A ray that starts on a surface finds no true normal there.
        const float depth = ceiling - edge.point.y + step_height_;
        const std::optional<CharacterContact> top = near_.cast_ray({above + inward * inset, -character_up}, depth);
        if (top && top->distance > 0 && is_walkable(top->normal)) return top;
    }
    return std::nullopt;
}

void Locomotion::snap_down(float reach, float excess, vec3 heading) {
    support_.reset();
    const float start = position_.y;
    const std::optional<CharacterContact> hit = near_.cast(position_, -character_up * reach);
    const float drop = hit ? hit->distance * reach : reach;
    // A character at rest keeps the bits of its position, and so costs the step nothing.
    if (drop > near_.capsule().tolerance() / 2) position_.y -= drop;
    if (hit && stand_on(*hit, heading)) return;
    position_.y = start - std::min(drop, excess);
    if (hit && drop <= excess + near_.capsule().skin()) steep_normal_ = hit->normal;
}

bool Locomotion::stand_on(const CharacterContact& contact, vec3 heading) {
    if (!is_walkable(contact.normal)) return stand_on_edge(contact, heading) || stand_in_crease(contact);
    support_ = {contact.proxy, contact.normal, contact.point};
    floor_ = contact.point.y;
    return true;
}

bool Locomotion::stand_on_edge(const CharacterContact& edge, vec3 heading) {
    const std::optional<CharacterContact> tread = find_tread(edge, std::min(floor_, edge.point.y) + step_height_);
    if (!tread) return false;
    // Unless the character is climbing the edge, there must be a lower stair. Otherwise it would hang from cliffs.
    const float inset = near_.capsule().radius / 4;
    const vec3 beside = edge.point + glm::normalize(level_part(edge.normal)) * inset;
    if (glm::dot(heading, edge.normal) >= 0 &&
        !near_.cast_ray({beside, -character_up}, step_height_ + near_.capsule().skin()) &&
        !near_.cast_ray({position_, -character_up}, position_.y - feet() + step_height_))
        return false;
    support_ = {edge.proxy, tread->normal, edge.point};
    floor_ = std::min(edge.point.y, std::max(tread->point.y, floor_));
    return true;
}

bool Locomotion::stand_in_crease(const CharacterContact& first) {
    constexpr int max_surfaces = 3;
    ContactPlanes planes;
    planes.add(first.normal);
    vec3 place = position_;
    for (int i = 0; i < max_surfaces; ++i) {
        const vec3 probe = planes.clip(-character_up) * (2 * near_.capsule().skin());
        const std::optional<CharacterContact> hit = near_.cast(place, probe);
        if (!hit) return false;
        place += probe * hit->distance;
        planes.add(hit->normal);
        // The surfaces push back with all of the weight that does not slide, as one slope with this normal would.
        const vec3 reaction = character_up + planes.clip(-character_up);
        if (glm::length(reaction) < min_ground_y_) continue;
        if (glm::distance(place, position_) > near_.capsule().tolerance()) position_ = place;
        const CharacterContact& lower = hit->normal.y > first.normal.y ? *hit : first;
        support_ = {lower.proxy, glm::normalize(reaction), lower.point};
        floor_ = feet();
        return true;
    }
    return false;
}

ContactPlanes Locomotion::fly(vec3 way) {
    const bool descends = way.y <= 0;
    ContactPlanes planes;
    ContactPlanes deflectors;
    for (int slide = 0; slide < max_slides; ++slide) {
        const vec3 motion = planes.clip(way);
        if (length_squared(motion) < least_move_squared) break;
        const std::optional<CharacterContact> hit = near_.cast(position_, motion);
        position_ += motion * (hit ? hit->distance : 1);
        if (!hit) break;
        way *= 1 - hit->distance;
        floor_ = feet();
        const bool faces_up = hit->normal.y > min_slope_y;
        if (descends && faces_up && stand_on(*hit, vec3(0)) && support_) {
            walk(level_part(way), support_->normal);
            return deflectors;
        }
        planes.add(hit->normal);
        // A jump up a hill skims along it, and keeps its speed.
        if (is_walkable(hit->normal)) continue;
        deflectors.add(hit->normal);
        note_wall(*hit);
        if (!faces_up) continue;
        // A steep slope is also an upright wall, so that it turns no speed into height.
        steep_normal_ = hit->normal;
        planes.add(level_part(hit->normal));
        deflectors.add(level_part(hit->normal));
    }
    floor_ = feet();
    if (descends) snap_down(near_.capsule().skin(), 0, vec3(0));
    return deflectors;
}

}  // namespace shoal::detail
