#pragma once

#include "physics/character/locomotion.hpp"
#include "physics/events/collision_events.hpp"

namespace shoal::detail {

/// One valid character during a tick. Other characters read the world while it moves, so its new pose waits here.
struct MovingCharacter {
    Entity entity;
    std::uint64_t key;
    CharacterController* controller;
    const Collider* collider;
    vec3* velocity;
    vec3 scale;
    vec3 position;
    /// The angle about +y by which the ground has turned the character.
    float turn;
    /// The height that the Collider is to have.
    float height;
};

/// A character's push on a dynamic body, or its weight on one.
struct CharacterPush {
    /// The character's key.
    std::uint64_t key;
    Entity body;
    /// The level direction of a push, or zeros for a weight.
    vec3 direction;
    /// The speed in that direction beyond which the character does not push the body.
    float speed;
    /// The most force of a push, or the weight, in newtons.
    float force;
    /// Where a weight rests, in world space.
    vec3 point;
};

/// The capsule of a character's Collider under a scale, if the Collider were this high.
CharacterCapsule capsule_of(const Collider& collider, float height, vec3 scale);

/// Takes characters through one tick each: crouching, riding, getting free, accelerating and moving. It writes only to
/// the character at hand, and lists what that does to others. Each job has its own.
class CharacterMotor {
public:
    struct Conditions {
        const CharacterScene& scene;
        float dt;
        /// The y of the world's gravity.
        float gravity;
        /// Whether any collider wants events.
        bool has_listeners;
    };

    void move(MovingCharacter& character, const Conditions& conditions);

    std::vector<CharacterPush> pushes;
    /// The touches that want events, with the character as `a`.
    std::vector<Touch> touches;

private:
    class Tick;

    Surroundings near_;
};

}  // namespace shoal::detail
