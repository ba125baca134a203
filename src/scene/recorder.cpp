#include <shoal/jobs/timeline.hpp>

#include "scene/container.hpp"
#include "scene/digests.hpp"
#include "scene/replay_contents.hpp"
#include "scene/save_contents.hpp"

namespace shoal {
namespace {

using detail::ByteWriter;
using Record = detail::ReplayContents::Record;

/// Well inside what a reader takes.
constexpr std::size_t max_stream_bytes = default_max_file_bytes / 4;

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

    void take_in_edits() {
        if (std::exchange(edited, false)) {
            begin(Record::world);
            stream.text(detail::encode_world(app.world(), options.label));
        }
        if (changed_settings.empty()) return;
        std::vector<Assignment> values = app.settings().values();
        std::erase_if(values,
                      [&](const Assignment& each) { return std::ranges::count(changed_settings, each.name) == 0; });
        changed_settings.clear();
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

    void add_tick() {
        part.bytes.clear();
        for (const TypeInfo* type : inputs) {
            ByteWriter value;
            detail::write_value(value, type->schema(), detail::Inside::singletons(app.world()).find(*type));
            part.text(value.bytes);
        }
        begin(Record::tick);
        stream.number(app.world().singleton<const Time>().tick);
        stream.text(part.bytes);
    }

    App& app;
    RecordOptions options;
    std::uint64_t seed = app.world().singleton<const Seed>().value;
    std::vector<Assignment> first_settings = app.settings().values();
    std::vector<const TypeInfo*> inputs{app.inputs().begin(), app.inputs().end()};

    Status status;
    ByteWriter stream;
    ByteWriter part;
    std::uint64_t ticks = 0;
    std::uint64_t hashed_at = 0;
    /// Since the last tick.
    bool edited = false;
    std::vector<std::string> changed_settings;

    detail::Digester digester;
    std::map<std::string, std::size_t> hash_indices;
    std::vector<std::string_view> hash_names;
};

Recorder::Recorder(App& app, const RecordOptions& options) : state_(new State{app, options}) {
    SHOAL_REQUIRE(options.hash_every >= 1, "RecordOptions::hash_every is ", options.hash_every,
                  "; it must be at least 1");
    detail::get_ready(app.world(), "start recording");
    State& state = *state_;
    app.settings().on_change([&state](const Settings::Entry& entry) { state.changed_settings.push_back(entry.name); });
    state.edited = options.include_world || app.world().singleton<const Time>().tick != 0;
    state.attempt([&] { state.edited ? state.take_in_edits() : state.add_hashes(); });
}

Recorder::~Recorder() = default;

void Recorder::after_edit() { state_->edited = true; }

void Recorder::before_tick() {
    SHOAL_REQUIRE(state_->inputs.size() == state_->app.inputs().size(),
                  "an input was added after the Recorder; add it before");
    state_->attempt([&] { state_->take_in_edits(); });
}

void Recorder::after_input() {
    state_->attempt([&] { state_->add_tick(); });
}

void Recorder::after_tick(double /*seconds*/) {
    // What the tick's own systems have changed, they will change again in a replay.
    state_->edited = false;
    state_->changed_settings.clear();
    state_->attempt([&] {
        if (++state_->ticks % state_->options.hash_every == 0) state_->add_hashes();
    });
}

const Status& Recorder::status() const { return state_->status; }

Status Recorder::write(std::string_view path) {
    State& state = *state_;
    const bool untouched = !state.edited && state.changed_settings.empty();
    if (untouched && state.hashed_at != state.ticks) state.attempt([&] { state.add_hashes(); });
    state.attempt([&] { state.take_in_edits(); });
    state.hashed_at = state.ticks;

    ByteWriter out;
    out.text(state.options.label);
    out.number(state.seed);
    write_assignments(out, state.first_settings);
    detail::TypeTable types;
    for (const TypeInfo* type : state.inputs) types.index_of(*type);
    types.write(out);
    out.number(state.hash_names.size());
    for (const std::string_view name : state.hash_names) out.text(name);
    out.bytes += state.stream.bytes;
    return detail::write_packed(path, detail::replay_format, out.bytes);
}

}  // namespace shoal
