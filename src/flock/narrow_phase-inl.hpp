// The narrow phase of steering. The guard lets this in once for each target.
#if defined(SHOAL_FLOCK_NARROW_PHASE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_FLOCK_NARROW_PHASE_INL
#undef SHOAL_FLOCK_NARROW_PHASE_INL
#else
#define SHOAL_FLOCK_NARROW_PHASE_INL
#endif

#include <shoal/math/trig.hpp>
#include <shoal/simd/detail/lanes-inl.hpp>

#include "flock/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// One boid in each lane, with its sums over the neighbours that it has met so far.
struct BoidLanes {
    using V = hn::Vec<Floats>;

    /// Separation and cohesion both act along the offset to a neighbour, so they share `pull`.
    struct Sums {
        V pull_x, pull_y, pull_z;
        V velocity_x, velocity_y, velocity_z;
        V count;

        /// These copy field by field: GCC keeps a struct of vectors in memory if it is ever copied whole.
        HWY_INLINE Sums copy() const { return {pull_x, pull_y, pull_z, velocity_x, velocity_y, velocity_z, count}; }
        HWY_INLINE void assign(const Sums& other) {
            pull_x = other.pull_x, pull_y = other.pull_y, pull_z = other.pull_z;
            velocity_x = other.velocity_x, velocity_y = other.velocity_y, velocity_z = other.velocity_z;
            count = other.count;
        }
    };

    V x, y, z;
    /// The unit heading.
    V ahead_x, ahead_y, ahead_z;
    /// The square of the distance that the boid sees, or zero in a lane that has no boid.
    V reach;
    Sums sums;
};

/// Tests exactly which boids are neighbours, and adds those up. All arithmetic that reaches a result is here.
class NarrowPhase {
public:
    NarrowPhase(const FlockSettings& settings, const SortedBoids& school)
        : position_{school.grid.x().data(), school.grid.y().data(), school.grid.z().data()},
          velocity_(school.velocity),
          // The cosine goes by way of the sine, so that 90 degrees gives exactly 0.
          cosine_(math::sin(math::radians(90 - settings.neighbor_fov))),
          separation_(settings.separation_weight),
          cohesion_(settings.cohesion_weight) {}

    /// Adds the boids in the slots `others`, in that order, to the sums of the lanes that see them.
    ///
    /// The first try takes two short cuts: a lane that does not see a boid adds it times zero, and a distance of zero
    /// is not tested for. Each gives the right bits or a sum that is not finite, and then the work is done again with
    /// care.
    HWY_INLINE void add_neighbors(BoidLanes& boids, std::span<const std::uint32_t> others) const {
        const bool finite = cosine_ == 0 ? try_add<true, false>(boids, others) : try_add<false, false>(boids, others);
        if (HWY_UNLIKELY(!finite)) add_with_care(boids, others);
    }

private:
    using V = BoidLanes::V;
    using Sums = BoidLanes::Sums;

    /// How one other boid stands to the boid in each lane.
    struct Pair {
        /// An implicit constructor lacks the kernel's target attribute, so GCC cannot inline NEON's vectors into it.
        HWY_INLINE Pair() {}  // NOLINT(modernize-use-equals-default)

        /// The offset from the other boid.
        V dx, dy, dz;
        /// The weight of separation, over the distance.
        V push;
        hn::Mask<Floats> seen;
    };

    HWY_NOINLINE void add_with_care(BoidLanes& boids, std::span<const std::uint32_t> others) const {
        cosine_ == 0 ? try_add<true, true>(boids, others) : try_add<false, true>(boids, others);
    }

