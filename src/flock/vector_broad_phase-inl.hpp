// The broad phase of steering, for targets with vectors. The guard lets this in once for each target.
#if defined(SHOAL_FLOCK_VECTOR_BROAD_PHASE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_FLOCK_VECTOR_BROAD_PHASE_INL
#undef SHOAL_FLOCK_VECTOR_BROAD_PHASE_INL
#else
#define SHOAL_FLOCK_VECTOR_BROAD_PHASE_INL
#endif

#include <shoal/simd/detail/lanes-inl.hpp>

#include "flock/kernels.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Finds the boids that the members of a group may see. It works in FixedPoint, which fits twice the boids in a vector.
/// A few too many get through and never too few, so its rounding cannot reach a result.
///
/// The boids in the cells around the group are culled against its bounding box, which leaves the *candidates*. Those
/// are then tested against the range and heading of each member.
class VectorBroadPhase {
public:
    /// The most boids that share one list of candidates.
    static constexpr std::size_t group_size = 16;

    VectorBroadPhase(const FlockSettings& settings, const SortedBoids& school)
        : axes_(school.fixed_position),
          limit_(school.format.squared_limit),
          heading_steps_(settings.neighbor_fov > 90 ? 0 : FixedPoint::heading_steps) {}

    /// Calls `visit(member, slots)` for each vector of the group's members, from `member` on, with the ascending slots
    /// that any of them may see. A long list comes in several calls. `headings` has the members' unit
    /// headings, by axis.
    template <class Visit>
    HWY_INLINE void each_visible(const NeighborGrid::Neighborhood& group, const float (&headings)[3][group_size],
                                 const Visit& visit) {
        load_members(group, headings);
        const auto finish = [&](std::size_t runs) HWY_ATTR {
            const std::size_t candidates = pack_candidates(runs);
            for (std::size_t member = 0; member < group.size; member += lanes)
                visit(member, find_visible(member, candidates));
        };

        const auto [xs, ys, zs] = axes_;
        const Extent box_x = extent_of(0), box_y = extent_of(1), box_z = extent_of(2);
        const Halves limit = hn::Set(halves, limit_);
        std::size_t runs = 0;
        for (const NeighborGrid::SlotRange& range : group.ranges) {
            const std::uint32_t end = range.end;
            for (std::uint32_t slot = range.begin; slot < end; slot += 2 * lanes) {
                const Halves dx = box_x.gap_to(xs + slot), dy = box_y.gap_to(ys + slot), dz = box_z.gap_to(zs + slot);
                const std::uint32_t in_range = ~0U >> (32 - std::min(2 * lanes, end - slot));
                const std::uint32_t near =
                    mask_bits(halves, hn::Lt(fixed_dot(dx, dy, dz, dx, dy, dz), limit)) & in_range;
                for (const Run run : {Run{slot, near & all_lanes}, Run{slot + lanes, near >> lanes}}) {
                    runs_[runs] = run;
                    runs += run.first < end ? 1 : 0;
                }
                if (HWY_UNLIKELY(runs + 2 > max_runs)) finish(std::exchange(runs, 0));
            }
        }
        finish(runs);
    }

private:
    static constexpr hn::RebindToUnsigned<Floats> words{};
    static constexpr hn::Repartition<std::int16_t, Floats> halves{};
    static constexpr hn::RebindToUnsigned<decltype(halves)> unsigned_halves{};
    using Words = hn::Vec<decltype(words)>;
    using Halves = hn::Vec<decltype(halves)>;

    static constexpr std::uint32_t lanes = max_lanes;
    static constexpr std::uint32_t all_lanes = (1U << lanes) - 1;
    static constexpr std::size_t max_candidates = 2048;
    static constexpr std::size_t max_runs = max_candidates / lanes;

    /// One vector of consecutive slots, with a bit for each that is a candidate.
    struct Run {
        std::uint32_t first;
        std::uint32_t near;
    };

    /// The group's bounding box along one axis.
    struct Extent {
        Halves center;
        Halves half;

        /// How far one vector of coordinates lies outside the extent.
        HWY_INLINE Halves gap_to(const std::int16_t* coordinates) const {
            const Halves distance = hn::Abs(hn::Sub(hn::LoadU(halves, coordinates), center));
            return hn::BitCast(
                halves, hn::SaturatedSub(hn::BitCast(unsigned_halves, distance), hn::BitCast(unsigned_halves, half)));
        }
    };

