#include "navigation/crowd/avoidance.hpp"

// One agent goes in each lane, and meets its neighbours in the order of the grid. A candidate that is no neighbour adds
// exactly nothing, so the width cannot change a result.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "navigation/crowd/avoidance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Steers the walkers in consecutive slots, one in each lane.
class WalkerGroup {
public:
    using V = hn::Vec<Floats>;
    using M = hn::Mask<Floats>;

    /// What a candidate that is a neighbour of some lane means for each lane's speed.
    struct Limit {
        /// The unit vector towards it, and the fastest that the lane may go that way. Zeros where it sets no limit.
        float x[max_lanes];
        float z[max_lanes];
        float speed[max_lanes];
    };

    WalkerGroup(const nav::Avoidance::Columns& columns, std::size_t first, std::vector<Limit>& limits)
        : columns_(columns), first_(first), limits_(limits) {}

    void steer(std::span<const std::uint32_t> candidates, std::size_t size) {
        using namespace nav::avoidance;
        if (limits_.size() < candidates.size()) limits_.resize(candidates.size());
        const nav::Avoidance::Columns columns = columns_;
        const float* const xs = columns.grid.x().data();
        const float* const zs = columns.grid.z().data();
        const V x = own(xs), z = own(zs), height = own(columns.height), radius = own(columns.radius);
        const V wish_x = own(columns.wish_x), wish_z = own(columns.wish_z), rank = own(columns.rank);
        const auto party = hn::LoadU(whole, columns.party + first_);
        const V zero = hn::Zero(d);
        const V speed = length(wish_x, wish_z);
        const V edging = hn::Mul(speed, all(creep));

        V push_x = zero, push_z = zero, dodge_x = zero, dodge_z = zero, back_x = zero, back_z = zero, excesses = zero;
        Limit* limit = limits_.data();
        for (const std::uint32_t other : candidates) {
            const V dx = hn::Sub(all(xs[other]), x);
            const V dz = hn::Sub(all(zs[other]), z);
            const V squared = dot(dx, dz, dx, dz);
            const M level = hn::Lt(hn::Abs(hn::Sub(all(columns.height[other]), height)), all(columns.floor_gap));
            const M near =
                hn::And(hn::And(hn::Lt(squared, all(columns.range * columns.range)), hn::Gt(squared, zero)), level);
            if (max_lanes < 8 && hn::AllFalse(d, near)) continue;

            const V inverse = hn::Div(all(1), hn::Sqrt(squared));
            const V distance = hn::IfThenElseZero(near, hn::Mul(squared, inverse));
            const V nx = hn::IfThenElseZero(near, hn::Mul(dx, inverse));
            const V nz = hn::IfThenElseZero(near, hn::Mul(dz, inverse));
            const V gap = hn::Sub(distance, hn::Add(radius, all(columns.radius[other])));
            const M yields = hn::Gt(rank, all(columns.rank[other]));
            const M fellow = hn::RebindMask(d, hn::Eq(party, hn::Set(whole, columns.party[other])));
            const V push = hn::Mul(hn::Sub(gap, positive(gap)),
                                   hn::IfThenElse(hn::AndNot(fellow, yields), all(yielding_stiffness), all(stiffness)));
            push_x = hn::Add(push_x, hn::Mul(nx, push));
            push_z = hn::Add(push_z, hn::Mul(nz, push));

            // The ranks of strangers say nothing of who is in front, so among those that go its way it goes by sight.
            const V other_x = all(columns.wish_x[other]);
            const V other_z = all(columns.wish_z[other]);
            const M alike = hn::Gt(dot(wish_x, wish_z, other_x, other_z), zero);
            const M trails = hn::Gt(dot(hn::Add(wish_x, other_x), hn::Add(wish_z, other_z), nx, nz), zero);
            const M queues = hn::Or(hn::And(fellow, yields), hn::AndNot(fellow, hn::And(alike, trails)));
            const V allowed =
                hn::Add(hn::Add(hn::Mul(positive(gap), all(1 / headway)), all(columns.speed[other] * trust)),
                        hn::IfThenZeroElse(yields, edging));
            const V excess = positive(hn::Sub(dot(wish_x, wish_z, nx, nz), allowed));
            const V queue_x = hn::IfThenElseZero(queues, nx);
            const V queue_z = hn::IfThenElseZero(queues, nz);
            back_x = hn::Add(back_x, hn::Mul(queue_x, excess));
            back_z = hn::Add(back_z, hn::Mul(queue_z, excess));
            excesses = hn::Add(excesses, hn::IfThenElseZero(queues, hn::Mul(excess, excess)));
            const V shy = hn::IfThenZeroElse(hn::Or(fellow, alike), excess);
            dodge_x = hn::Add(dodge_x, hn::Mul(nx, shy));
            dodge_z = hn::Add(dodge_z, hn::Mul(nz, shy));
            hn::StoreU(queue_x, d, limit->x);
            hn::StoreU(queue_z, d, limit->z);
            hn::StoreU(allowed, d, limit->speed);
            ++limit;
        }

        // The limits, weighted by how far the wish exceeds each, add up to one half-plane. The wish is projected on it.
        const V step = hn::Div(excesses, hn::Max(dot(back_x, back_z, back_x, back_z), all(tiny)));
        shorten(dodge_x, dodge_z, speed);
        V vx = hn::Sub(hn::Sub(wish_x, hn::Mul(back_x, step)), dot(dodge_x, dodge_z, all(courtesy), all(sidestep)));
        V vz = hn::Sub(hn::Sub(wish_z, hn::Mul(back_z, step)), dot(dodge_x, dodge_z, all(-sidestep), all(courtesy)));
        shorten(vx, vz, speed);

        V change_x = hn::Sub(vx, own(columns.velocity_x));
        V change_z = hn::Sub(vz, own(columns.velocity_z));
        shorten(change_x, change_z, own(columns.agility));
        vx = hn::Add(own(columns.velocity_x), change_x);
        vz = hn::Add(own(columns.velocity_z), change_z);
        const V share = braking(vx, vz, {limits_.data(), limit});
        shorten(push_x, push_z, hn::Mul(radius, all(0.25F)));
        store({hn::Mul(vx, share), hn::Mul(vz, share), push_x, push_z}, size);
    }

private:
    static constexpr float tiny = 1e-12F;
    static constexpr Floats d{};
    static constexpr hn::RebindToUnsigned<Floats> whole{};

