#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/solver/contact_solver.hpp"
#include "physics/solver/joint_constraints.hpp"

namespace shoal::detail {

/// Greedy graph colouring (coloring) of one tick's contacts and joints, so that no two of a colour share a dynamic
/// body. Within a colour, the order and the threads then cannot change a result. The constraints are coloured in the
/// order of their keys, joints first.
class ConstraintGraph {
public:
    static constexpr std::size_t colour_count = 64;

    /// The constraints of one colour.
    struct Colour {
        std::span<ContactBlock> blocks;
        std::vector<const JointConstraint*> joints;
    };

    /// Colours the constraints that move an awake body, and packs each colour's contacts into blocks, of which it sets
    /// only `contacts` and `point_count`.
    void build(const SolverBodies& bodies, std::span<const ContactLink> links, const JointConstraints& joints);

    /// The colours, in the order in which to solve them. The last is the overflow, for the constraints that fit no
    /// other. These may share bodies, so one thread must solve them.
    const std::array<Colour, colour_count>& colours() const { return colours_; }
    /// The contact blocks of all colours.
    std::span<ContactBlock> blocks() { return {blocks_.data(), blocks_.size()}; }

private:
    static constexpr std::uint8_t overflow_colour = colour_count - 1;
    /// Stands for the colour of a constraint that moves no body, and is not solved.
    static constexpr std::uint8_t no_colour = colour_count;

    /// Takes the first colour that neither of the bodies in slots `a` and `b` has yet.
    std::uint8_t choose_colour(const SolverBodies& bodies, std::uint32_t a, std::uint32_t b);

    /// By body slot: a bit for each colour in which the body has a constraint.
    std::vector<std::uint64_t> taken_;
    UninitializedVector<std::uint8_t> contact_colours_;
    UninitializedVector<ContactBlock> blocks_;
    std::array<Colour, colour_count> colours_;
};

}  // namespace shoal::detail