    /// A dot product over 2^16, rounded down by less than 3.
    static HWY_INLINE Halves fixed_dot(Halves ax, Halves ay, Halves az, Halves bx, Halves by, Halves bz) {
#if HWY_TARGET == HWY_WASM
        // WebAssembly has no MulHigh, but it has products over 2^15, each rounded up by a half at most.
        const Halves twice = hn::SaturatedAdd(
            hn::SaturatedAdd(hn::MulFixedPoint15(ax, bx), hn::MulFixedPoint15(ay, by)), hn::MulFixedPoint15(az, bz));
        return hn::Sub(hn::ShiftRight<1>(twice), hn::Set(halves, 1));
#else
        return hn::Add(hn::Add(hn::MulHigh(ax, bx), hn::MulHigh(ay, by)), hn::MulHigh(az, bz));
#endif
    }

    /// The low halves of `low`, each with the high half of the same lane of `high`.
    static HWY_INLINE Halves join(Words low, Words high) {
        return hn::OddEven(hn::BitCast(halves, high), hn::BitCast(halves, low));
    }

    static HWY_INLINE Words load_words(const std::int16_t* values) {
        const hn::Rebind<std::uint16_t, Floats> narrow;
        return hn::PromoteTo(words, hn::LoadU(narrow, reinterpret_cast<const std::uint16_t*>(values)));
    }

    HWY_INLINE void load_members(const NeighborGrid::Neighborhood& group, const float (&headings)[3][group_size]) {
        const Floats d;
        const auto store = [&](Words value, std::uint32_t* out) HWY_ATTR {
            hn::Store(hn::BitCast(words, join(value, hn::ShiftLeft<16>(value))), words, out);
        };
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int16_t* const members = axes_[axis] + group.first;
            // A spare lane stands where the first member does, so that it does not stretch the box.
            const Words spare = hn::Set(words, members[0]);
            for (std::size_t i = 0; i < group_size; i += lanes) {
                const auto used = hn::FirstN(words, group.size - std::min(i, group.size));
                store(hn::IfThenElse(used, load_words(members + i), spare), positions_[axis] + i);
                const auto heading = hn::Mul(hn::Load(d, headings[axis] + i), hn::Set(d, heading_steps_));
                store(round_to_low_bits(heading), headings_[axis] + i);
            }
        }
    }

    HWY_INLINE Extent extent_of(std::size_t axis) const {
        // The offsets from one member may have wrapped, but an extent that covers them still covers each member. With
        // a value in both halves, a lane compares as that value does.
        const hn::RebindToSigned<Floats> d;
        const auto origin = static_cast<std::int16_t>(positions_[axis][0]);
        auto low = hn::Zero(d), high = hn::Zero(d);
        for (std::size_t i = 0; i < group_size; i += lanes) {
            const Halves members = hn::BitCast(halves, hn::Load(words, positions_[axis] + i));
            const auto offset = hn::BitCast(d, hn::Sub(members, hn::Set(halves, origin)));
            low = hn::Min(low, offset);
            high = hn::Max(high, offset);
        }
        const int least = hn::GetLane(hn::MinOfLanes(d, low)) >> 16;
        const int half = ((hn::GetLane(hn::MaxOfLanes(d, high)) >> 16) - least + 1) / 2;
        return {hn::Set(halves, static_cast<std::int16_t>(origin + least + half)),
                hn::Set(halves, static_cast<std::int16_t>(half))};
    }

    /// Copies the candidates of the first `runs` runs into lists without gaps, and returns their number.
    HWY_INLINE std::size_t pack_candidates(std::size_t runs) {
        const auto [xs, ys, zs] = axes_;
        std::size_t count = 0;
        for (const Run run : std::span(runs_, runs)) {
            const Words kept = true_lanes(run.near);
            const Words xy = hn::Or(load_words(xs + run.first), hn::ShiftLeft<16>(load_words(ys + run.first)));
            hn::StoreU(hn::Add(kept, hn::Set(words, run.first)), words, slots_ + count);
            hn::StoreU(pick_lanes(xy, kept), words, xy_ + count);
            hn::StoreU(pick_lanes(load_words(zs + run.first), kept), words, z_ + count);
            count += std::popcount(run.near);
        }
        return count;
    }

    static HWY_INLINE Words pick_lanes(Words values, Words numbers) {
        return hn::TableLookupLanes(values, hn::IndicesFromVec(words, numbers));
    }

    /// Fills `passed_` for one vector of members, from `first` on.
