#include <shoal/ecs/snapshot.hpp>

#include <algorithm>

#include "ecs/snapshots/snapshot_data.hpp"

namespace shoal {

History::History(World& world, const HistoryOptions& options) : world_(world), options_(options) {
    SHOAL_REQUIRE(options.max_snapshots >= 1, "HistoryOptions::max_snapshots is 0; it must be at least 1");
}

History::~History() = default;

Status History::record(std::uint64_t tick) {
    const std::size_t earlier = std::ranges::lower_bound(ticks_, tick) - ticks_.begin();
    if (!spare_) spare_ = std::make_unique<detail::SnapshotData>();
    Status captured = detail::capture(world_, *spare_, earlier > 0 ? snapshots_[earlier - 1].get() : nullptr);
    if (!captured) return captured;

    ticks_.resize(earlier + 1);
    snapshots_.resize(earlier + 1);
    ticks_.back() = tick;
    std::swap(snapshots_.back(), spare_);
    while (snapshots_.size() > 1 && (snapshots_.size() > options_.max_snapshots || bytes() > options_.max_bytes)) {
        forget_before(ticks_[1]);
    }
    return {};
}

std::optional<std::uint64_t> History::latest_until(std::uint64_t tick) const {
    const auto later = std::ranges::upper_bound(ticks_, tick);
    return later == ticks_.begin() ? std::nullopt : std::optional(later[-1]);
}

std::optional<std::uint64_t> History::restore(std::uint64_t tick) {
    const std::size_t until = std::ranges::upper_bound(ticks_, tick) - ticks_.begin();
    if (until == 0) return std::nullopt;
    detail::restore(*snapshots_[until - 1], world_);
    return ticks_[until - 1];
}

void History::forget_before(std::uint64_t tick) {
    const std::ptrdiff_t count = std::ranges::lower_bound(ticks_, tick) - ticks_.begin();
    if (count > 0) spare_ = std::move(snapshots_.front());
    snapshots_.erase(snapshots_.begin(), snapshots_.begin() + count);
    ticks_.erase(ticks_.begin(), ticks_.begin() + count);
}

void History::clear() {
    ticks_.clear();
    snapshots_.clear();
}

void History::forget_after(std::uint64_t tick) {
    ticks_.erase(std::ranges::upper_bound(ticks_, tick), ticks_.end());
    snapshots_.resize(ticks_.size());
}

std::size_t History::bytes() const {
    std::size_t total = 0;
    for (const std::unique_ptr<detail::SnapshotData>& data : snapshots_) {
        total += data == snapshots_.front() ? data->bytes : data->own_bytes;
    }
    return total;
}

}  // namespace shoal