    /// Adds to the boids' sums, or unless `careful`, returns false if the new sums would not be finite. `right_angle`
    /// picks a cheaper test for a field of view of 90 degrees.
    template <bool right_angle, bool careful>
    HWY_INLINE bool try_add(BoidLanes& boids, std::span<const std::uint32_t> others) const {
        Sums sums = boids.sums.copy();
        if constexpr (careful || max_lanes == 1) {
            for (const std::size_t other : others) {
                Pair pair;
                test<right_angle, careful>(boids, other, pair);
                if (!hn::AllFalse(d, pair.seen)) add<careful>(sums, pair, other);
            }
        } else {
            // The loop is software-pipelined: a pair is added some steps after its test, when its division is done.
            constexpr std::size_t delay = 8;
            Pair pairs[delay];
            const std::size_t lead = std::min(delay, others.size());
            for (std::size_t i = 0; i < lead; ++i) test<right_angle, careful>(boids, others[i], pairs[i]);
            for (std::size_t i = lead; i < others.size(); ++i) {
                add<careful>(sums, pairs[i % delay], others[i - delay]);
                test<right_angle, careful>(boids, others[i], pairs[i % delay]);
            }
            for (std::size_t i = others.size() - lead; i < others.size(); ++i)
                add<careful>(sums, pairs[i % delay], others[i]);
        }
        const V total = hn::Add(hn::Add(hn::Add(sums.pull_x, sums.velocity_x), hn::Add(sums.pull_y, sums.velocity_y)),
                                hn::Add(sums.pull_z, sums.velocity_z));
        if (!careful && !hn::AllTrue(d, hn::IsFinite(total))) return false;
        boids.sums.assign(sums);
        return true;
    }

    template <bool right_angle, bool careful>
    HWY_INLINE void test(const BoidLanes& boids, std::size_t other, Pair& pair) const {
        const V dx = hn::Sub(boids.x, hn::Set(d, position_[0][other]));
        const V dy = hn::Sub(boids.y, hn::Set(d, position_[1][other]));
        const V dz = hn::Sub(boids.z, hn::Set(d, position_[2][other]));
        const V squared = dot(dx, dy, dz, dx, dy, dz);
        auto near = hn::Lt(squared, boids.reach);
        if constexpr (careful) near = hn::And(near, hn::Gt(squared, hn::Zero(d)));
        const V behind = hn::IfThenElseZero(near, dot(dx, dy, dz, boids.ahead_x, boids.ahead_y, boids.ahead_z));
        // Both sides of "-behind > cosine * distance" are squared with their signs kept, which needs no root.
        const V limit = hn::Set(d, -cosine_ * std::abs(cosine_));
        const auto seen = right_angle
                              ? hn::Lt(behind, hn::Zero(d))
                              : hn::And(near, hn::Lt(hn::Mul(behind, hn::Abs(behind)), hn::Mul(limit, squared)));
        pair.dx = dx, pair.dy = dy, pair.dz = dz;
        pair.push = hn::Div(hn::Set(d, separation_), hn::Sqrt(squared));
        pair.seen = seen;
    }

    /// Adds a pair that at least one lane may see. With a single lane, that lane must see it.
    template <bool careful>
    HWY_INLINE void add(Sums& sums, const Pair& pair, std::size_t other) const {
        const auto seen = pair.seen;
        const auto if_seen = [&](V value) HWY_ATTR { return max_lanes == 1 ? value : hn::IfThenElseZero(seen, value); };
        const auto add_term = [&](V& sum, float value) HWY_ATTR {
            // AVX-512 masks an addition at no cost. A product with 0 or 1 is exact, so fusing it changes no bit.
            const V term = hn::Set(d, value);
            sum = careful || max_lanes > 8 ? hn::IfThenElse(seen, hn::Add(sum, term), sum)
                                           : hn::MulAdd(if_seen(hn::Set(d, 1)), term, sum);
        };
        add_term(sums.velocity_x, velocity_[0][other]);
        add_term(sums.velocity_y, velocity_[1][other]);
        add_term(sums.velocity_z, velocity_[2][other]);
        add_term(sums.count, 1);

        const V weight = if_seen(hn::Sub(pair.push, hn::Set(d, cohesion_)));
        const auto add_pull = [&](V& sum, V offset)
                                  HWY_ATTR { sum = hn::Add(sum, hn::Mul(careful ? if_seen(offset) : offset, weight)); };
        add_pull(sums.pull_x, pair.dx);
        add_pull(sums.pull_y, pair.dy);
        add_pull(sums.pull_z, pair.dz);
    }

    static constexpr Floats d{};

    std::array<const float*, 3> position_;
    std::array<const float*, 3> velocity_;
    float cosine_;
    float separation_;
    float cohesion_;
};

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
