#include <shoal/container/file.hpp>
#include <shoal/core/version.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/jobs/timeline.hpp>

#include <set>

#include "scene/replays/per_type_hasher.hpp"
#include "scene/saves/external_state.hpp"
#include "scene/replays/replay_contents.hpp"
#include "scene/saves/save_contents.hpp"
#include "scene/replays/unhashed_writes.hpp"

namespace shoal {
namespace {

using detail::ByteWriter;
using Record = detail::ReplayContents::Record;

/// Well inside what a reader takes.
constexpr std::size_t max_stream_bytes = default_max_file_bytes / 4;

/// A system or a save may have put a value there that could not be set. A replay gets that from them too.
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
    /// Stops the recording if `work` is refused, and takes back what it wrote.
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

    void begin(Record record) { stream.number(static_cast<int>(record)); }

    void add_save(Record record, detail::SaveScope scope) {
        const std::string save = detail::insist(
            container::pack(container::save_format, detail::encode_world(app.world(), options.label, scope)));
        begin(record);
        stream.text(save);
    }

    /// A plugin's files may be different by the time of a replay, and so may all that the world was filled with from
    /// them. So a world with external state starts from a save, if it can be saved.
    void start() {
        World& world = app.world();
        const bool has_external = detail::has_external_state(world);
        edited = options.include_world || world.restore_count() > 0 || world.singleton<const Time>().tick != 0 ||
                 (has_external && check_saveable(world));
        edited_outside = has_external;
        edited || edited_outside ? take_in_edits() : add_hashes();
    }

    void take_in_edits() {
        const bool with_world = std::exchange(edited, false);
        if (with_world) add_save(Record::world, detail::SaveScope::everything);
        if (std::exchange(edited_outside, false) && !with_world)
            add_save(Record::external_state, detail::SaveScope::external_state);
        // A replay sets them after the world, so a later world needs their later values.
        if (!std::exchange(has_new_settings, false) && (!with_world || changed_settings.empty())) return;
        std::vector<Assignment> values = settings_in_range(app.settings());
        std::erase_if(values, [&](const Assignment& each) { return !changed_settings.contains(each.name); });
        begin(Record::settings);
        write_assignments(stream, values);
    }

    void add_hashes() {
        const Activity activity(app.world().jobs().timeline(), "record.hashes");
        part.bytes.clear();
        for (const auto& [name, hash] : digester.digest(app.world())) {
            const auto [entry, is_new] = hash_indices.try_emplace(name, hash_names.size());
            if (is_new) hash_names.push_back(entry->first);
            part.number(entry->second);
            part.fixed(hash, 4);
        }
        begin(Record::hashes);
        stream.text(part.bytes);
        hashed_at = ticks;
    }

    void bring_up_to_date() {
        app.note_any_restore();
        const bool untouched = !edited && !edited_outside && changed_settings.empty();
        if (untouched && hashed_at != ticks) attempt([&] { add_hashes(); });
        attempt([&] { take_in_edits(); });
        hashed_at = ticks;
    }

    void add_tick() {
        part.bytes.clear();
        for (const TypeInfo* type : inputs) {
            ByteWriter value;
            detail::write_value(value, type->schema(), untyped::singleton(app.world(), *type));
            part.text(value.bytes);
        }
        begin(Record::tick);
        stream.number(app.world().singleton<const Time>().tick);
        stream.text(part.bytes);
    }

    App& app;
    RecordOptions options;
    std::uint64_t seed = app.world().singleton<const Seed>().value;
    std::vector<Assignment> first_settings = settings_in_range(app.settings());
    std::vector<const TypeInfo*> inputs{app.inputs().begin(), app.inputs().end()};

    Status status;
    ByteWriter stream;
    ByteWriter part;
    std::uint64_t ticks = 0;
    std::uint64_t hashed_at = 0;
    bool in_tick = false;
    /// Whether these are not yet in the stream.
    bool edited = false;
    bool edited_outside = false;
    bool has_new_settings = false;
    /// Since the last tick.
    std::set<std::string> changed_settings;

    detail::Digester digester;
    detail::UnhashedWrites unhashed;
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

void Recorder::after_edit() { state_->edited = true; }

void Recorder::after_external_edit() { state_->edited_outside = true; }

void Recorder::before_tick() {
    SHOAL_REQUIRE(state_->inputs.size() == state_->app.inputs().size(),
                  "an input was added after the Recorder; add it before");
    state_->attempt([&] { state_->take_in_edits(); });
}

void Recorder::after_input() {
    state_->attempt([&] { state_->add_tick(); });
    state_->unhashed.before_tick(state_->app.world());
    state_->in_tick = true;
}

void Recorder::after_tick(double /*seconds*/) {
    // What the tick's own systems have changed, they will change again in a replay.
    state_->edited = state_->edited_outside = state_->has_new_settings = false;
    state_->changed_settings.clear();
    state_->unhashed.after_tick(state_->app.world());
    state_->attempt([&] {
        if (++state_->ticks % state_->options.hash_every == 0) state_->add_hashes();
    });
    state_->in_tick = false;
}

const Status& Recorder::status() const { return state_->status; }

Status Recorder::write(std::string_view path) {
    State& state = *state_;
    if (!state.in_tick) state.bring_up_to_date();

    ByteWriter out;
    out.text(state.options.label);
    out.text(engine_version);
    out.text(state.options.version);
    out.number(state.seed);
    write_assignments(out, state.first_settings);
    detail::TypeTable types;
    for (const TypeInfo* type : state.inputs) types.index_of(*type);
    types.write(out);
    out.number(state.hash_names.size());
    for (const std::string_view name : state.hash_names) out.text(name);
    out.number(state.unhashed.names().size());
    for (const std::string& name : state.unhashed.names()) out.text(name);
    out.bytes += state.stream.bytes;
    return container::write(path, container::replay_format, out.bytes);
}

}  // namespace shoal