    static HWY_INLINE V all(float value) { return hn::Set(d, value); }
    static HWY_INLINE V positive(V value) { return hn::IfThenElseZero(hn::Gt(value, hn::Zero(d)), value); }
    static HWY_INLINE V dot(V ax, V az, V bx, V bz) { return hn::Add(hn::Mul(ax, bx), hn::Mul(az, bz)); }
    static HWY_INLINE V length(V x, V z) { return hn::Sqrt(dot(x, z, x, z)); }
    HWY_INLINE V own(const float* column) const { return hn::LoadU(d, column + first_); }

    /// Scales the vectors that are longer than `most` down to that.
    static HWY_INLINE void shorten(V& x, V& z, V most) {
        const V now = length(x, z);
        const V scale = hn::IfThenElse(hn::Gt(now, most), hn::Div(most, now), all(1));
        x = hn::Mul(x, scale);
        z = hn::Mul(z, scale);
    }

    /// The largest share of a velocity, up to 1, that keeps within every limit.
    static HWY_INLINE V braking(V vx, V vz, std::span<const Limit> limits) {
        V share = all(1);
        for (const Limit& limit : limits) {
            const V closing = dot(vx, vz, hn::LoadU(d, limit.x), hn::LoadU(d, limit.z));
            const V allowed = hn::LoadU(d, limit.speed);
            share = hn::Min(share, hn::IfThenElse(hn::Gt(closing, allowed), hn::Div(allowed, closing), all(1)));
        }
        return share;
    }

    HWY_INLINE void store(const V (&fields)[4], std::size_t size) const {
        float lanes[4][max_lanes];
        for (int field = 0; field < 4; ++field) hn::StoreU(fields[field], d, lanes[field]);
        for (std::size_t lane = 0; lane < size; ++lane) {
            columns_.steerings[columns_.grid.order()[first_ + lane]] = {{lanes[0][lane], lanes[1][lane]},
                                                                        {lanes[2][lane], lanes[3][lane]}};
        }
    }

    const nav::Avoidance::Columns& columns_;
    std::size_t first_;
    std::vector<Limit>& limits_;
};

void steer_walkers(const nav::Avoidance::Columns& columns, std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> candidates;
    std::vector<WalkerGroup::Limit> limits;
    columns.grid.each_group(begin, end, hn::Lanes(Floats()), [&](const NeighborGrid::Group& group) HWY_ATTR {
        if (group.begins) candidates.clear();
        candidates.insert(candidates.end(), group.candidates.begin(), group.candidates.end());
        if (group.ends) WalkerGroup(columns, group.first, limits).steer(candidates, group.size);
    });
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(steer_walkers);

void nav::Avoidance::steer(std::span<const vec3> points, std::span<const Walker> walkers, float range, float floor_gap,
                           std::span<Steering> steerings, JobSystem& jobs, SimdTarget simd) {
    grid_.build(points, range, jobs, simd);
    const std::size_t stride = points.size() + NeighborGrid::padding;
    floats_.resize(9 * stride);
    parties_.resize(stride);
    const auto column = [&](std::size_t index) { return floats_.data() + index * stride; };
    jobs.parallel_for(points.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const Walker& walker = walkers[grid_.order()[slot]];
            std::size_t index = 0;
            for (const float value :
                 {walker.wish.x, walker.wish.y, walker.velocity.x, walker.velocity.y, glm::length(walker.velocity),
                  walker.height, walker.radius, walker.agility, walker.rank})
                column(index++)[slot] = value;
            parties_[slot] = walker.party;
        }
    });
    const Columns columns{grid_,     column(0), column(1), column(2),       column(3), column(4), column(5),
                          column(6), column(7), column(8), parties_.data(), range,     floor_gap, steerings.data()};
    jobs.parallel_for(points.size(), 1024, [&](std::size_t begin, std::size_t end) {
        SHOAL_SIMD_DISPATCH(simd, steer_walkers)(columns, begin, end);
    });
}

}  // namespace shoal::detail
#endif
