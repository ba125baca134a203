#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/affine.hpp>

#include <cstdint>
#include <optional>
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
        /// The fixed transform of the nodes that lie between this bone and its parent, if that is not the identity.
        std::optional<mat4x3> offset = {};
        /// The bone's transform at rest, inside `offset`. Clips replace it.
        BoneTransform rest = {};

        /// The matrix from the bone's space to that of its parent, for a transform in the place of `rest`.
        mat4x3 to_parent(const BoneTransform& transform) const;
    };

    /// A named place that is fixed to a bone, such as an empty in a hand.
    struct Socket {
        std::string name;
        std::uint32_t bone = no_bone;
        mat4x3 offset{1};

        /// The matrix from the socket's space to the model's, in a pose.
        mat4x3 matrix_in(const SkeletonPose& pose) const {
            return bone == no_bone ? offset : math::compose(pose.bones[bone], offset);
        }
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
    /// One bone's matrix in the model's space, where `transform_of(index)` gives each bone's BoneTransform. It asks
    /// only about that bone and its ancestors.
    mat4x3 chain_matrix(std::uint32_t bone, FunctionRef<BoneTransform(std::uint32_t)> transform_of) const;

    /// Checks that parents come first, and that each socket has its bone.
    Status validate() const;
};

}  // namespace shoal
