#pragma once

#include "physics/bodies.hpp"
#include "physics/contact.hpp"
#include "physics/softness.hpp"

namespace shoal::detail {

/// Up to eight contacts that have as many points and share no dynamic body, one in each lane. Lanes never mix, so the
/// bits are the same at any SIMD width. A lane without a contact has slot 0 on both sides.
struct alignas(64) ContactBlock {
    static constexpr std::size_t width = 8;
    static constexpr std::uint32_t none = UINT32_MAX;

    struct alignas(32) Scalars {
        float lanes[width];
    };
    struct Vectors {
        Scalars x, y, z;
    };

    struct Side {
        std::uint32_t slots[width];
        Scalars inverse_mass;
        /// Of the inverse inertia: xx, yy and zz, and yz, xz and xy.
        Vectors diagonal;
        Vectors mixed;
        /// From its origin to where friction acts.
        Vectors grip;
    };

    struct Point {
        /// The arms from each origin, crossed with the normal.
        Vectors lever_a;
        Vectors lever_b;
        Scalars distance;
        Scalars mass;
        Scalars impulse;
        /// The sum over the substeps.
        Scalars pushed;
        /// How fast the surfaces were parting when they first pushed.
        Scalars approach;
        /// How far it is from where friction acts.
        Scalars spread;
    };

    std::uint32_t contacts[width];
    std::uint32_t point_count;
    bool bouncy;
    Side a;
    Side b;
    Vectors normal;
    Vectors tangent;
    /// The impulses of friction: along the tangent, across it, and about the normal.
    Vectors drag;
    /// The masses that the first two meet, as a symmetric matrix: along, across, and mixed.
    Vectors drag_mass;
    Scalars twist_mass;
    Scalars friction;
    Scalars restitution;
    /// What gravity and forces add to `approach` in a substep.
    Scalars fall;
    Point points[Manifold::max_points];
};

/// What is the same for all contacts of a tick.
struct ContactTuning {
    float substep;
    Softness soft;
    /// A slower impact does not bounce.
    float least_bounce;
};

/// Fills blocks, of which only `contacts` and `point_count` are set.
void prepare_blocks(SimdTarget simd, std::span<ContactBlock> blocks, const Contact* contacts, const ContactLink* links,
                    const Bodies& bodies);

void sweep_blocks(SimdTarget simd, std::span<ContactBlock> blocks, Motion* motions, Sweep sweep,
                  const ContactTuning& tuning);

/// Copies the impulses back.
void store_blocks(std::span<const ContactBlock> blocks, Contact* contacts, ContactLink* links);

}  // namespace shoal::detail
