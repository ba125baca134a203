#pragma once

#include "physics/solver/contact_solver.hpp"
#include "physics/solver/joint_solver.hpp"

namespace shoal::detail {

/// Greedy graph colouring (coloring) of contacts and joints, so that no two of a colour share a dynamic body. Within a
/// colour, the order and the threads then cannot change a result. The constraints are coloured in the order of their
/// keys, joints first.
class ConstraintGraph {
public:
    /// The constraints of one colour.
    struct Colour {
        std::span<JointBlock> joints;
        std::span<ContactBlock> contacts;
    };

    /// Colours the constraints of the awake bodies that have this `refinement`, and packs each colour into blocks, of
    /// which it sets only the `sources` and the kind or number of points.
    void build(const SolverBodies& bodies, std::uint8_t refinement, std::span<const ContactLink> links,
               std::span<const JointConstraint> joints);

    /// The colours, in the order in which to solve them.
    std::span<const Colour> colours() const { return colours_; }
    /// The blocks of all colours.
    Colour all() const {
        return {{joint_blocks_.data(), joint_blocks_.size()}, {contact_blocks_.data(), contact_blocks_.size()}};
    }

private:
    /// Joints are grouped by their kind, and contacts by their number of points.
    static constexpr std::size_t joint_groups = static_cast<std::size_t>(wheel_kind) + 1;
    static constexpr std::size_t group_count = joint_groups + Manifold::max_points;
    /// Stands for the bin of a constraint that is not solved now.
    static constexpr std::uint32_t no_bin = UINT32_MAX;

    /// What colouring knows of one body.
    struct Node {
        /// A bit for each of the first 64 colours in which the body has a constraint.
        std::uint64_t taken;
        /// The body has no constraint in this colour or a later one, but for those of `taken`.
        std::uint32_t first_free;
        /// Whether the body is being solved.
        bool moves;
    };

    /// Colours one constraint, and returns its bin: its colour times `group_count`, plus its group.
    std::uint32_t choose_bin(std::uint32_t a, std::uint32_t b, std::size_t group);
    /// Makes the blocks of all bins.
    void lay_out();

    /// By body slot.
    UninitializedVector<Node> nodes_;
    /// The bin of each joint, and then of each contact.
    UninitializedVector<std::uint32_t> bins_;
    /// By bin: first how many constraints it has, and after `lay_out` its next free lane, counted over all blocks.
    std::vector<std::size_t> lanes_;
    UninitializedVector<JointBlock> joint_blocks_;
    UninitializedVector<ContactBlock> contact_blocks_;
    std::vector<Colour> colours_;
};

}  // namespace shoal::detail
