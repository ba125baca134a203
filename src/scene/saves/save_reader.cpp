#include "scene/saves/save_reader.hpp"

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/check.hpp>
#include <shoal/core/detail/pages.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "scene/encoding/value_reader.hpp"
#include "scene/saves/entity_reader.hpp"
#include "scene/saves/external_state.hpp"
#include "scene/saves/save_contents.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {
namespace {

using serialization::ScheduleProgress;
using serialization::WorldBuilder;

/// Rebuilds the saved world in a staging world, validates it there, and only then restores it into the caller's.
class SaveReader {
public:
    SaveReader(const container::Unpacked& file, World& world, const LoadOptions& options)
        : memory_(options.max_bytes, "bytes in memory"),
          save_(SaveContents::read(file, memory_)),
          values_(save_.types, options, memory_),
          world_(world),
          builder_(world.jobs()),
          staging_(builder_.world()) {}

    LoadReport read() {
        read_entities(save_, values_, memory_, builder_);
        const std::vector<ValueArray> external = read_singletons();
        insist(validate_world(staging_, TypeRegistry()));

        ScheduleProgress progress = read_progress();
        const std::vector<ValueArray> unsaved = singletons_not_in_file();
        for (const std::string& loss : what_would_be_lost(progress, world_)) values_.note({loss});
        const Snapshot snapshot = insist(builder_.finish(std::move(progress)));
        note_missing(external);
        load_external_state(world_, external);
        snapshot.restore(world_);
        for (const ValueArray& singleton : unsaved) keep_if_needed(singleton);
        return {std::string(save_.label), values_.notes()};
    }

    /// Reads the save's singletons into the staging world, and returns the values that are external state instead.
    std::vector<ValueArray> read_singletons() {
        std::vector<ValueArray> external;
        for (const SaveContents::Values& stored : save_.singletons) {
            if (!is_wanted(stored)) continue;
            ValueArray value = read_values(stored, 1);
            if (!is_external_state(world_, value.type())) {
                untyped::set_singleton(staging_, value.type(), value.at(0));
                continue;
            }
            insist(untyped::validate(*values_.resolve(stored.type), value.at(0), staging_, {}));
            external.push_back(std::move(value));
        }
        return external;
    }

    std::vector<ValueArray> peek(FunctionRef<bool(const TypeInfo&)> wanted) {
        std::vector<ValueArray> found;
        for (const SaveContents::Values& stored : save_.singletons) {
            static_cast<void>(unless_refused({}, [&] {
                if (is_wanted(stored) && wanted(values_.resolve(stored.type)->type))
                    found.push_back(read_values(stored, 1));
            }));
        }
        return found;
    }

private:
    /// Whether to load a stored singleton or block of events: not if its type is dropped, or has become transient.
    bool is_wanted(const SaveContents::Values& stored) {
        const TypeRegistration* const registration = values_.resolve(stored.type);
        if (registration && registration->type.transient)
            values_.note({short_name(registration->type), " is now transient, and is left out"});
        return registration && !registration->type.transient;
    }

    ValueArray read_values(const SaveContents::Values& stored, std::size_t count) {
        return read_stored_values(stored, count, values_, memory_);
    }

    ScheduleProgress read_progress() {
        ScheduleProgress progress = std::move(save_.progress);
        for (SaveContents::UnreadEvents& stored : save_.unread_events) {
            if (is_wanted(stored))
                progress.unread_events.push_back({read_values(stored, stored.count), std::move(stored.readers)});
        }
        return progress;
    }

    /// Notes each type of external state that the save lacks. State that can have its own file gets no note: saves
    /// often lack it, and only its plugin knows whether that matters.
    void note_missing(std::span<const ValueArray> external) {
        for (ExternalStateEntry& entry : serialization::external_state(world_)) {
            const auto has_its_type = [&](const ValueArray& value) { return value.type() == *entry.type; };
            if (entry.save && !entry.has_own_file && std::ranges::none_of(external, has_its_type))
                values_.note({"the state ", short_name(*entry.type), " is not in the file, and stays as it is"});
        }
    }

    /// Copies the world's singletons that the save lacks, since restoring the snapshot will remove them.
    std::vector<ValueArray> singletons_not_in_file() {
        serialization::prepare(world_, "load a save");
        std::vector<ValueArray> copies;
        for (const auto [type, value] : untyped::singletons(world_)) {
            if (type->transient || untyped::singleton(staging_, *type)) continue;
            if (!type->operations.copyable)
                refuse({"the world's singleton ", type->name, " is not transient, and cannot be copied"});
            copies.emplace_back(*type, value, 1);
        }
        return copies;
    }

    /// Puts back a singleton that the save lacks, if its type is newer than the save or the app cannot run without it.
    void keep_if_needed(const ValueArray& singleton) {
        const TypeInfo& type = singleton.type();
        const bool was_known = std::ranges::count(save_.known_types, short_name(type)) > 0;
        if (was_known && !serialization::is_required(world_, type)) return;
        untyped::set_singleton(world_, type, singleton.at(0));
        values_.note({"the singleton ", short_name(type), " is not in the file, and keeps its value"});
    }

    Budget memory_;
    SaveContents save_;
    ValueReader values_;
    World& world_;
    WorldBuilder builder_;
    World& staging_;
};

}  // namespace

LoadReport decode_world(const container::Unpacked& file, World& world, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    return SaveReader(file, world, options).read();
}

void decode_external_state(const container::Unpacked& file, World& world, const LoadOptions& options) {
    const DefaultFloatMode float_mode;
    load_external_state(world, SaveReader(file, world, options).read_singletons());
}

std::vector<ValueArray> decode_singletons(const container::Unpacked& file, const LoadOptions& options,
                                          FunctionRef<bool(const TypeInfo&)> wanted) {
    World unused;
    return SaveReader(file, unused, options).peek(wanted);
}

}  // namespace shoal::detail
