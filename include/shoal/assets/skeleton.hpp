#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace shoal {

/// A transform that scales, then rotates, then translates (TRS).
struct BoneTransform {
    vec3 translation{0};
    quat rotation = no_rotation;
    vec3 scale{1};

    /// The nearest to a matrix. Shear is lost, and a mirror becomes a negative scale in x.
    static BoneTransform from(const mat4x3& matrix);

    mat4x3 matrix() const;
};

/// Where a model's bones are, and how far its morph targets are applied.
struct SkeletonPose {
    /// For each bone, the matrix from its own space to the model's.
    std::vector<mat4x3> bones;
    std::vector<float> morph_weights;
};

/// The parts of a model that can move, and the named places on it.
struct Skeleton {
    /// Stands for the model itself, where a bone's index would be.
    static constexpr std::uint32_t no_bone = UINT32_MAX;
    static constexpr std::size_t max_bones = 65'535;

    /// A node of a glTF file that is a joint of a skin, or that a clip moves.
    struct Bone {
        std::string name;
        std::uint32_t parent = no_bone;
        /// The fixed transform of the nodes that lie between this bone and its parent.
        mat4x3 offset{1};
        /// The bone's transform at rest, inside `offset`. Clips replace it.
        BoneTransform rest = {};
    };

    /// A named place that is fixed to a bone, such as an empty in a hand.
    struct Socket {
        std::string name;
        std::uint32_t bone = no_bone;
        mat4x3 offset{1};
    };

    /// Parents come before their children.
    std::vector<Bone> bones;
    /// The file's other named nodes.
    std::vector<Socket> sockets;
    /// The weight of each morph target (blend shape) at rest.
    std::vector<float> morph_weights;

    /// The index of a bone, by its name in any letter case. The error suggests the nearest name.
    Result<std::uint32_t> find_bone(std::string_view name) const;
    /// The socket of a name, or a bone of that name as a socket.
    Result<Socket> find_socket(std::string_view name) const;

    SkeletonPose rest_pose() const;

    /// Checks that parents come first, and that each socket has its bone.
    Status validate() const;
};

}  // namespace shoal
