#include <shoal/container/file.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include "scene/replays/per_type_hasher.hpp"
#include "scene/replays/replay_contents.hpp"
#include "scene/saves/save_contents.hpp"
#include "scene/saves/world_validation.hpp"
#include "scene/encoding/value_reader.hpp"

namespace shoal {
namespace {

using detail::ByteReader;
using Step = detail::ReplayContents::Step;

/// "A", "A and B", "A, B and C".
std::string listed(std::span<const std::string> names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : &name == &names.back() ? " and " : ", ") + name;
    return text;
}

}  // namespace

struct Replay::State {
    /// Keeps the first error only.
    template <class F>
    bool attempt(const F& work) {
        const Status outcome = detail::unless_refused({"the replay "}, work);
        if (status && !outcome)
            status = Error{outcome.error().message + (other_release.empty() ? "" : "; " + other_release)};
        return static_cast<bool>(outcome);
    }

    std::uint64_t tick() const { return app.world().singleton<const Time>().tick; }

    void compare(const Step& step) {
        if (step.hashes.empty() || !status) return;
        detail::Digester::Digests present = digester.digest(app.world());
        std::vector<std::string> different;
        for (ByteReader in(step.hashes); !in.done();) {
            const std::string_view name = file->hash_names[in.number()];
            const std::uint64_t hash = in.fixed(4);
            const auto found = present.find(name);
            if (found == present.end() || found->second != hash) different.emplace_back(name);
            if (found != present.end()) present.erase(found);
        }
        for (const auto& [name, hash] : present) different.push_back(name);
        const std::uint64_t agreed = std::exchange(agreed_until, tick());
        if (different.empty()) return;

        std::ranges::sort(different);
        const std::string when = &step == file->steps.data() ? "before its first tick"
                                 : agreed + 1 >= tick()
                                     ? detail::concat({"after tick ", tick()})
                                     : detail::concat({"somewhere in ticks ", agreed + 1, " to ", tick()});
        detail::refuse({"first differs ", when, ", in ", listed(different)});
    }

    void make_edits(const Step& step) {
        editing = true;
        const bool made = attempt([&] {
            detail::insist(detail::unless_refused({"cannot go on after tick ", tick(), ": "}, [&] {
                if (!step.world.empty()) {
                    detail::decode_world(
                        detail::insist(container::unpack(step.world, &container::save_format, options.max_bytes)),
                        app.world(), options);
                    agreed_until = tick();
                    app.note_edit();
                }
                if (!step.external_state.empty()) {
                    detail::decode_external_state(detail::insist(container::unpack(
                                                      step.external_state, &container::save_format, options.max_bytes)),
                                                  app.world(), options);
                    app.note_external_edit();
                }
                if (!step.settings.empty()) detail::insist(app.settings().set(step.settings));
            }));
        });
        editing = false;
        if (!made) return give_up();
        anchor = {next, tick()};
    }

    void give_up() {
        next = file->steps.size();
        anchor.reset();
    }

    void end_at_jump() {
        if (status && next < file->steps.size()) {
            status = Error{detail::concat(
                {"the replay ends early, since the world has jumped from tick ", last_tick, " to ", tick()})};
        }
        give_up();
    }

    void set_inputs(const Step& step) {
        memory = {options.max_bytes, "bytes in memory"};
        ByteReader in(step.inputs);
        for (std::uint32_t type = 0; type < file->types.types.size(); ++type) {
            ByteReader bytes(in.text());
            const TypeRegistration* const entry = values.entry_for(type);
            const auto is_it = [&](const TypeInfo* input) { return entry && *input == entry->type; };
            if (std::ranges::none_of(app.inputs(), is_it))
                detail::refuse({file->types.name_of(type), " is no input of this app"});
            const ValueArray value(entry->type, entry->construct);
            values.read(bytes, type, value.at(0));
            bytes.finish();
            detail::insist(untyped::validate(*entry, value.at(0), app.world(), {}));
            untyped::set_singleton(app.world(), entry->type, value.at(0));
        }
    }

    App& app;
    std::shared_ptr<const detail::ReplayContents> file;
    std::string other_release;
    LoadOptions options{.max_bytes = file->max_bytes};
    detail::Budget memory{options.max_bytes, "bytes in memory"};
    detail::ValueReader values{file->types, options, memory};
    detail::Digester digester;

    Status status;
    /// The step of the coming tick, and that of the tick that is under way.
    std::size_t next = 1;
    const Step* playing = nullptr;
    std::uint64_t agreed_until = tick();
    /// A step, and the tick at which it was next. A Rewinder reaches no further than the last jump in time, so any
    /// other step is as far from this one as its tick is. Empty once the world has left the recording's course.
    std::optional<std::pair<std::size_t, std::uint64_t>> anchor;
    /// Where the world should be, unless it has jumped.
    std::uint64_t last_tick = tick();
    /// Whether the edit that the app reports is its own.
    bool editing = false;
};

Replay::Replay(App& app, const Recording& recording, std::string_view program_version)
    : state_(new State{app, recording.contents_, recording.other_release(program_version)}) {
    serialization::prepare(app.world(), "start a replay");
    app.run_hooks().make_read_only();
    app.note_any_restore();
    const Step& start = state_->file->steps.front();
    state_->attempt([&] { state_->compare(start); });
    state_->make_edits(start);
    state_->last_tick = state_->tick();
}

Replay::~Replay() = default;

bool Replay::finished() const { return state_->next == state_->file->steps.size(); }

const Status& Replay::status() const { return state_->status; }

bool Replay::supply_input() {
    State& state = *state_;
    if (finished()) return false;
    const Step& step = state.file->steps[state.next++];
    const bool supplied = state.attempt([&] {
        detail::insist(detail::unless_refused({"cannot give the input of tick ", state.tick() + 1, ": "},
                                              [&] { state.set_inputs(step); }));
    });
    state.playing = supplied ? &step : nullptr;
    if (!supplied) state.give_up();
    return supplied;
}

void Replay::after_tick(double /*seconds*/) {
    if (state_->playing) state_->attempt([&] { state_->compare(*state_->playing); });
}

void Replay::between_ticks() {
    if (const Step* const step = std::exchange(state_->playing, nullptr)) state_->make_edits(*step);
    state_->last_tick = state_->tick();
}

void Replay::after_edit() {
    State& state = *state_;
    if (!state.editing && !state.playing && state.tick() != state.last_tick) state.end_at_jump();
}

void Replay::after_rewind() {
    State& state = *state_;
    if (!state.anchor) return;
    const auto [step, tick] = *state.anchor;
    const bool is_before_the_start = state.tick() + step <= tick;
    if (is_before_the_start) return state.end_at_jump();
    state.last_tick = state.agreed_until = state.tick();
    state.next = std::min<std::uint64_t>(state.tick() + step - tick, state.file->steps.size());
}

}  // namespace shoal
