#include "spatial/kernels.hpp"

#include <bit>

#include "spatial/key_ranges.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

Bounds bounds_of(std::span<const vec3> points) {
    // Three vectors hold a whole number of points, so each lane of each keeps to one axis with no shuffling.
    const Floats d;
    const std::size_t lanes = hn::Lanes(d);
    const auto* values = reinterpret_cast<const float*>(points.data());
    const std::size_t whole = points.size() / lanes * lanes;
    Bounds box;
    const auto include = [&](int axis, float low, float high) {
        if (std::isfinite(low)) box.low[axis] = std::min(box.low[axis], low);
        if (std::isfinite(high)) box.high[axis] = std::max(box.high[axis], high);
    };
    for (std::size_t part = 0; part < 3; ++part) {
        auto low = hn::Set(d, INFINITY);
        auto high = hn::Set(d, -INFINITY);
        for (std::size_t i = 0; i < whole; i += lanes) {
            const auto value = hn::LoadU(d, values + 3 * i + part * lanes);
            const auto finite = hn::IsFinite(value);
            low = hn::Min(low, hn::IfThenElse(finite, value, hn::Set(d, INFINITY)));
            high = hn::Max(high, hn::IfThenElse(finite, value, hn::Set(d, -INFINITY)));
        }
        float lows[max_lanes];
        float highs[max_lanes];
        hn::StoreU(low, d, lows);
        hn::StoreU(high, d, highs);
        for (std::size_t i = 0; i < lanes; ++i) include(static_cast<int>((part * lanes + i) % 3), lows[i], highs[i]);
    }
    for (const vec3 point : points.subspan(whole)) {
        for (int axis = 0; axis < 3; ++axis) include(axis, point[axis], point[axis]);
    }
    return box;
}

void compute_keys(const CellLayout& shared_layout, std::span<const vec3> points, std::uint32_t* keys) {
    const CellLayout layout = shared_layout;  // A copy, which no store to `keys` can change.
    for_each_vector<double>(points.size(), [&](auto wide, std::size_t i) HWY_ATTR {
        const hn::Rebind<float, decltype(wide)> d;
        const hn::RebindToSigned<decltype(d)> signed_d;
        const hn::RebindToUnsigned<decltype(d)> key_d;
        hn::Vec<decltype(d)> x, y, z;
        hn::LoadInterleaved3(d, &points[i].x, x, y, z);
        const auto finite = hn::And(hn::IsFinite(x), hn::And(hn::IsFinite(y), hn::IsFinite(z)));

        const auto cell = [&](auto coordinate, int axis) HWY_ATTR {
            const auto scaled = hn::Mul(hn::PromoteTo(wide, hn::IfThenElseZero(finite, coordinate)),
                                        hn::Set(wide, layout.cells_per_unit[axis]));
            const auto inside = hn::Clamp(hn::Sub(scaled, hn::Set(wide, layout.first_cell[axis])), hn::Zero(wide),
                                          hn::Set(wide, layout.last_cell[axis]));
            return hn::BitCast(key_d, hn::DemoteTo(signed_d, inside));
        };
        const auto key = hn::Add(cell(x, 0), hn::Add(hn::Mul(cell(y, 1), hn::Set(key_d, layout.stride_y)),
                                                     hn::Mul(cell(z, 2), hn::Set(key_d, layout.stride_z))));
        hn::StoreU(hn::IfThenElse(hn::RebindMask(key_d, finite), hn::And(key, hn::Set(key_d, layout.key_mask())),
                                  hn::Set(key_d, layout.key_count)),
                   key_d, keys + i);
    });
}

/// The numbers of the lanes that are set in a mask, packed to the front.
HWY_INLINE auto true_lanes(hn::Mask<Floats> mask) {
    const hn::RebindToUnsigned<Floats> d;
    if constexpr (max_lanes > 8) {
        return hn::Compress(hn::Iota(d, 0), hn::RebindMask(d, mask));
    } else {
        // Where Compress is no instruction, Highway 1.0 copies a table of its own to the stack for each call.
        alignas(32) static constexpr auto table = [] {
            std::array<std::array<std::uint32_t, 8>, 1 << std::min<std::size_t>(max_lanes, 8)> rows{};
            for (std::size_t bits = 0; bits < rows.size(); ++bits) {
                for (std::size_t left = bits, i = 0; left != 0; left &= left - 1)
                    rows[bits][i++] = std::countr_zero(left);
            }
            return rows;
        }();
        std::uint8_t bits[8];
        hn::StoreMaskBits(Floats(), mask, bits);
        return hn::Load(d, table[bits[0]].data());
    }
}

