#include "scene/digests.hpp"
#include "scene/replay_contents.hpp"
#include "scene/save_contents.hpp"
#include "scene/validation.hpp"
#include "scene/value_reader.hpp"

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
        if (status) status = outcome;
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
                    detail::decode_world(step.world, app.world(), options);
                    agreed_until = tick();
                    app.note_edit();
                }
                if (!step.settings.empty()) detail::insist(app.settings().set(step.settings));
            }));
        });
        editing = false;
        if (!made) next = file->steps.size();
    }

    void set_inputs(const Step& step) {
        memory = {options.max_bytes, "bytes in memory"};
        ByteReader in(step.inputs);
        for (std::uint32_t type = 0; type < file->types.types.size(); ++type) {
            ByteReader bytes(in.text());
            const detail::CatalogEntry* const entry = values.entry_for(type);
            const auto is_it = [&](const TypeInfo* input) { return entry && *input == entry->type; };
            if (std::ranges::none_of(app.inputs(), is_it))
                detail::refuse({file->types.name_of(type), " is no input of this app"});
            detail::ValueArray value;
            value.reset(entry->type, 1);
            values.read(bytes, type, value.emplace(entry->construct));
            bytes.finish();
            detail::insist(detail::validate_value(*entry, value.at(0), app.world(), {}));
            detail::Inside::singletons(app.world()).set(entry->type, value.at(0));
        }
    }

    App& app;
    std::shared_ptr<const detail::ReplayContents> file;
    LoadOptions options{.max_bytes = file->max_bytes};
    detail::Budget memory{options.max_bytes, "bytes in memory"};
    detail::ValueReader values{file->types, options, memory};
    detail::Digester digester;

    Status status;
    /// The step of the coming tick, and that of the tick that is under way.
    std::size_t next = 1;
    const Step* playing = nullptr;
    std::uint64_t agreed_until = tick();
    /// Whether the edit that the app reports is its own.
    bool editing = false;
};

Replay::Replay(App& app, const Recording& recording) : state_(new State{app, recording.contents_}) {
    detail::get_ready(app.world(), "start a replay");
    const Step& start = state_->file->steps.front();
    state_->attempt([&] { state_->compare(start); });
    state_->make_edits(start);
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
    if (!supplied) state.next = state.file->steps.size();
    return supplied;
}

void Replay::after_tick(double /*seconds*/) {
    if (state_->playing) state_->attempt([&] { state_->compare(*state_->playing); });
}

void Replay::between_ticks() {
    if (const Step* const step = std::exchange(state_->playing, nullptr)) state_->make_edits(*step);
}

/// The world may have been rewound. A recording that was rewound itself has some ticks twice, so the nearest is taken,
/// and an earlier one before a later.
void Replay::after_edit() {
    State& state = *state_;
    if (state.editing || state.playing) return;
    const std::vector<Step>& steps = state.file->steps;
    const auto begins_now = [&, tick = state.tick()](std::size_t index) {
        return index < steps.size() && steps[index].tick == tick;
    };
    std::size_t index = state.next;
    while (index > 0 && !begins_now(index)) --index;
    if (index == 0) {
        for (index = state.next; index < steps.size() && !begins_now(index);) ++index;
    }
    state.next = index;
    state.agreed_until = state.tick();
}

}  // namespace shoal
