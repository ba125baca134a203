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
    // The spare leaves the list first, so that a copy that throws leaves no half of a snapshot to be reused.
    if (spares_.empty()) spares_.push_back(std::make_unique<detail::SnapshotData>());
    std::unique_ptr<detail::SnapshotData> newest = std::move(spares_.back());
    spares_.pop_back();
    Status captured =
        detail::capture(world_, *newest, earlier > 0 ? snapshots_[earlier - 1].get() : nullptr, options_.values_only);
    if (!captured) return captured;

    for (; snapshots_.size() > earlier; snapshots_.pop_back(), ticks_.pop_back()) {
        own_bytes_ -= snapshots_.back()->own_bytes;
        if (spares_.size() < max_spares) spares_.push_back(std::move(snapshots_.back()));
    }
    own_bytes_ += newest->own_bytes;
    snapshots_.push_back(std::move(newest));
    ticks_.push_back(tick);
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
    SHOAL_REQUIRE(!options_.values_only, "a History of values only cannot restore its world; use restore_into");
    return restore_into(tick, world_);
}

std::optional<std::uint64_t> History::restore_into(std::uint64_t tick, World& other) const {
    const std::size_t until = std::ranges::upper_bound(ticks_, tick) - ticks_.begin();
    if (until == 0) return std::nullopt;
    detail::restore(*snapshots_[until - 1], other, &other == &world_);
    return ticks_[until - 1];
}

void History::forget_before(std::uint64_t tick) {
    const std::ptrdiff_t count = std::ranges::lower_bound(ticks_, tick) - ticks_.begin();
    for (std::ptrdiff_t i = 0; i < count; ++i) own_bytes_ -= snapshots_[i]->own_bytes;
    // Under rollback several ticks are confirmed at once, and as many are recorded next. Spares keep to `max_bytes`.
    const std::size_t room = count > 0 ? options_.max_bytes / std::max<std::size_t>(snapshots_.front()->bytes, 1) : 0;
    const std::size_t wanted = std::clamp<std::size_t>(room - std::min(room, snapshots_.size() - count), 1, max_spares);
    for (std::ptrdiff_t i = 0; i < count && spares_.size() < wanted; ++i) spares_.push_back(std::move(snapshots_[i]));
    snapshots_.erase(snapshots_.begin(), snapshots_.begin() + count);
    ticks_.erase(ticks_.begin(), ticks_.begin() + count);
}

void History::forget_after(std::uint64_t tick) {
    for (; !ticks_.empty() && ticks_.back() > tick; snapshots_.pop_back(), ticks_.pop_back())
        own_bytes_ -= snapshots_.back()->own_bytes;
}

void History::clear() {
    ticks_.clear();
    snapshots_.clear();
    spares_.clear();
    own_bytes_ = 0;
}

std::size_t History::bytes() const {
    return snapshots_.empty() ? 0 : own_bytes_ - snapshots_.front()->own_bytes + snapshots_.front()->bytes;
}

}  // namespace shoal
