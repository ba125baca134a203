#include "net/past.hpp"

#include <shoal/math/rotation.hpp>
#include <shoal/transform/components.hpp>

#include <cmath>

namespace shoal::detail::net {

Past::Past(const Contract& contract, Tick depth) : contract_(contract) {
    if (std::ranges::any_of(contract.kinds(), [](const Contract::Kind& kind) { return kind.rule.remembered; }))
        ticks_.resize(depth + 1);
}

void Past::remember(const World& world, const Ledger& ledger) {
    if (ticks_.empty()) return;
    newest_ = (newest_ + 1) % ticks_.size();
    std::vector<Footprint>& prints = ticks_[newest_];
    prints.assign(ledger.spots().size(), {});
    for (std::uint32_t slot = 0; slot < prints.size(); ++slot) {
        const Ledger::Entry& entry = ledger.entry(slot);
        if (!entry.entity || !contract_.kinds()[entry.kind].rule.remembered) continue;
        const auto* const position = world.try_get<Position>(entry.entity);
        const auto* const rotation = world.try_get<Rotation>(entry.entity);
        if (position)
            prints[slot] = {ledger.spots()[slot].id, {position->value, rotation ? rotation->value : no_rotation}};
    }
}

const PastPose* Past::find(NetId id, std::size_t ticks_ago) const {
    const std::vector<Footprint>& prints = ticks_[(newest_ + ticks_.size() - ticks_ago) % ticks_.size()];
    return slot_of(id) < prints.size() && prints[slot_of(id)].id == id ? &prints[slot_of(id)].pose : nullptr;
}

std::optional<PastPose> Past::pose_of(NetId id, const Contract::Kind& kind, double ticks_ago) const {
    const double ago = std::min(ticks_ago, static_cast<double>(ticks_.size() - 1));
    const PastPose* const later = find(id, static_cast<std::size_t>(ago));
    const PastPose* const earlier = find(id, static_cast<std::size_t>(std::ceil(ago)));
    if (!earlier || !later) return std::nullopt;
    const auto share = static_cast<float>(ago - std::floor(ago));
    vec3 back;
    for (int i = 0; i < 3; ++i) {
        back[i] = static_cast<float>(kind.position.gap(later->position[i], earlier->position[i]));
        if (std::abs(back[i]) > kind.position.rule.jump) return *earlier;
    }
    return PastPose{later->position + back * share, math::slerp(later->rotation, earlier->rotation, share)};
}

}  // namespace shoal::detail::net
