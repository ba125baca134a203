#pragma once

#include <shoal/physics/character.hpp>

#include "physics/character/surroundings.hpp"

namespace shoal::detail {

/// What a character stands on.
struct CharacterSupport {
    const Proxy* proxy;
    /// The normal of the surface to walk along. On the edge of a stair it is that of the tread.
    vec3 normal;
    /// Where the character's weight rests.
    vec3 point;
};

/// Collide and slide: moves one character through its Surroundings, on foot or through the air.
class Locomotion {
public:
    /// `support_height` is how far above its feet the character is supported, if it stands.
    Locomotion(Surroundings& near, const CharacterController& character, float min_ground_y, vec3 position,
               float support_height);

    /// Walks a level way over ground with this normal: up slopes and steps, along walls, and down again to the ground.
    /// Returns whether a wall has held it up.
    bool walk(vec3 way, vec3 ground_normal);
    /// Moves through the air, and walks the rest of the way if it lands. Returns the planes that have deflected it.
    ContactPlanes fly(vec3 way);

    vec3 position() const { return position_; }
    /// What the character has ended on.
    const std::optional<CharacterSupport>& support() const { return support_; }
    float support_height() const { return floor_ - feet(); }
    /// The normal of a slope that was too steep to land on, or zeros.
    vec3 steep_normal() const { return steep_normal_; }
    /// The walls that the character has run into.
    std::span<const CharacterContact> walls() const { return {walls_.data(), wall_count_}; }

private:
    static constexpr int max_slides = 8;

    /// The height of the lowest point of the skin.
    float feet() const { return position_.y - near_.capsule().tip() - near_.capsule().skin(); }
    bool is_walkable(vec3 normal) const { return normal.y >= min_ground_y_; }
    void note_wall(const CharacterContact& wall);

    /// One stretch of `walk`, which may end above the ground.
    bool stride(vec3 way, vec3 ground_normal);
    /// Lifts the character over what it has walked into, if that is a step.
    bool step_up(const CharacterContact& riser);
    /// Finds the walkable top of an obstacle that is too steep where the character touches it, no higher than
    /// `ceiling`.
    std::optional<CharacterContact> find_tread(const CharacterContact& edge, float ceiling);
    /// Lowers the character onto ground within `reach`. Without any, it sinks by at most `excess`.
    void snap_down(float reach, float excess, vec3 heading);

    /// Each of these sets the support and returns true if a contact from below can bear the character: as any of the
    /// others, as the edge of a stair, or together with a second steep surface.
    bool stand_on(const CharacterContact& contact, vec3 heading);
    bool stand_on_edge(const CharacterContact& edge, vec3 heading);
    bool stand_in_crease(const CharacterContact& first);

    Surroundings& near_;
    float step_height_;
    float min_ground_y_;
    vec3 position_;
    /// The height from which the next step is measured.
    float floor_;
    std::optional<CharacterSupport> support_;
    vec3 steep_normal_{0};
    std::array<CharacterContact, max_slides> walls_;
    std::size_t wall_count_ = 0;
};

}  // namespace shoal::detail
