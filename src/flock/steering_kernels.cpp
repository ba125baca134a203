#include "flock/kernels.hpp"
#include "flock/scalar_broad_phase.hpp"

// Separation, alignment and cohesion. Highway compiles the rest of this file once for each instruction set. One boid
// goes in each lane, and lanes never mix, so the width cannot change a result.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flock/steering_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

#include "flock/heading-inl.hpp"
#include "flock/narrow_phase-inl.hpp"
#include "flock/vector_broad_phase-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
using BroadPhase = ScalarBroadPhase;
#else
using BroadPhase = VectorBroadPhase;
#endif

constexpr std::size_t group_size = BroadPhase::group_size;

void quantize(FixedPoint format, std::span<const float> coordinates, std::int16_t* out) {
    for_each_vector(coordinates.size(), [&](auto d, std::size_t i) HWY_ATTR {
        // From 2^39 to 2^40 floats are 2^16 apart, so adding and subtracting this finds the whole turns exactly. Where
        // coordinates are too large for that, neighbours have the same one, and so get the same result.
        const auto large = hn::Set(d, 0x1.8p39F);
        const auto steps = hn::Mul(hn::LoadU(d, &coordinates[i]), hn::Set(d, format.steps_per_unit));
        const auto wrapped = round_to_low_bits(hn::Sub(steps, hn::Sub(hn::Add(steps, large), large)));
        const hn::RebindToSigned<decltype(d)> whole;
        const hn::Rebind<std::int16_t, decltype(d)> narrow;
        hn::StoreU(hn::DemoteTo(narrow, hn::ShiftRight<16>(hn::ShiftLeft<16>(hn::BitCast(whole, wrapped)))), narrow,
                   out + i);
    });
}

/// Computes separation, alignment and cohesion for one group of boids after another. Most boids nearby are seen by no
/// lane, so a broad phase drops them, and only the rest pay for the exact test, a square root and a division.
class NeighborSteering {
public:
    NeighborSteering(const FlockSettings& settings, const SortedBoids& school)
        : settings_(settings), school_(school), narrow_phase_(settings, school), broad_phase_(settings, school) {}

    void visit(const NeighborGrid::Neighborhood& group) {
        load(group);
        prefetch(group);
        broad_phase_.each_visible(group, headings_,
                                  [&](std::size_t member, std::span<const std::uint32_t> visible)
                                      HWY_ATTR { narrow_phase_.add_neighbors(boids_[member / max_lanes], visible); });
        finish(group);
    }

    std::uint64_t neighbors() const { return neighbors_; }

private:
    using V = hn::Vec<Floats>;

    /// Puts a group's boids in the lanes, with sums of zero.
    HWY_INLINE void load(const NeighborGrid::Neighborhood& group) {
        const V zero = hn::Zero(d);
        const V reach = hn::Set(d, settings_.neighbor_distance * settings_.neighbor_distance);
        for (std::size_t member = 0; member < group.size; member += max_lanes) {
            const auto lanes_of = [&](const float* array)
                                      HWY_ATTR { return hn::LoadU(d, array + group.first + member); };
            V x = lanes_of(school_.velocity[0]), y = lanes_of(school_.velocity[1]), z = lanes_of(school_.velocity[2]);
            to_heading(d, x, y, z);
            hn::Store(x, d, headings_[0] + member);
            hn::Store(y, d, headings_[1] + member);
            hn::Store(z, d, headings_[2] + member);
            boids_[member / max_lanes] = {.x = lanes_of(school_.grid.x().data()),
                                          .y = lanes_of(school_.grid.y().data()),
                                          .z = lanes_of(school_.grid.z().data()),
                                          .ahead_x = x,
                                          .ahead_y = y,
                                          .ahead_z = z,
                                          .reach = hn::IfThenElseZero(hn::FirstN(d, group.size - member), reach),
                                          .sums = {zero, zero, zero, zero, zero, zero, zero}};
        }
    }

    /// Prefetches the group's results, and what later groups will read. The last range leads the way through the slots.
    HWY_INLINE void prefetch(const NeighborGrid::Neighborhood& group) {
        for (const std::uint32_t index : school_.grid.order().subspan(group.first, group.size))
            __builtin_prefetch(school_.steering + index, 1);
        if (group.ranges.empty()) return;
        velocities_ahead_.reach(group.ranges.back().end);
        positions_ahead_.reach(group.ranges.back().end);
    }

    /// Turns a group's sums into steering forces, and stores them by the boids' indices in the school.
    HWY_INLINE void finish(const NeighborGrid::Neighborhood& group) {
        HWY_ALIGN float force[3][group_size];
        const hn::RebindToSigned<Floats> whole;
        auto neighbors = hn::Zero(whole);
        for (std::size_t member = 0; member < group.size; member += max_lanes) {
            const BoidLanes::Sums& sums = boids_[member / max_lanes].sums;
            const V share = hn::Div(hn::Set(d, 1), sums.count);
            const auto store_force = [&](std::size_t axis, V pull, V velocity) HWY_ATTR {
                const V mismatch =
                    hn::Sub(hn::Mul(velocity, share), hn::LoadU(d, school_.velocity[axis] + group.first + member));
                const V total =
                    hn::Add(hn::Mul(pull, share), hn::Mul(mismatch, hn::Set(d, settings_.alignment_weight)));
                hn::Store(hn::IfThenElseZero(hn::Gt(sums.count, hn::Zero(d)), total), d, force[axis] + member);
            };
            store_force(0, sums.pull_x, sums.velocity_x);
            store_force(1, sums.pull_y, sums.velocity_y);
            store_force(2, sums.pull_z, sums.velocity_z);
            neighbors = hn::Add(neighbors, hn::ConvertTo(whole, sums.count));
        }
        neighbors_ += hn::GetLane(hn::SumOfLanes(whole, neighbors));
        const std::uint32_t* const indices = school_.grid.order().data() + group.first;
        for (std::size_t member = 0; member < group.size; ++member)
            school_.steering[indices[member]] = {force[0][member], force[1][member], force[2][member]};
    }

    static constexpr Floats d{};

    /// Initialised as an aggregate, since GCC cannot inline NEON's vectors into an implicit constructor.
    BoidLanes boids_[group_size / max_lanes] = {};
    /// The unit headings of the group's boids, by axis.
    HWY_ALIGN float headings_[3][group_size] = {};
    FlockSettings settings_;
    SortedBoids school_;
    std::uint64_t neighbors_ = 0;
    ReadAhead<float, 3> velocities_ahead_{school_.velocity};
    ReadAhead<std::int16_t, 3> positions_ahead_{school_.fixed_position};
    NarrowPhase narrow_phase_;
    BroadPhase broad_phase_;
};

std::uint64_t steer(const FlockSettings& settings, const SortedBoids& school, std::size_t begin, std::size_t end) {
    NeighborSteering steering(settings, school);
    school.grid.each_neighborhood(begin, end, group_size,
                                  [&](const NeighborGrid::Neighborhood& group) HWY_ATTR { steering.visit(group); });
    return steering.neighbors();
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(quantize);
HWY_EXPORT(steer);

void quantize(SimdTarget simd, FixedPoint format, std::span<const float> coordinates, std::int16_t* out) {
    SHOAL_SIMD_DISPATCH(simd, quantize)(format, coordinates, out);
}

std::uint64_t steer(SimdTarget simd, const FlockSettings& settings, const SortedBoids& school, std::size_t begin,
                    std::size_t end) {
    return SHOAL_SIMD_DISPATCH(simd, steer)(settings, school, begin, end);
}

}  // namespace shoal::detail
#endif
