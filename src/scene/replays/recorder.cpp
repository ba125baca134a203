#include <shoal/scene/replay.hpp>

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/core/version.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/jobs/timeline.hpp>

#include <map>
#include <set>
#include <vector>

#include "scene/encoding/stored_types.hpp"
#include "scene/encoding/value_encoding.hpp"
#include "scene/replays/per_type_hasher.hpp"
#include "scene/replays/replay_contents.hpp"
#include "scene/replays/unhashed_writes.hpp"
#include "scene/saves/external_state.hpp"
#include "scene/saves/save_writer.hpp"

namespace shoal {
namespace {

using detail::ByteWriter;
using RecordKind = detail::ReplayContents::RecordKind;

/// The size at which a recording stops, which is well below what `Recording::read` accepts by default.
constexpr std::size_t max_stream_bytes = default_max_file_bytes / 4;

/// The settings' present values, without any that are out of range. A system or a save can store such a value, but a
/// replay could not set it, and will get it from the same system or save.
std::vector<Assignment> settings_in_range(const Settings& settings) {
    std::vector<Assignment> values = settings.values();
    std::erase_if(values, [&](const Assignment& each) { return !settings.check(each); });
    return values;
}

void write_assignments(ByteWriter& out, std::span<const Assignment> assignments) {
    out.number(assignments.size());
    for (const Assignment& each : assignments) {
        out.text(each.name);
        out.text(each.value);
    }
}

}  // namespace

struct Recorder::State {
    /// Runs `work`. If it throws a Refusal, the recording stops, and what `work` added to the stream is removed.
    template <class F>
    void attempt(const F& work) {
        if (!status) return;
        const std::size_t size = stream.bytes.size();
        status = detail::unless_refused({"the recording stops after ", ticks, " ticks: "}, [&] {
            work();
            if (stream.bytes.size() > max_stream_bytes)
                detail::refuse({"it has reached the limit of ", max_stream_bytes, " bytes"});
        });
        if (!status) stream.bytes.resize(size);
    }

    void begin(RecordKind kind) { stream.number(static_cast<int>(kind)); }

    void add_save(RecordKind kind, detail::SaveScope scope) {
        const std::string save = detail::insist(
            container::pack(container::save_format, detail::encode_world(app.world(), options.label, scope)));
        begin(kind);
        stream.text(save);
    }

    /// Records the initial state: a save where the seed and settings cannot reproduce the world, and otherwise hashes.
    /// A world with external state starts from a save if it can be saved, since a plugin's files, and whatever the
    /// world was filled with from them, may differ by the time of the replay.
    void start() {
        World& world = app.world();
        const bool has_external = detail::has_external_state(world);
        world_edited = options.include_world || world.restore_count() > 0 || world.singleton<const Time>().tick != 0 ||
                       (has_external && check_saveable(world));
        external_state_edited = has_external;
        world_edited || external_state_edited ? record_edits() : add_hashes();
    }

    /// Records the changes to the world, the external state and the settings that were made since the last tick.
    void record_edits() {
        const bool with_world = std::exchange(world_edited, false);
        if (with_world) add_save(RecordKind::world, detail::SaveScope::everything);
        if (std::exchange(external_state_edited, false) && !with_world)
            add_save(RecordKind::external_state, detail::SaveScope::external_state);
        // A replay applies a step's settings after its save. So when a newer save is recorded, the changed settings are
        // recorded again, or their older values would overwrite those in the save.
        if (!std::exchange(has_new_settings, false) && (!with_world || changed_settings.empty())) return;
        std::vector<Assignment> values = settings_in_range(app.settings());
        std::erase_if(values, [&](const Assignment& each) { return !changed_settings.contains(each.name); });
        begin(RecordKind::settings);
        write_assignments(stream, values);
    }

    void add_hashes() {
        const Activity activity(app.world().jobs().timeline(), "record.hashes");
        block.bytes.clear();
        for (const auto& [name, hash] : hasher.hash_world(app.world())) {
            const auto [entry, is_new] = hash_indices.try_emplace(name, hash_names.size());
            if (is_new) hash_names.push_back(entry->first);
            block.number(entry->second);
            block.fixed(hash, 4);
        }
        begin(RecordKind::hashes);
        stream.text(block.bytes);
        hashed_at = ticks;
    }

    /// Completes the stream for writing: adds hashes for the last tick if it has none, and records any pending edits.
    void flush() {
        app.note_any_restore();
        const bool untouched = !world_edited && !external_state_edited && changed_settings.empty();
        if (untouched && hashed_at != ticks) attempt([&] { add_hashes(); });
        attempt([&] { record_edits(); });
        hashed_at = ticks;
    }

