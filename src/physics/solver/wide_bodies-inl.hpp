// The bodies of a block's constraints, gathered into SIMD lanes. Include it after <hwy/highway.h>; the guard lets it in
// once for each target.
#if defined(SHOAL_PHYSICS_WIDE_BODIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_PHYSICS_WIDE_BODIES_INL
#undef SHOAL_PHYSICS_WIDE_BODIES_INL
#else
#define SHOAL_PHYSICS_WIDE_BODIES_INL
#endif

#include "physics/solver/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

template <class T>
HWY_INLINE Records records_at(const T* array, const std::uint32_t* indices) {
    Records records;
    for (std::size_t i = 0; i < wide_lanes; ++i) records[i] = reinterpret_cast<const std::byte*>(array + indices[i]);
    return records;
}

/// The bodies on one side of a vector of constraints, with their velocities gathered into lanes.
struct WideBodies {
    HWY_INLINE WideBodies(const ConstraintBlock::Side& of, LaneRange range, BodyState* all)
        : side(of),
          lanes(range),
          states(all),
          velocity(read(offsetof(BodyState, velocity))),
          spin(read(offsetof(BodyState, spin))) {}

    HWY_INLINE Wide3 read(std::size_t offset) const {
        return gather(records_at(states, side.slots + lanes.first), offset).xyz;
    }
    HWY_INLINE Wide inverse_mass() const { return lanes(side.inverse_mass); }

    /// The change of spin that an angular impulse gives.
    HWY_INLINE Wide3 apply_inverse_inertia(const Wide3& angular) const {
        const Wide3 d = lanes(side.diagonal), m = lanes(side.off_diagonal);
        return {d.x * angular.x + m.z * angular.y + m.y * angular.z,
                m.z * angular.x + d.y * angular.y + m.x * angular.z,
                m.y * angular.x + m.x * angular.y + d.z * angular.z};
    }

    /// Scatters the velocities back to the bodies. Other threads read the bodies that are not dynamic, so their lanes
    /// go to a dummy.
    HWY_INLINE void store() const {
        BodyState dummy;
        std::array<std::byte*, wide_lanes> records;
        for (std::size_t i = 0; i < wide_lanes; ++i) {
            const std::array choices{&dummy, states + side.slots[lanes.first + i]};
            records[i] = reinterpret_cast<std::byte*>(
                choices[std::bit_cast<std::uint32_t>(side.inverse_mass.lanes[lanes.first + i]) != 0]);
        }
        scatter(records, offsetof(BodyState, velocity), velocity);
        scatter(records, offsetof(BodyState, spin), spin);
    }

    const ConstraintBlock::Side& side;
    LaneRange lanes;
    BodyState* states;
    Wide3 velocity;
    Wide3 spin;
};

/// Gathers the inverse mass and inertia of one side's bodies into a block.
HWY_INLINE void prepare_side(ConstraintBlock::Side& side, LaneRange lanes, const SolverBodies& bodies) {
    static_assert(offsetof(SolverBody, inverse_inertia) == 0 &&
                  offsetof(SolverBody, inverse_mass) == 9 * sizeof(float));
    const Records records = records_at(&bodies[0], side.slots + lanes.first);
    const Wide4 low = gather(records, 0), middle = gather(records, 4 * sizeof(float)),
                high = gather(records, 8 * sizeof(float));
    lanes.put(side.diagonal, {low.xyz.x, middle.xyz.x, high.xyz.x});
    lanes.put(side.off_diagonal, {middle.xyz.y, low.xyz.z, low.xyz.y});
    lanes.put(side.inverse_mass, high.xyz.y);
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
