#pragma once

#include <shoal/physics/plugin.hpp>

#include "physics/character/character_motor.hpp"

namespace shoal::detail {

/// The characters' part of a tick, and the world's cache of its scratch memory. To the bodies a character is scenery.
/// It moves after them, so it ends each tick just where its platform has got to.
class CharacterStep {
public:
    explicit CharacterStep(const World& /*world*/) {}

    /// Readies the characters for the step of the bodies, and gives each the components that it lacks.
    void prepare(World& world);

    /// Moves the characters, and returns the touches of the bodies' step together with theirs.
    std::span<Touch> run(World& world, const PhysicsSettings& settings, std::span<Touch> of_bodies);

    /// The error of the first character that the last run has left out, or nothing.
    const std::string& problem() const { return problem_; }

private:
    /// The components to which a character's new pose is written.
    struct Destination {
        Position* position;
        Rotation* rotation;
    };

    void list_characters(World& world);
    void write_poses();
    void apply_pushes(World& world, const PhysicsSettings& settings, float dt);
    std::span<Touch> merge_touches(std::span<Touch> of_bodies, JobSystem& jobs);

    /// The characters that `prepare` has lifted, and where they were.
    std::vector<std::pair<Entity, vec3>> lifted_;
    std::vector<MovingCharacter> characters_;
    std::vector<Destination> destinations_;
    IndexSet indices_;
    /// One for each batch of characters.
    std::vector<CharacterMotor> motors_;
    std::vector<CharacterPush> pushes_;
    std::vector<Touch> touches_;
    UninitializedVector<Touch> spare_touches_;
    std::vector<std::pair<Entity, Collider>> new_colliders_;
    std::string problem_;
};

}  // namespace shoal::detail
