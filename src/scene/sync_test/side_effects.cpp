#include "scene/sync_test/side_effects.hpp"

#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/serialization.hpp>

#include <algorithm>

#include "scene/comparison/value_difference.hpp"
#include "scene/encoding/value_encoding.hpp"

namespace shoal::detail {
namespace {

std::string event_name(const TypeInfo& type) {
    return std::string(short_name(type).empty() ? type.name : short_name(type));
}

/// The entity in an event's first field of that kind, which mostly is the one that the event is about.
Entity subject_of(const StoredTypes& types, std::uint32_t schema, std::string_view event) {
    Entity subject;
    static_cast<void>(unless_refused({}, [&] {
        ByteReader in(event);
        for (const StoredSchema::StoredField& field : types.schemas[schema].fields) {
            if (types.schemas[field.schema].kind == Schema::Kind::entity) return void(subject = read_entity(in));
            skip_value(in, types, types.schemas[field.schema]);
        }
    }));
    return subject;
}

std::optional<WorldDifference> event_difference(const TypeInfo& type, std::span<const std::string> a,
                                                std::span<const std::string> b) {
    const std::string name = event_name(type);
    if (a.size() != b.size())
        return WorldDifference{
            name, {}, concat({"the number of ", name, " events is ", a.size(), ", and not ", b.size()})};
    if (std::ranges::equal(a, b)) return std::nullopt;
    StoredTypes types;
    const std::uint32_t schema = SchemaAdopter(types).adopt(type.schema());
    for (std::size_t i = 0; i < a.size(); ++i) {
        const std::optional<ValueDifference> how = value_difference(types, schema, a[i], b[i]);
        if (!how) continue;
        const Entity subject = subject_of(types, schema, a[i]);
        const std::string about = subject ? ", about " + entity_phrase(subject) + "," : "";
        return WorldDifference{name, subject,
                               concat({name, how->path, " of event ", i + 1, about, " ", how->predicate})};
    }
    return std::nullopt;
}

WorldDifference switch_difference(std::string_view name, bool enabled) {
    return {"Schedule", {}, concat({"'", name, "' is switched ", enabled ? "on, and not off" : "off, and not on"})};
}

}  // namespace

std::optional<WorldDifference> side_effect_difference(const SideEffects& a, const SideEffects& b) {
    for (const auto& [channel, events] : a.events) {
        const auto other = b.events.find(channel);
        if (other == b.events.end()) return event_difference(*events.type, events.values, {});
        if (auto found = event_difference(*events.type, events.values, other->second.values)) return found;
    }
    for (const auto& [channel, events] : b.events) {
        if (!a.events.contains(channel)) return event_difference(*events.type, {}, events.values);
    }
    const auto [ours, theirs] = std::ranges::mismatch(a.switches, b.switches);
    if (ours != a.switches.end() && (theirs == b.switches.end() || ours->first <= theirs->first))
        return switch_difference(ours->first, ours->second);
    if (theirs != b.switches.end()) return switch_difference(theirs->first, !theirs->second);
    return std::nullopt;
}

SideEffects SideEffectWatch::take() {
    events_.read([&](const untyped::EventWatch::Events& sent) {
        const TypeInfo& type = *sent.type;
        SideEffects::Events& events = effects_.events[sent.channel] = {&type, std::vector<std::string>(sent.count)};
        for (std::size_t i = 0; type.schema && i < sent.count; ++i) {
            ByteWriter out;
            write_any_value(out, type.schema(), static_cast<const std::byte*>(sent.first) + i * type.size);
            events.values[i] = std::move(out.bytes);
        }
    });
    return std::exchange(effects_, {});
}

PendingWork::PendingWork(const World& world) {
    serialization::VersionRanks ranks;
    const Result<serialization::ScheduleProgress> progress = serialization::capture_progress(world, ranks);
    if (!progress) return;
    for (const serialization::ScheduleProgress::System& system : progress->systems)
        switches_[system.name] = system.switched_on;
    for (const serialization::ScheduleProgress::UnreadEvents& backlog : progress->unread_events) {
        for (const serialization::ScheduleProgress::Reader& reader : backlog.readers) {
            // A reader that is no system's parameter has no name before its number, and may belong to presentation.
            const std::string system = reader.name.substr(0, reader.name.rfind('#'));
            if (!system.empty()) unread_[{event_name(backlog.events.type()), system}] += reader.unread;
        }
    }
}

std::optional<WorldDifference> PendingWork::difference_from(const PendingWork& before) const {
    for (const auto& [name, enabled] : switches_) {
        const auto earlier = before.switches_.find(name);
        if (earlier != before.switches_.end() && earlier->second != enabled) return switch_difference(name, enabled);
    }
    for (const auto& [key, unread] : unread_) {
        const auto earlier = before.unread_.find(key);
        if (unread > (earlier == before.unread_.end() ? 0 : earlier->second))
            return WorldDifference{
                key.first, {}, concat({"an extra ", key.first, " event waits for '", key.second, "'"})};
    }
    return std::nullopt;
}

}  // namespace shoal::detail
