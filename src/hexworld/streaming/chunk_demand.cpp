#include "hexworld/streaming/chunk_demand.hpp"

#include <algorithm>

namespace shoal::detail::hex {

bool ChunkDemand::update(std::span<const Viewpoint> viewpoints) {
    const HexGrid& grid = store_.grid();
    viewpoints_.assign(viewpoints.begin(), viewpoints.end());
    new_ranges_.clear();
    for (auto& [position, observer] : viewpoints_) {
        observer.radius = std::clamp(observer.radius, 0, BlockObserver::max_radius);
        new_ranges_.push_back(
            {store_.chunk_index(grid.chunk_of(grid.cell_at(position))), observer.radius, observer.sees});
    }
    std::ranges::sort(new_ranges_);
    new_ranges_.erase(std::ranges::unique(new_ranges_).begin(), new_ranges_.end());
    if (new_ranges_ == ranges_) return false;

    ranges_.swap(new_ranges_);
    for (const int index : needed_) slots_[index] = {};
    needed_.clear();
    for (const ObserverRange& range : ranges_) add_range(range);

    // A chunk's index fits in the 16 bits under its distance, so this sorts plain integers.
    order_.clear();
    for (const int index : needed_) {
        if (of(index) >= ChunkNeed::loaded) order_.push_back(slots_[index].distance << 16 | index);
    }
    std::ranges::sort(order_);
    for (int& entry : order_) entry &= 0xffff;
    return true;
}

void ChunkDemand::add_range(const ObserverRange& range) {
    // A mesh needs the blocks of the eight chunks round it.
    const BlockObserver observer{.radius = range.radius};
    const int margin = range.sees ? 1 : 0;
    const int reach = range.radius + margin + BlockObserver::linger_margin;
    const ivec2 middle = store_.chunk_at_index(range.chunk);
    for (int z = -reach; z <= reach; ++z) {
        for (int x = -reach; x <= reach; ++x) {
            const auto is_within = [&](int more) {
                return observer.in_range(glm::max(glm::abs(ivec2(x, z)) - more, 0));
            };
            if (!is_within(margin + BlockObserver::linger_margin)) continue;
            const ChunkNeed need = range.sees && is_within(0) ? ChunkNeed::meshed
                                   : is_within(margin)        ? ChunkNeed::loaded
                                                              : ChunkNeed::kept;
            const auto distance = static_cast<std::uint16_t>(x * x + z * z);
            const int index = store_.chunk_index(middle + ivec2(x, z));
            Slot& slot = slots_[index];
            if (slot.need == ChunkNeed::nothing) needed_.push_back(index);
            slot = {std::max(slot.need, need),
                    slot.need == ChunkNeed::nothing ? distance : std::min(slot.distance, distance)};
        }
    }
}

}  // namespace shoal::detail::hex
