#include "hexworld/demand.hpp"

#include <algorithm>

namespace shoal::detail::hex {

bool Demand::update(std::span<const Viewpoint> viewpoints) {
    const HexGrid& grid = archive_.grid();
    viewpoints_.assign(viewpoints.begin(), viewpoints.end());
    new_claims_.clear();
    for (auto& [position, observer] : viewpoints_) {
        observer.radius = std::clamp(observer.radius, 0, BlockObserver::max_radius);
        new_claims_.push_back(
            {archive_.number_of(grid.chunk_of(grid.cell_at(position))), observer.radius, observer.sees});
    }
    std::ranges::sort(new_claims_);
    new_claims_.erase(std::ranges::unique(new_claims_).begin(), new_claims_.end());
    if (new_claims_ == claims_) return false;

    claims_.swap(new_claims_);
    for (const int number : claimed_) slots_[number] = {};
    claimed_.clear();
    for (const Claim& claim : claims_) stake(claim);

    // A chunk's number fits under its distance, so this sorts plain integers.
    order_.clear();
    for (const int number : claimed_) {
        if (of(number) >= Want::loaded) order_.push_back(slots_[number].distance << 16 | number);
    }
    std::ranges::sort(order_);
    for (int& entry : order_) entry &= 0xffff;
    return true;
}

void Demand::stake(const Claim& claim) {
    // A mesh needs the blocks of the eight chunks round it.
    const int margin = claim.sees ? 1 : 0;
    const int reach = claim.radius + margin + lag;
    const ivec2 middle = archive_.place_of(claim.chunk);
    for (int z = -reach; z <= reach; ++z) {
        for (int x = -reach; x <= reach; ++x) {
            const auto is_within = [&](int more) {
                return is_in_range(glm::max(glm::abs(ivec2(x, z)) - more, 0), claim.radius);
            };
            if (!is_within(margin + lag)) continue;
            const Want want = claim.sees && is_within(0) ? Want::meshed : is_within(margin) ? Want::loaded : Want::kept;
            const auto distance = static_cast<std::uint16_t>(x * x + z * z);
            const int number = archive_.number_of(middle + ivec2(x, z));
            Slot& slot = slots_[number];
            if (slot.want == Want::nothing) claimed_.push_back(number);
            slot = {std::max(slot.want, want),
                    slot.want == Want::nothing ? distance : std::min(slot.distance, distance)};
        }
    }
}

}  // namespace shoal::detail::hex
