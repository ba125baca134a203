#include "flock/kernels.hpp"

// The forces of predators, obstacles and lures. One boid goes in each lane, and meets the influences in their order. An
// influence that is out of reach would add exactly zero, so culling it changes no bit, however the boids are grouped.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flock/influence_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Sums the influences' forces on boids in consecutive grid slots, which lie near each other. An influence is culled
/// against the bounds of the whole batch, and then against those of each block of 32.
class InfluenceBatch {
public:
    static constexpr std::size_t block_size = 32;
    static constexpr std::size_t capacity = 16 * block_size;
    static_assert(block_size <= NeighborGrid::padding);

    InfluenceBatch(const NeighborGrid& grid, std::size_t first, std::size_t size)
        : position_{grid.x().data() + first, grid.y().data() + first, grid.z().data() + first},
          order_(grid.order().subspan(first, size)) {
        for (std::size_t start = 0; start < size; start += block_size) {
            Bounds& box = blocks_[start / block_size];
            for (int axis = 0; axis < 3; ++axis) {
                V low = hn::Set(d, box.low[axis]);
                V high = hn::Set(d, box.high[axis]);
                for (std::size_t i = start; i < start + block_size; i += hn::Lanes(d)) {
                    const V value = hn::LoadU(d, position_[axis] + i);
                    low = hn::IfThenElse(hn::Lt(value, low), value, low);
                    high = greater(value, high);
                }
                box.low[axis] = hn::GetLane(hn::MinOfLanes(d, low));
                box.high[axis] = hn::GetLane(hn::MaxOfLanes(d, high));
            }
            whole_ = whole_.merged(box);
        }
    }

    void accumulate(const Influence& influence) {
        if (!whole_.overlaps(influence.bounds)) return;
        for (std::size_t start = 0; start < order_.size(); start += block_size) {
            if (!blocks_[start / block_size].overlaps(influence.bounds)) continue;
            for (std::size_t i = start; i < start + block_size; i += hn::Lanes(d)) add_force(influence, i);
        }
    }

    void add_to(vec3* steering) const {
        for (std::size_t i = 0; i < order_.size(); ++i) steering[order_[i]] += vec3(sum_[0][i], sum_[1][i], sum_[2][i]);
    }

private:
    using V = hn::Vec<Floats>;

    /// The maximum of `a` and `b`. Unlike hn::Max, it gives `b` on every target if `a` is NaN.
    static HWY_INLINE V greater(V a, V b) { return hn::IfThenElse(hn::Gt(a, b), a, b); }

    static HWY_INLINE V along(V x, V y, V z, vec3 axis) {
        return dot(x, y, z, hn::Set(d, axis.x), hn::Set(d, axis.y), hn::Set(d, axis.z));
    }

    /// The strength of an influence's push at this gap. Negative for a pull.
    static HWY_INLINE V outward_force(const Influence& influence, V gap) {
        const V weight = hn::Set(d, influence.weight);
        const V reach = hn::Set(d, influence.reach);
        switch (influence.falloff) {
            case Influence::Falloff::linear: return hn::Mul(weight, hn::Sub(hn::Set(d, 1), hn::Div(gap, reach)));
            case Influence::Falloff::inverse: return hn::Div(hn::Mul(weight, reach), greater(gap, hn::Set(d, 0.01F)));
            default: return hn::IfThenElseZero(hn::Gt(gap, hn::Zero(d)), hn::Neg(weight));
        }
    }

    /// Adds an influence's force to the sums of one vector of boids, from boid `i` of the batch on.
    HWY_INLINE void add_force(const Influence& influence, std::size_t i) {
        const V zero = hn::Zero(d);
        const V x = hn::Sub(hn::LoadU(d, position_[0] + i), hn::Set(d, influence.center.x));
        const V y = hn::Sub(hn::LoadU(d, position_[1] + i), hn::Set(d, influence.center.y));
        const V z = hn::Sub(hn::LoadU(d, position_[2] + i), hn::Set(d, influence.center.z));
        V local[3];
        V beyond[3];
        V out[3];
        for (int axis = 0; axis < 3; ++axis) {
            local[axis] = along(x, y, z, influence.axes[axis]);
            beyond[axis] = hn::Sub(hn::Abs(local[axis]), hn::Set(d, influence.half[axis]));
            out[axis] = hn::IfThenZeroElse(hn::Lt(beyond[axis], zero), beyond[axis]);
        }
        const V distance = hn::Sqrt(dot(out[0], out[1], out[2], out[0], out[1], out[2]));
        const V signed_gap = hn::Sub(distance, hn::Set(d, influence.radius));
        const V gap = hn::IfThenZeroElse(hn::Lt(signed_gap, zero), signed_gap);
        const auto felt = hn::Lt(gap, hn::Set(d, influence.reach));
        if (hn::AllFalse(d, felt)) return;

        // From within the box, the way out is through the nearest face. From its very middle there is no force.
        const auto within = hn::Eq(distance, zero);
        const V nearest = greater(beyond[0], greater(beyond[1], beyond[2]));
        const V force = outward_force(influence, gap);
        const V scale = hn::Div(force, distance);
        for (int axis = 0; axis < 3; ++axis) {
            const V part = hn::IfThenElse(within, hn::IfThenElseZero(hn::Eq(beyond[axis], nearest), force),
                                          hn::Mul(out[axis], scale));
            out[axis] = hn::IfThenElse(hn::Lt(local[axis], zero), hn::Neg(part),
                                       hn::IfThenElseZero(hn::Gt(local[axis], zero), part));
        }
        const mat3 back = glm::transpose(influence.axes);
        for (int axis = 0; axis < 3; ++axis) {
            const V term = hn::IfThenElseZero(felt, along(out[0], out[1], out[2], back[axis]));
            hn::Store(hn::Add(hn::Load(d, sum_[axis] + i), term), d, sum_[axis] + i);
        }
    }

    static constexpr Floats d{};

    HWY_ALIGN float sum_[3][capacity] = {};
    std::array<const float*, 3> position_;
    std::span<const std::uint32_t> order_;
    std::array<Bounds, capacity / block_size> blocks_;
    Bounds whole_;
};

void add_influences(std::span<const Influence> influences, const SortedBoids& boids, std::size_t begin,
                    std::size_t end) {
    for (; begin < end; begin += InfluenceBatch::capacity) {
        InfluenceBatch batch(boids.grid, begin, std::min(end - begin, InfluenceBatch::capacity));
        for (const Influence& influence : influences) {
            if (influence.acts_on(boids.school)) batch.accumulate(influence);
        }
        batch.add_to(boids.steering);
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(add_influences);

void add_influences(SimdTarget simd, std::span<const Influence> influences, const SortedBoids& boids, std::size_t begin,
                    std::size_t end) {
    SHOAL_SIMD_DISPATCH(simd, add_influences)(influences, boids, begin, end);
}

}  // namespace shoal::detail
#endif
