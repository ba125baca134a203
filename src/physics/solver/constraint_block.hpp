#pragma once

#include "physics/solver/soft_constraint.hpp"
#include "physics/solver/solver_bodies.hpp"

namespace shoal::detail {

/// What the blocks of contacts and of joints share. A block has up to eight constraints of one kind, one in each SIMD
/// lane, which share no dynamic body. Lanes never mix, so the bits are the same at any SIMD width. A lane without a
/// constraint has slot 0 on both sides.
struct ConstraintBlock {
    static constexpr std::size_t width = 8;
    static constexpr std::uint32_t none = UINT32_MAX;

    struct alignas(32) Scalars {
        float lanes[width];
    };
    struct Vectors {
        Scalars x, y, z;

        vec3 at(std::size_t lane) const { return {x.lanes[lane], y.lanes[lane], z.lanes[lane]}; }
        void set(std::size_t lane, vec3 value) {
            x.lanes[lane] = value.x;
            y.lanes[lane] = value.y;
            z.lanes[lane] = value.z;
        }
    };

    /// The first or the second body of each lane's constraint.
    struct Side {
        std::uint32_t slots[width];
        Scalars inverse_mass;
        /// The symmetric inverse inertia tensor: `diagonal` has xx, yy and zz, and `off_diagonal` has yz, xz and xy.
        Vectors diagonal;
        Vectors off_diagonal;
        /// The offset from the centre of mass to a contact's friction anchor or a joint's anchor, at the start of the
        /// tick.
        Vectors anchor;
    };

    /// The index of each lane's contact or joint, or `none`.
    std::uint32_t sources[width];
    Side a;
    Side b;
};

/// An accumulated impulse as it is kept for the next tick. One that has overflowed is dropped, as its bodies' motion
/// is.
inline float kept_impulse(float impulse, float factor) { return std::abs(impulse) < 1e15F ? impulse * factor : 0; }

}  // namespace shoal::detail
