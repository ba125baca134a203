#pragma once

#include <shoal/math/bounds.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace shoal::detail {

/// A range-encoded bitmap index of a few points, which finds those in a box 64 at a time. Each axis is cut into bins,
/// and each bin has a bit for every point that lies in an earlier one.
class BitmapIndex {
public:
    static constexpr std::size_t capacity = 1024;

    /// Indexes `point_at(i)` for each i under `count`. The bins divide `bounds`, and the outer ones have no end.
    template <class PointAt>
    void build(const Bounds& bounds, std::size_t count, const PointAt& point_at) {
        low_ = bounds.low;
        bins_per_unit_ = static_cast<float>(bins) / bounds.sides();
        words_ = (count + 63) / 64;
        for (std::size_t word = 0; word < words_; ++word) {
            for (auto& axis : below_[word]) std::ranges::fill(axis, 0);
            std::uint64_t bit = 1;
            for (std::size_t i = 64 * word; i < std::min(count, 64 * word + 64); ++i, bit <<= 1) {
                const vec3 point = point_at(i);
                for (int axis = 0; axis < 3; ++axis) below_[word][axis][bin_of(point, axis) + 1] |= bit;
            }
            for (auto& axis : below_[word]) {
                for (std::size_t bin = 1; bin <= bins; ++bin) axis[bin] |= axis[bin - 1];
            }
        }
    }

    /// Calls `visit(i)` in ascending order for each point in the bins that a box touches.
    template <class Visit>
    void each_in(const Bounds& box, const Visit& visit) const {
        const std::size_t first[] = {bin_of(box.low, 0), bin_of(box.low, 1), bin_of(box.low, 2)};
        const std::size_t last[] = {bin_of(box.high, 0), bin_of(box.high, 1), bin_of(box.high, 2)};
        for (std::size_t word = 0; word < words_; ++word) {
            const auto between = [&](int axis) {
                return below_[word][axis][last[axis] + 1] & ~below_[word][axis][first[axis]];
            };
            for (std::uint64_t bits = between(0) & between(1) & between(2); bits != 0; bits &= bits - 1)
                visit(64 * word + std::countr_zero(bits));
        }
    }

private:
    static constexpr std::size_t bins = 32;

    /// Every step here keeps order, so rounding loses no point. Bounds of no size, or too large for a float, can give a
    /// NaN, which goes in the first bin with all that lies before it.
    std::size_t bin_of(vec3 point, int axis) const {
        const float place = (point[axis] - low_[axis]) * bins_per_unit_[axis];
        return static_cast<std::uint32_t>(std::min(last_bin_, std::max(first_bin_, place)));
    }

    vec3 low_{0};
    vec3 bins_per_unit_{0};
    /// These are not constants, with which GCC would turn the clamp into branches.
    float first_bin_ = 0;
    float last_bin_ = bins - 1;
    std::size_t words_ = 0;
    /// By word of 64 points, axis and bin.
    std::uint64_t below_[capacity / 64][3][bins + 1];
};

}  // namespace shoal::detail