/// Visits a group with its candidates: the `nearby` slots that are within the radius of the group's bounding box.
///
/// Rounding keeps order, so the distance to the box is never more than a kernel computes to a member. No neighbour is
/// lost, and since a candidate that is no neighbour adds nothing, the culling cannot change a result.
HWY_INLINE void cull_and_visit(const SortedPoints& points, float radius, std::size_t first, std::size_t size,
                               const NearbySlots& nearby, FunctionRef<void(const NeighborGrid::Group&)> visit) {
    const Floats d;
    const hn::RebindToUnsigned<Floats> slot_d;
    const std::size_t lanes = hn::Lanes(d);
    const float* const xs = points.x;
    const float* const ys = points.y;
    const float* const zs = points.z;

    const auto extent = [&](const float* axis, hn::Vec<Floats>& low, hn::Vec<Floats>& high) HWY_ATTR {
        const auto member = hn::Set(d, axis[first]);
        low = high = member;
        for (std::size_t i = 0; i < size; i += lanes) {
            const auto value = hn::IfThenElse(hn::FirstN(d, size - i), hn::LoadU(d, axis + first + i), member);
            low = hn::Min(low, value);
            high = hn::Max(high, value);
        }
        low = hn::MinOfLanes(d, low);
        high = hn::MaxOfLanes(d, high);
    };
    hn::Vec<Floats> low_x, low_y, low_z, high_x, high_y, high_z;
    extent(xs, low_x, high_x);
    extent(ys, low_y, high_y);
    extent(zs, low_z, high_z);
    const auto squared_gap = [&](const float* axis, auto low, auto high) HWY_ATTR {
        const auto value = hn::LoadU(d, axis);
        const auto gap = hn::Sub(value, hn::Clamp(value, low, high));
        return hn::Mul(gap, gap);
    };
    const auto limit = hn::Set(d, radius * radius);

    constexpr std::size_t part_size = 1024;
    std::uint32_t kept[part_size + max_lanes];
    std::size_t count = 0;
    bool begins = true;
    std::size_t covered = 0;
    for (const SlotRange& range : nearby.ranges()) {
        const std::size_t end = range.end;
        for (std::size_t slot = std::max<std::size_t>(range.begin, covered); slot < end; slot += lanes) {
            const auto squared =
                hn::Add(hn::Add(squared_gap(xs + slot, low_x, high_x), squared_gap(ys + slot, low_y, high_y)),
                        squared_gap(zs + slot, low_z, high_z));
            const auto keep = hn::And(hn::Le(squared, limit), hn::FirstN(d, std::min(lanes, end - slot)));
            hn::StoreU(hn::Add(true_lanes(keep), hn::Set(slot_d, static_cast<std::uint32_t>(slot))), slot_d,
                       kept + count);
            count += hn::CountTrue(d, keep);
            if (HWY_UNLIKELY(count >= part_size)) {
                visit({first, size, {kept, std::exchange(count, 0)}, std::exchange(begins, false), false});
            }
        }
        covered = std::max(covered, end);
    }
    visit({first, size, {kept, count}, begins, true});
}

/// Prefetches for the groups after the one at `slot`, since a sweep reads too many arrays at once for the hardware to
/// follow. The group's slot leads the way through the keys and the order. In each of the three layers around it, the
/// last row leads through the table and the points.
HWY_INLINE void prefetch_ahead(const CellLayout& layout, const SortedPoints& points, std::size_t slot,
                               const NearbySlots& nearby) {
    prefetch_lines<1>(points.keys + slot);
    prefetch_lines<1>(points.order + slot);
    for (const std::uint32_t layer : {0, 1, 2}) {
        const std::uint32_t key = points.keys[slot] + layout.stride_y + (layer - 1) * layout.stride_z;
        prefetch_lines<3>(points.starts + std::min(key, layout.key_count));
        for (const float* axis : {points.x, points.y, points.z})
            prefetch_lines<2>(axis + nearby.ranges()[3 * layer + 2].end);
    }
}

void visit_groups(const CellLayout& layout, const SortedPoints& points, float radius, SlotRange slots,
                  std::size_t lanes, FunctionRef<void(const NeighborGrid::Group&)> visit) {
    for (std::size_t first = slots.begin; first < slots.end;) {
        // A group stays in one row, since one that ran from the end of a row into the next would span the whole box.
        const std::uint32_t key = points.keys[first];
        const bool finite = key < layout.key_count;
        const std::uint32_t row_keys = layout.wraps ? layout.key_count : layout.stride_y;
        const std::size_t row_end =
            finite ? std::min(points.starts[key - key % row_keys + row_keys], slots.end) : slots.end;
        while (first < row_end) {
            const std::size_t size = std::min(lanes, row_end - first);
            if (finite) {
                const NearbySlots nearby(layout, points, points.keys[first], points.keys[first + size - 1]);
                prefetch_ahead(layout, points, first, nearby);
                cull_and_visit(points, radius, first, size, nearby, visit);
            } else {
                visit({.first = first, .size = size});
            }
            first += size;
        }
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(bounds_of);
HWY_EXPORT(compute_keys);
HWY_EXPORT(visit_groups);

Bounds bounds_of(SimdTarget simd, std::span<const vec3> points) { return SHOAL_SIMD_DISPATCH(simd, bounds_of)(points); }

void compute_keys(SimdTarget simd, const CellLayout& layout, std::span<const vec3> points, std::uint32_t* keys) {
    SHOAL_SIMD_DISPATCH(simd, compute_keys)(layout, points, keys);
}

void visit_groups(SimdTarget simd, const CellLayout& layout, const SortedPoints& points, float radius, SlotRange slots,
                  std::size_t lanes, FunctionRef<void(const NeighborGrid::Group&)> visit) {
    SHOAL_SIMD_DISPATCH(simd, visit_groups)(layout, points, radius, slots, lanes, visit);
}

}  // namespace shoal::detail
#endif
