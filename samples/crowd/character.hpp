#pragma once

#include <shoal/assets/mesh.hpp>

#include <string>

namespace crowd {

/// A skinned mesh and its motions, as plain data.
struct Rigged {
    struct Bone {
        std::string name;
        /// The index of the parent bone, which comes earlier in the list. The first bone has none.
        int parent = -1;
        /// The bone's pivot in the rest pose, in the model's space.
        shoal::vec3 joint{0};
    };

    /// The skin weights of a vertex: the two bones that move it, and the share of the second.
    struct Binding {
        std::uint8_t bones[2] = {};
        float share = 0;
    };

    /// A looping clip, with keyframes evenly spaced from its start to its end.
    struct Motion {
        std::string name;
        float seconds = 1;
        /// For each keyframe, where the first bone is, and how each bone is turned from its parent.
        std::vector<shoal::vec3> places = {};
        std::vector<std::vector<shoal::quat>> turns = {};
    };

    shoal::Mesh mesh;
    std::vector<Binding> bindings;
    std::vector<Bone> bones;
    std::vector<Motion> motions;
};

/// In metres a second: the speeds at which the character's feet do not slide.
inline constexpr float walking_speed = 1.35F;
inline constexpr float running_speed = 3.9F;

/// A figure 1.8 high that faces +z, with the motions Idle, Walk and Run.
Rigged make_character();

/// That figure with bones for its hands, and motions for a rifle in the right one: Aim, Carry, and the additive Recoil.
/// Horde's character.glb is this.
Rigged make_hero();

/// Encodes a rigged mesh and its motions as a binary glTF (.glb) file.
std::string to_glb(const Rigged& rigged);

}  // namespace crowd
