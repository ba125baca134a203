#include <shoal/scene/replay.hpp>

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <optional>
#include <vector>

#include "scene/encoding/value_reader.hpp"
#include "scene/replays/per_type_hasher.hpp"
#include "scene/replays/replay_contents.hpp"
#include "scene/saves/save_reader.hpp"

namespace shoal {
namespace {

using detail::ByteReader;
using Step = detail::ReplayContents::Step;

/// Joins names as a sentence would: "A", "A and B", "A, B and C".
std::string join_names(std::span<const std::string> names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : &name == &names.back() ? " and " : ", ") + name;
    return text;
}

}  // namespace

struct Replay::State {
    /// Runs `work`, and returns false if it throws a Refusal. Only the replay's first error is kept in `status`.
    template <class F>
    bool attempt(const F& work) {
        const Status outcome = detail::unless_refused({"the replay "}, work);
        if (status && !outcome)
            status = Error{outcome.error().message + (other_release.empty() ? "" : "; " + other_release)};
        return static_cast<bool>(outcome);
    }

    std::uint64_t tick() const { return app.world().singleton<const Time>().tick; }

    /// Detects a desync: throws a Refusal that names the types whose hashes differ from those recorded in `step`.
    void compare(const Step& step) {
        if (step.hashes.empty() || !status) return;
        detail::PerTypeHasher::Hashes present = hasher.hash_world(app.world());
        std::vector<std::string> different;
        for (ByteReader in(step.hashes); !in.done();) {
            const std::string_view name = file->hash_names[in.index(file->hash_names.size())];
            const std::uint64_t hash = in.fixed(4);
            const auto found = present.find(name);
            if (found == present.end() || found->second != hash) different.emplace_back(name);
            if (found != present.end()) present.erase(found);
        }
        for (const auto& [name, hash] : present) different.push_back(name);
        const std::uint64_t last_match = std::exchange(last_matching_tick, tick());
        if (different.empty()) return;

        std::ranges::sort(different);
        const std::string when = &step == file->steps.data() ? "before its first tick"
                                 : last_match + 1 >= tick()
                                     ? detail::concat({"after tick ", tick()})
                                     : detail::concat({"somewhere in ticks ", last_match + 1, " to ", tick()});
        detail::refuse({"first differs ", when, ", in ", join_names(different)});
    }

    /// Applies the save, the external state and the settings that were recorded after a step's tick.
    void apply_edits(const Step& step) {
        editing = true;
        const bool applied = attempt([&] {
            detail::insist(detail::unless_refused({"cannot go on after tick ", tick(), ": "}, [&] {
                if (!step.world.empty()) {
                    detail::decode_world(
                        detail::insist(container::unpack(step.world, &container::save_format, options.max_bytes)),
                        app.world(), options);
                    last_matching_tick = tick();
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
        if (!applied) return stop();
        anchor = {next, tick()};
    }

    void stop() {
        next = file->steps.size();
        anchor.reset();
    }

    void end_at_jump() {
        if (status && next < file->steps.size()) {
            status = Error{detail::concat(
                {"the replay ends early, since the world has jumped from tick ", last_tick, " to ", tick()})};
        }
        stop();
    }

    void set_inputs(const Step& step) {
        memory = {options.max_bytes, "bytes in memory"};
        ByteReader in(step.inputs);
        for (std::uint32_t type = 0; type < file->types.types.size(); ++type) {
            ByteReader bytes(in.text());
            const TypeRegistration* const registration = values.resolve(type);
            const auto is_this_type = [&](const TypeInfo* input) {
                return registration && *input == registration->type;
            };
            if (std::ranges::none_of(app.inputs(), is_this_type))
                detail::refuse({file->types.name_of(type), " is no input of this app"});
            const ValueArray value(registration->type, registration->construct);
            values.read(bytes, type, value.at(0));
            bytes.finish();
            detail::insist(untyped::validate(*registration, value.at(0), app.world(), {}));
            untyped::set_singleton(app.world(), registration->type, value.at(0));
        }
    }

    App& app;
    std::shared_ptr<const detail::ReplayContents> file;
    std::string other_release;
    LoadOptions options{.max_bytes = file->max_bytes};
    detail::Budget memory{options.max_bytes, "bytes in memory"};
    detail::ValueReader values{file->types, options, memory};
    detail::PerTypeHasher hasher;

    Status status;
    /// The index of the step that the next tick will play.
    std::size_t next = 1;
    /// The step whose tick is running. Null between ticks.
    const Step* playing = nullptr;
    std::uint64_t last_matching_tick = tick();
    /// A step's index, and the tick at which that step was next, from which the step for a rewound tick is found. A
    /// Rewinder cannot go back past a jump in time, so steps and ticks count alike from here. Empty once the world has
    /// left the recorded timeline.
    std::optional<std::pair<std::size_t, std::uint64_t>> anchor;
    /// The tick that the world was last seen at. Finding it at another after an edit reveals a jump in time.
    std::uint64_t last_tick = tick();
    /// Whether `apply_edits` is running, so that `after_edit` can ignore the replay's own edits.
    bool editing = false;
};

Replay::Replay(App& app, const Recording& recording, std::string_view program_version)
    : state_(new State{app, recording.contents_, recording.other_release(program_version)}) {
    serialization::prepare(app.world(), "start a replay");
    app.run_hooks().make_read_only();
    app.note_any_restore();
    const Step& start = state_->file->steps.front();
    state_->attempt([&] { state_->compare(start); });
    state_->apply_edits(start);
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
    if (!supplied) state.stop();
    return supplied;
}

void Replay::after_tick(double /*seconds*/) {
    if (state_->playing) state_->attempt([&] { state_->compare(*state_->playing); });
}

void Replay::between_ticks() {
    if (const Step* const step = std::exchange(state_->playing, nullptr)) state_->apply_edits(*step);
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
    state.last_tick = state.last_matching_tick = state.tick();
    state.next =
        static_cast<std::size_t>(std::min<std::uint64_t>(state.tick() + step - tick, state.file->steps.size()));
}

}  // namespace shoal
