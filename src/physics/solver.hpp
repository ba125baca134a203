#pragma once

#include "physics/contact_kernels.hpp"
#include "physics/joints.hpp"

namespace shoal::detail {

/// The constraint solver: moves the bodies through a tick in substeps of sequential impulses, by Erin Catto's soft
/// step. SolverPass lists what a substep does; contact_solver.cpp and joint_solver.cpp have the arithmetic.
class ImpulseSolver {
public:
    /// Leaves the result in the bodies' states, and the impulses in the contacts, links and joints.
    void solve(Bodies& bodies, std::span<Contact> contacts, std::span<ContactLink> links, const Joints& joints,
               const PhysicsSettings& settings, const Ambience& ambience);

private:
    /// What fits none of the others gets the last, which one thread works through.
    static constexpr std::size_t colour_count = 64;
    static constexpr std::uint8_t last_colour = colour_count - 1;
    static constexpr std::uint8_t idle = colour_count;

    struct Colour {
        std::span<ContactBlock> blocks;
        std::vector<const Tether*> tethers;
    };

    std::uint8_t choose_colour(const Bodies& bodies, std::uint32_t a, std::uint32_t b);
    void arrange(const Bodies& bodies, std::span<const ContactLink> links, const Joints& joints);
    /// Runs one pass over all constraints: colour after colour, each on all threads.
    void sweep(Sweep sweep, const Bodies& bodies, const ContactTuning& tuning, const Ambience& ambience);

    /// By slot, a bit for each colour that it has.
    std::vector<std::uint64_t> taken_;
    PlainVector<std::uint8_t> contact_colours_;
    PlainVector<ContactBlock> blocks_;
    std::array<Colour, colour_count> colours_;
};

}  // namespace shoal::detail
