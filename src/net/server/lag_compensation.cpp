#include "net/server/lag_compensation.hpp"

#include <shoal/math/rotation.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail::net {

LagCompensationHistory::LagCompensationHistory(const CompiledProtocol& protocol, Tick depth) : protocol_(protocol) {
    if (std::ranges::any_of(protocol.kinds(), [](const CompiledProtocol::Kind& kind) { return kind.rule.remembered; }))
        ticks_.resize(static_cast<std::size_t>(depth + 1));
}

void LagCompensationHistory::record(const World& world, const ReplicationTable& table) {
    if (ticks_.empty()) return;
    newest_ = (newest_ + 1) % ticks_.size();
    std::vector<PoseRecord>& poses = ticks_[newest_];
    poses.assign(table.summaries().size(), {});
    for (std::uint32_t slot = 0; slot < poses.size(); ++slot) {
        const ReplicationTable::Entry& entry = table.entry(slot);
        if (!entry.entity || !protocol_.kinds()[entry.kind].rule.remembered) continue;
        const auto* const position = world.try_get<Position>(entry.entity);
        const auto* const rotation = world.try_get<Rotation>(entry.entity);
        if (position)
            poses[slot] = {table.summaries()[slot].id, {position->value, rotation ? rotation->value : no_rotation}};
    }
}

const PastPose* LagCompensationHistory::find(NetId id, std::size_t ticks_ago) const {
    const std::vector<PoseRecord>& poses = ticks_[(newest_ + ticks_.size() - ticks_ago) % ticks_.size()];
    return slot_of(id) < poses.size() && poses[slot_of(id)].id == id ? &poses[slot_of(id)].pose : nullptr;
}

std::optional<PastPose> LagCompensationHistory::pose_of(NetId id, const CompiledProtocol::Kind& kind,
                                                        double ticks_ago) const {
    const double ago = std::min(ticks_ago, static_cast<double>(ticks_.size() - 1));
    const PastPose* const later = find(id, static_cast<std::size_t>(ago));
    const PastPose* const earlier = find(id, static_cast<std::size_t>(std::ceil(ago)));
    if (!earlier || !later) return std::nullopt;
    const auto share = static_cast<float>(ago - std::floor(ago));
    vec3 back;
    for (int i = 0; i < 3; ++i) {
        back[i] = static_cast<float>(kind.position.shortest_delta(later->position[i], earlier->position[i]));
        if (std::abs(back[i]) > kind.position.rule.jump) return *earlier;
    }
    return PastPose{later->position + back * share, math::slerp(later->rotation, earlier->rotation, share)};
}

}  // namespace shoal::detail::net
