#pragma once

#include <shoal/assets/skeleton.hpp>
#include <shoal/math/affine.hpp>

namespace shoal {

/// How a model's vertices follow a pose: by morph targets first, and then by linear blend skinning. A rigid part is a
/// skin of one joint.
struct MeshSkin {
    static constexpr std::size_t max_joints = 65'535;
    /// The most joints that one vertex may follow.
    static constexpr std::size_t max_influences = 256;

    /// One matrix of the palette.
    struct Joint {
        std::uint32_t bone = Skeleton::no_bone;
        /// From the space of the vertices (the bind pose) to that of the bone.
        mat4x3 inverse_bind{1};
        /// Whether the joint's triangles are wound for a matrix that mirrors, as it does at rest.
        bool is_mirrored = false;

        /// The joint's matrix in a pose: from the bind pose to the model's space.
        mat4x3 matrix_in(const SkeletonPose& pose) const {
            return bone == Skeleton::no_bone ? inverse_bind : math::compose(pose.bones[bone], inverse_bind);
        }
    };

    /// The share that one joint has in a vertex. Those of a vertex add up to 1, and the largest comes first.
    struct Influence {
        std::uint32_t joint = 0;
        float weight = 1;
    };

    /// What one morph target adds to one vertex at a weight of 1.
    struct MorphDelta {
        /// An index into `SkeletonPose::morph_weights`.
        std::uint32_t target = 0;
        vec3 position{0};
        vec3 normal{0};
    };

    /// A vertex in the bind pose.
    struct Vertex {
        vec3 position{0};
        vec3 normal{0, 1, 0};
        /// How many of `influences` and of `morph_deltas` are this vertex's. They follow those of the vertex before.
        std::uint32_t influence_count = 1;
        std::uint32_t morph_count = 0;
        /// Whether this vertex and the next two are a triangle whose normal follows from its corners.
        bool begins_flat_triangle = false;
    };

    std::vector<Joint> joints;
    /// One for each vertex of the model's mesh, or none if nothing can move.
    std::vector<Vertex> vertices;
    std::vector<Influence> influences;
    std::vector<MorphDelta> morph_deltas;
    /// Whether some clip mirrors a joint, or takes its mirror away, so that triangles change their winding.
    bool changes_winding = false;

    /// Writes the matrix palette of a pose: the matrix of each joint.
    void make_palette(const SkeletonPose& pose, std::span<mat4x3> palette) const;

    /// Checks the counts, and each index against the skin and the skeleton.
    Status validate(const Skeleton& skeleton) const;
};

}  // namespace shoal