    void add_tick() {
        block.bytes.clear();
        for (const TypeInfo* type : inputs) {
            ByteWriter value;
            detail::write_value(value, type->schema(), untyped::singleton(app.world(), *type));
            block.text(value.bytes);
        }
        begin(RecordKind::tick);
        stream.number(app.world().singleton<const Time>().tick);
        stream.text(block.bytes);
    }

    App& app;
    RecordOptions options;
    std::uint64_t seed = app.world().singleton<const Seed>().value;
    std::vector<Assignment> first_settings = settings_in_range(app.settings());
    std::vector<const TypeInfo*> inputs{app.inputs().begin(), app.inputs().end()};

    Status status;
    /// The records so far, which follow the header in the file.
    ByteWriter stream;
    /// A scratch buffer for the body of one record.
    ByteWriter block;
    std::uint64_t ticks = 0;
    /// The value of `ticks` at the last hashes or `flush`, so that no tick is hashed twice.
    std::uint64_t hashed_at = 0;
    bool in_tick = false;
    /// Whether the world, the external state or the settings have changes that are not yet in the stream.
    bool world_edited = false;
    bool external_state_edited = false;
    bool has_new_settings = false;
    /// The names of the settings that have changed since the last tick.
    std::set<std::string> changed_settings;

    detail::PerTypeHasher hasher;
    detail::UnhashedWrites unhashed{"a replay"};
    std::map<std::string, std::size_t> hash_indices;
    std::vector<std::string_view> hash_names;
};

Recorder::Recorder(App& app, const RecordOptions& options) : state_(new State{app, options}) {
    SHOAL_REQUIRE(options.hash_every >= 1, "RecordOptions::hash_every is ", options.hash_every,
                  "; it must be at least 1");
    serialization::prepare(app.world(), "start recording");
    app.note_any_restore();
    state_->attempt([&] { state_->start(); });
}

Recorder::~Recorder() = default;

void Recorder::after_setting(const Settings::Entry& changed) {
    state_->changed_settings.insert(changed.name);
    state_->has_new_settings = true;
}

void Recorder::after_edit() { state_->world_edited = true; }

void Recorder::after_external_edit() { state_->external_state_edited = true; }

void Recorder::before_tick() {
    SHOAL_REQUIRE(state_->inputs.size() == state_->app.inputs().size(),
                  "an input was added after the Recorder; add it before");
    state_->attempt([&] { state_->record_edits(); });
}

void Recorder::after_input() {
    state_->attempt([&] { state_->add_tick(); });
    state_->unhashed.before_tick(state_->app.world());
    state_->in_tick = true;
}

void Recorder::after_tick(double /*seconds*/) {
    // Changes that the tick's own systems made need no record, since those systems will make them again in a replay.
    state_->world_edited = state_->external_state_edited = state_->has_new_settings = false;
    state_->changed_settings.clear();
    state_->unhashed.after_tick(state_->app.world());
    state_->attempt([&] {
        if (++state_->ticks % state_->options.hash_every == 0) state_->add_hashes();
    });
    state_->in_tick = false;
}

const Status& Recorder::status() const { return state_->status; }

Status Recorder::write(std::string_view path) { return container::write(path, container::replay_format, encode()); }

Result<std::string> Recorder::record_resimulation(App& app, std::uint64_t ticks, FunctionRef<void()> set_inputs,
                                                  const RecordOptions& options) {
    Recorder recorder(app, options);
    for (; ticks > 0; --ticks) {
        set_inputs();
        recorder.after_input();
        app.resimulate_tick();
        recorder.after_tick(0);
    }
    return recorder.status() ? container::pack(container::replay_format, recorder.encode()) : recorder.status().error();
}

std::string Recorder::encode() {
    State& state = *state_;
    if (!state.in_tick) state.flush();

    ByteWriter out;
    out.text(state.options.label);
    out.text(engine_version);
    out.text(state.options.version);
    out.number(state.seed);
    write_assignments(out, state.first_settings);
    detail::TypeTableWriter types;
    for (const TypeInfo* type : state.inputs) types.index_of(*type);
    types.write(out);
    out.number(state.hash_names.size());
    for (const std::string_view name : state.hash_names) out.text(name);
    out.number(state.unhashed.names().size());
    for (const std::string& name : state.unhashed.names()) out.text(name);
    out.bytes += state.stream.bytes;
    return std::move(out.bytes);
}

}  // namespace shoal
