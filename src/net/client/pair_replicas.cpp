#include "net/client/pair_replicas.hpp"

#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <set>

namespace shoal::detail::net {
namespace {

/// The newest sample that is due at `tick`, or the oldest.
const Sample& sample_at(const Replica& replica, double tick) {
    const auto later = std::ranges::upper_bound(replica.history, tick, {},
                                                [](const Sample& sample) { return static_cast<double>(sample.tick); });
    return later == replica.history.begin() ? *later : later[-1];
}

/// Whether relating a pair would end another of an exclusive relation.
bool would_displace(const World& world, const TypeInfo& relation, const PairEnds& pair) {
    return (relation.rules.one_target && !untyped::targets(world, pair.source, relation).empty()) ||
           (relation.rules.one_source && !untyped::sources(world, pair.target, relation).empty());
}

/// The entities of a pair's replica at `tick`. They are default handles unless the pair is due, valid, and has both.
PairEnds ends_at(const World& world, const RowLayout& layout, ReplicaTable& replicas, const Replica& replica,
                 double tick) {
    const Sample& sample = sample_at(replica, tick);
    PairEnds ends;
    layout.write(
        layout.parts()[1], &ends, sample.words.data(), nullptr, [&](NetId id) { return replicas.entity_of(id); },
        [] {});
    const bool is_due = static_cast<double>(sample.tick) <= tick;
    const bool is_valid = (sample.usable_parts() & RowLayout::present(0)) != 0;
    return is_due && is_valid && world.alive(ends.source) && world.alive(ends.target) ? ends : PairEnds();
}

}  // namespace

void hide_pair(World& world, const CompiledProtocol& protocol, Replica& replica) {
    const PairEnds pair = std::exchange(replica.pair, {});
    if (pair.source) untyped::remove(world, pair.source, *protocol.relation_of(replica.layout), pair.target);
}

void detach_pairs(World& world, const CompiledProtocol& protocol, const ReplicaTable& replicas, Entity entity) {
    for (const CompiledProtocol::Kind& kind : protocol.kinds()) {
        if (!kind.relation) continue;
        for (const Entity target : untyped::targets(world, entity, *kind.relation)) {
            if (replicas.id_of(target) != 0) untyped::remove(world, entity, *kind.relation, target);
        }
        for (const Entity source : untyped::sources(world, entity, *kind.relation)) {
            if (replicas.id_of(source) != 0) untyped::remove(world, source, *kind.relation, entity);
        }
    }
}

void relate_pairs(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas, double tick) {
    if (std::ranges::none_of(protocol.kinds(), [](const auto& kind) { return kind.relation != nullptr; })) return;
    struct Due {
        Replica* replica;
        /// Whether the pair has just been given its place in the order, or is missing from the world.
        bool is_new;
        std::size_t place;
    };
    std::vector<Due> due;
    std::uint64_t first_new = UINT64_MAX;
    for (Replica& replica : replicas.all()) {
        const TypeInfo* const relation = protocol.relation_of(replica.layout);
        if (!relation) continue;
        const PairEnds ends = ends_at(world, protocol.layouts()[replica.layout], replicas, replica, tick);
        if (ends.source != replica.pair.source || ends.target != replica.pair.target)
            hide_pair(world, protocol, replica);
        if (!ends.source) continue;
        // A pair that was shown and has been displaced by a newer one waits, or the two would take turns.
        const bool is_new =
            std::exchange(replica.pair, ends) != ends ||
            (!untyped::get(world, ends.source, *relation, ends.target) && !would_displace(world, *relation, ends));
        due.push_back({&replica, is_new, due.size()});
        if (is_new) first_new = std::min(first_new, ends.serial);
    }

    // A new pair goes last in its entities' lists. So each later pair of those entities must go last again, and so on.
    std::erase_if(due, [&](const Due& each) { return !each.is_new && each.replica->pair.serial < first_new; });
    std::ranges::sort(due, {}, [](const Due& each) { return std::pair(each.replica->pair.serial, each.place); });
    std::set<Entity> disturbed;
    for (const auto [replica, is_new, place] : due) {
        const auto [source, target, serial] = replica->pair;
        if (!is_new && !disturbed.contains(source) && !disturbed.contains(target)) continue;
        disturbed.insert({source, target});
        const RowLayout& layout = protocol.layouts()[replica->layout];
        const LayoutPart& part = layout.parts()[0];
        if (!is_new || untyped::get(world, source, *part.type.info, target)) {
            untyped::move_to_back(world, source, *part.type.info, target);
            continue;
        }
        part.type.with_default([&, pair = replica->pair, &sample = sample_at(*replica, tick)](void* value) {
            layout.write(
                part, value, sample.words.data(), nullptr, [&](NetId id) { return replicas.entity_of(id); }, [] {});
            untyped::add(world, pair.source, *part.type.info, value, pair.target);
        });
    }
}

void apply_pair_value(World& world, const RowLayout& layout, const PairEnds& pair, const Sample& sample,
                      const double* reals, EntityOf entity_of) {
    const LayoutPart& part = layout.parts()[0];
    void* const value = const_cast<void*>(untyped::get(world, pair.source, *part.type.info, pair.target));
    if (!value || (sample.usable_parts() & RowLayout::present(0)) == 0) return;
    layout.write(part, value, sample.words.data(), reals, entity_of,
                 [&] { untyped::get_to_write(world, pair.source, *part.type.info, pair.target); });
}

}  // namespace shoal::detail::net
