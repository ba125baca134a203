#include "spatial/kernels.hpp"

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
    const std::size_t whole = lanes > 1 ? points.size() / lanes * lanes : 0;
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

/// Visits a group with its candidates: the `nearby` slots that are within the radius of the group's bounding box.
///
/// Rounding keeps order, so the distance to the box is never more than a kernel computes to a member. No neighbour is
/// lost, and since a candidate that is no neighbour adds nothing, the culling cannot change a result.
void cull_and_visit(const SortedPoints& points, float radius, const NeighborGrid::Neighborhood& nearby,
                    FunctionRef<void(const NeighborGrid::Group&)> visit) {
    const std::size_t first = nearby.first;
    const std::size_t size = nearby.size;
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
    for (const SlotRange& range : nearby.ranges) {
        const std::size_t end = range.end;
        for (std::size_t slot = range.begin; slot < end; slot += lanes) {
            const auto squared =
                hn::Add(hn::Add(squared_gap(xs + slot, low_x, high_x), squared_gap(ys + slot, low_y, high_y)),
                        squared_gap(zs + slot, low_z, high_z));
            const auto keep = hn::And(hn::Le(squared, limit), hn::FirstN(d, std::min(lanes, end - slot)));
            hn::StoreU(hn::Add(true_lanes(mask_bits(d, keep)), hn::Set(slot_d, static_cast<std::uint32_t>(slot))),
                       slot_d, kept + count);
            count += hn::CountTrue(d, keep);
            if (HWY_UNLIKELY(count >= part_size)) {
                visit({first, size, {kept, std::exchange(count, 0)}, std::exchange(begins, false), false});
            }
        }
    }
    visit({first, size, {kept, count}, begins, true});
}

void visit_neighborhoods(const CellLayout& layout, const SortedPoints& points, SlotRange slots, std::size_t max_size,
                         FunctionRef<void(const NeighborGrid::Neighborhood&)> visit) {
    // A sweep reads too many arrays at once for the hardware to follow. The last row around a group leads the way
    // through the table and the points, and what the other rows need is still in the cache from when it passed.
    ReadAhead<std::uint32_t, 2> own({points.keys, points.order});
    ReadAhead<std::uint32_t, 1> table({points.starts}, 512);
    ReadAhead<float, 3> coordinates({points.x, points.y, points.z});
    for (std::size_t first = slots.begin; first < slots.end;) {
        // A group stays in one row, since one that ran from the end of a row into the next would span the whole box.
        const std::uint32_t key = points.keys[first];
        const bool finite = key < layout.key_count;
        const std::uint32_t row_keys = layout.wraps ? layout.key_count : layout.stride_y;
        const std::size_t row_end =
            finite ? std::min(points.starts[key - key % row_keys + row_keys], slots.end) : slots.end;
        while (first < row_end) {
            const std::size_t size = std::min(max_size, row_end - first);
            if (finite) {
                const NearbySlots nearby(layout, points, points.keys[first], points.keys[first + size - 1]);
                own.reach(first);
                table.reach(std::size_t{points.keys[first]} + layout.stride_y + layout.stride_z);
                coordinates.reach(nearby.ranges().back().end);
                visit({first, size, nearby.ranges()});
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
HWY_EXPORT(cull_and_visit);
HWY_EXPORT(visit_neighborhoods);

Bounds bounds_of(SimdTarget simd, std::span<const vec3> points) { return SHOAL_SIMD_DISPATCH(simd, bounds_of)(points); }

void compute_keys(SimdTarget simd, const CellLayout& layout, std::span<const vec3> points, std::uint32_t* keys) {
    SHOAL_SIMD_DISPATCH(simd, compute_keys)(layout, points, keys);
}

void cull_and_visit(SimdTarget simd, const SortedPoints& points, float radius, const NeighborGrid::Neighborhood& nearby,
                    FunctionRef<void(const NeighborGrid::Group&)> visit) {
    SHOAL_SIMD_DISPATCH(simd, cull_and_visit)(points, radius, nearby, visit);
}

void visit_neighborhoods(SimdTarget simd, const CellLayout& layout, const SortedPoints& points, SlotRange slots,
                         std::size_t max_size, FunctionRef<void(const NeighborGrid::Neighborhood&)> visit) {
    SHOAL_SIMD_DISPATCH(simd, visit_neighborhoods)(layout, points, slots, max_size, visit);
}

}  // namespace shoal::detail
#endif
