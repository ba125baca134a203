#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <string>
#include <vector>

namespace shoal {

/// One clip of an AnimationLayer's blend.
struct BlendClip {
    /// The name of a clip of the model.
    std::string clip;
    /// The clip's share, relative to the others of its layer. It is not used if the layer blends `by_parameter`.
    float weight = 1;
    /// The value of the layer's `parameter` at which this clip plays alone, such as the speed of a walk.
    float at = 0;
};
SHOAL_REFLECT(BlendClip, clip, weight, at);

/// A blend of clips that play in step, and how it goes over the layers before it.
struct AnimationLayer {
    static constexpr std::size_t max_clips = 16;

    std::vector<BlendClip> clips = {};
    /// Makes the layer a one-dimensional blend space: the two clips whose `at` lie round `parameter` share it.
    bool by_parameter = false;
    float parameter = 0;

    /// The bones that the layer moves, each with all that are under it. With none it moves all, and the morph targets.
    std::vector<std::string> mask = {};
    /// Bones that the layer leaves alone, each with all that are under it.
    std::vector<std::string> except = {};
    /// Whether each clip's difference from its first frame is added to the pose, in place of replacing it.
    bool additive = false;
    /// How much the layer counts, from 0 to 1.
    float weight = 1;

    /// The rate of playing, where 1 is as authored. A negative speed plays backwards.
    float speed = 1;
    bool loop = true;
    /// How far all the clips are through, from 0 to 1. A lap takes the weighted mean of their lengths.
    float phase = 0;
    /// Whether a layer that does not loop is at its end.
    bool finished = false;

    /// While `fade_rate` is above 0, `weight` moves towards `fade_target` by that much a second.
    float fade_target = 1;
    float fade_rate = 0;

    /// Has `weight` move to `target`, at the rate that goes from 0 to 1 in `seconds`. A system may call it in every
    /// tick.
    void fade_to(float target, float seconds = 0.2F);
    /// Plays the clips again from their beginning.
    void restart();
};
SHOAL_REFLECT(AnimationLayer, clips, by_parameter, parameter, mask, except, additive, weight, speed, loop, phase,
              finished, fade_target, fade_rate);

/// Look-at IK: turns a bone by the shortest way, so that it faces a point.
struct LookAtIk {
    std::string bone;
    /// The point to face, in the world.
    vec3 target{0};
    /// The way that the bone faces at rest, in the model's space. The front of a glTF model is +z.
    vec3 forward{0, 0, 1};
    /// The share of the turn that is made, from 0 to 1.
    float weight = 1;
    /// The greatest turn from the animated pose, in radians.
    float max_angle = 1.6F;
};
SHOAL_REFLECT(LookAtIk, bone, target, forward, weight, max_angle);

/// Two-bone IK: bends a limb so that its end reaches a point, or comes as near as it can.
struct TwoBoneIk {
    /// The end of the limb, such as a hand or a foot. Its parent and grandparent turn, and it keeps its orientation.
    std::string bone;
    /// The point to reach, in the world.
    vec3 target{0};
    /// The way that the elbow or the knee is to point, in the model's space. With zeros it points as it is animated.
    vec3 pole{0};
    /// The share of the way from the animated place to the target, from 0 to 1.
    float weight = 1;
};
SHOAL_REFLECT(TwoBoneIk, bone, target, pole, weight);

/// Root motion: takes the travel over the ground out of the clips, and gives it to the entity.
struct RootMotion {
    /// The bone that travels, such as the hips. It is held over its place at rest. Empty means no root motion.
    std::string bone = {};
    /// Whether the bone's turn about +y is taken too.
    bool turns = false;
    /// Whether each tick moves the entity's Position and Rotation. Turn it off to steer a character or a body by
    /// `moved`.
    bool moves_entity = true;
    /// What the last tick has travelled, in the model's space, and turned about +y, in radians.
    vec3 moved{0};
    float turned = 0;
};
SHOAL_REFLECT(RootMotion, bone, turns, moves_entity, moved, turned);

/// Gives an entity with a Look a live pose. The pose starts as the entity's Playback has it, or else at rest. Each
/// layer goes over that in turn, and then root motion, `look_at` and `reach` apply. A name that the model lacks is
/// passed over, with a warning.
struct Animator {
    static constexpr std::size_t max_layers = 16;
    static constexpr std::size_t max_constraints = 64;

    std::vector<AnimationLayer> layers = {};
    std::vector<LookAtIk> look_at = {};
    std::vector<TwoBoneIk> reach = {};
    RootMotion root_motion = {};
    /// From the world to the model's space, as the last tick with any IK has found it.
    mat4x3 world_to_model{1};

    Status shoal_validate() const;
};
SHOAL_REFLECT(Animator, layers, look_at, reach, root_motion, world_to_model);

}  // namespace shoal
