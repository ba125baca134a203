#include "net/server/predicted_set.hpp"

#include <algorithm>

#include "net/protocol/row_access.hpp"

namespace shoal::detail::net {

Status PredictedSet::add(Entity entity, SpawnId spawn) {
    if (const auto known = std::ranges::find(members_, entity, &Member::entity); known != members_.end()) {
        if (spawn.tick != never) known->spawn = spawn;
        return {};
    }
    if (members_.size() == max_predicted_entities)
        return Error{
            concat({"a client can predict ", max_predicted_entities, " entities beside its avatar, and no more"})};
    members_.push_back({entity, spawn});
    return {};
}

void PredictedSet::remove(Entity entity) {
    std::erase_if(members_, [&](const Member& member) { return member.entity == entity; });
}

void PredictedSet::remove_gone(const World& world, const ReplicationTable& table) {
    std::erase_if(members_, [&](const Member& member) {
        return member.spawn.tick != never ? table.id_of(member.entity) == 0 : !world.alive(member.entity);
    });
}

const PredictedState& PredictedSet::read_state(const World& world, const CompiledProtocol& protocol,
                                               const ReplicationTable& table, Entity avatar) {
    const auto id_of = [&](Entity entity) { return table.id_of(entity); };
    std::size_t count = 0;
    const auto read = [&](const Member& member) {
        const NetId id = id_of(member.entity);
        if (id == 0) return;
        // The rows of the last call are overwritten in place, since large ones own memory.
        PredictedRow& row = count < state_.rows.size() ? state_.rows[count] : state_.rows.emplace_back();
        ++count;
        row.id = id;
        row.layout = layout_id(table.entry(slot_of(id)).kind, true);
        row.spawn = member.spawn;
        const RowLayout& layout = protocol.layouts()[row.layout];
        row.words.resize(layout.size());
        read_row(world, member.entity, layout, row.words.data(), id_of);
        row.words[0] |= RowLayout::moving;
    };
    std::ranges::for_each(members_, read);
    if (std::ranges::count(members_, avatar, &Member::entity) == 0) read({avatar, {}});
    state_.rows.resize(count);
    std::ranges::sort(state_.rows, {}, [](const PredictedRow& row) { return slot_of(row.id); });
    state_.tick = table.tick();
    state_.avatar = id_of(avatar);
    return state_;
}

}  // namespace shoal::detail::net