#if HWY_TARGET == HWY_WASM
    HWY_INLINE void test_candidates(std::size_t first, std::size_t candidates) {
        // Sums of two whole products are one instruction here, and cost less than `fixed_dot` for twice the candidates.
        const hn::RebindToSigned<Floats> d;
        const auto limit = hn::Set(d, limit_ << 16);
        const auto bias = hn::Set(d, (limit_ - FixedPoint::behind_limit) << 16);
        const auto dot = [&](Halves a_xy, Halves a_z, Halves b_xy, Halves b_z) {
            return hn::Add(hn::WidenMulPairwiseAdd(d, a_xy, b_xy), hn::WidenMulPairwiseAdd(d, a_z, b_z));
        };
        std::array<std::array<Halves, 4>, lanes> members;
        for (std::size_t member = first; auto& each : members) {
            const auto pair = [&](const std::uint32_t* low, const std::uint32_t* high) {
                return hn::BitCast(halves, hn::Set(words, low[member] >> 16 | (high ? high[member] << 16 : 0)));
            };
            each = {pair(positions_[0], positions_[1]), pair(positions_[2], nullptr), pair(headings_[0], headings_[1]),
                    pair(headings_[2], nullptr)};
            ++member;
        }
        for (std::size_t i = 0; i < candidates; i += lanes) {
            const Halves xy = hn::BitCast(halves, hn::Load(words, xy_ + i));
            const Halves z = hn::BitCast(halves, hn::Load(words, z_ + i));
            auto best = limit;
            HWY_UNROLL(4)
            for (const auto& [own_xy, own_z, ahead_xy, ahead_z] : members) {
                const Halves dxy = hn::Sub(own_xy, xy), dz = hn::Sub(own_z, z);
                best = hn::Min(best, hn::Max(dot(dxy, dz, dxy, dz), hn::Add(dot(dxy, dz, ahead_xy, ahead_z), bias)));
            }
            passed_[i / lanes] = mask_bits(d, hn::Lt(best, limit));
        }
    }
#else
    HWY_INLINE void test_candidates(std::size_t first, std::size_t candidates) {
        const Halves limit = hn::Set(halves, limit_);
        // With this bias, one limit serves for the distance and the direction.
        const Halves bias = hn::Set(halves, static_cast<std::int16_t>(limit_ - FixedPoint::behind_limit));
        for (std::size_t i = 0; i < candidates; i += 2 * lanes) {
            // One vector of candidates goes in the low halves of the lanes, and the next in the high halves.
            const Words xy = hn::Load(words, xy_ + i), next_xy = hn::Load(words, xy_ + i + lanes);
            const Halves x = join(xy, hn::ShiftLeft<16>(next_xy));
            const Halves y = join(hn::ShiftRight<16>(xy), next_xy);
            const Halves z = join(hn::Load(words, z_ + i), hn::ShiftLeft<16>(hn::Load(words, z_ + i + lanes)));
            Halves best = limit;
            for (std::size_t member = first; member < first + lanes; ++member) {
                const auto broadcast = [&](const std::uint32_t* values)
                                           HWY_ATTR { return hn::BitCast(halves, hn::Set(words, values[member])); };
                const Halves dx = hn::Sub(broadcast(positions_[0]), x);
                const Halves dy = hn::Sub(broadcast(positions_[1]), y);
                const Halves dz = hn::Sub(broadcast(positions_[2]), z);
                const Halves behind =
                    fixed_dot(dx, dy, dz, broadcast(headings_[0]), broadcast(headings_[1]), broadcast(headings_[2]));
                best = hn::Min(best, hn::Max(fixed_dot(dx, dy, dz, dx, dy, dz), hn::Add(behind, bias)));
            }
            const hn::RebindToSigned<Floats> d;
            const auto passed = hn::BitCast(d, hn::SaturatedSub(best, limit));
            passed_[i / lanes] = mask_bits(d, hn::Lt(hn::ShiftLeft<16>(passed), hn::Zero(d)));
            passed_[i / lanes + 1] = mask_bits(d, hn::Lt(passed, hn::Zero(d)));
        }
    }
#endif

    /// The slots of the candidates that any of one vector of members, from `first` on, may see.
    HWY_INLINE std::span<const std::uint32_t> find_visible(std::size_t first, std::size_t candidates) {
        test_candidates(first, candidates);
        passed_[candidates / lanes] &= (1U << candidates % lanes) - 1;
        std::size_t count = 0;
        for (std::size_t i = 0; i < candidates; i += lanes) {
            const std::uint32_t bits = passed_[i / lanes];
            hn::StoreU(pick_lanes(hn::Load(words, slots_ + i), true_lanes(bits)), words, visible_ + count);
            count += std::popcount(bits);
        }
        return {visible_, count};
    }

    /// By axis and member, with the value in both halves.
    HWY_ALIGN std::uint32_t positions_[3][group_size];
    HWY_ALIGN std::uint32_t headings_[3][group_size];
    /// By candidate. The last vector that is read ends with leftovers, whose results are masked off.
    HWY_ALIGN std::uint32_t slots_[max_candidates];
    HWY_ALIGN std::uint32_t xy_[max_candidates];
    HWY_ALIGN std::uint32_t z_[max_candidates];
    /// For each vector of candidates, a bit for each that a member may see.
    std::uint32_t passed_[max_runs + 1];
    std::uint32_t visible_[max_candidates];
    Run runs_[max_runs];
    std::array<const std::int16_t*, 3> axes_;
    std::int16_t limit_;
    /// Zero where boids see behind them, so that every direction passes.
    float heading_steps_;
};

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
