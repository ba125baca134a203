#include <shoal/scene/sync_test.hpp>

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/ecs/event_journal.hpp>
#include <shoal/ecs/schedule_probe.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <deque>
#include <vector>

#include "scene/comparison/listing_differences.hpp"
#include "scene/replays/unhashed_writes.hpp"
#include "scene/sync_test/side_effects.hpp"

namespace shoal {

/// State outside the world makes each run of a tick another, so the first run cannot be repeated to see what it did.
/// It therefore leaves a hash after every step, and a snapshot of the values from which a difference can be named.
class SyncTest::State final : public ScheduleProbe {
public:
    State(App& app, int ticks_back)
        : app_(app),
          world_(app.world()),
          ticks_back_(ticks_back),
          between_ticks_(world_, {.max_snapshots = SIZE_MAX, .max_bytes = SIZE_MAX}),
          within_ticks_(world_, {.max_snapshots = SIZE_MAX, .max_bytes = SIZE_MAX, .values_only = true}),
          journal_(world_) {
        app_.schedule().set_probe(this);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() override { app_.schedule().set_probe(nullptr); }

    App& app() { return app_; }

    /// Changes by a tick's own systems are no edits, since a second run makes them too.
    void note_edit() { edited_ = edited_ || mode_ == Mode::between_ticks; }

    void check_untouched() {
        if (!is_edited()) check_untouched_by({});
    }

    void begin_first_run() {
        // A tick that is still under way has thrown.
        edited_ = edited_ || std::exchange(mode_, Mode::between_ticks) != Mode::between_ticks;
        watch_.reset();
        if (status && is_edited()) start_afresh();
        if (!status) return;
        if (const auto found = detail::PendingWork(world_).difference_from(resting_.pending)) return fail({}, *found);
        Tick& tick = ticks_.emplace_back(Tick{now(), resting_.snapshot, untyped::event_channel_count(world_)});
        for (const TypeInfo* type : app_.inputs())
            tick.inputs.emplace_back(*type, untyped::singleton(world_, *type), 1);
        unhashed.before_tick(world_);
        begin_run(Mode::first_run, tick);
    }

    void end_first_run() {
        if (mode_ != Mode::first_run) return;
        end_run();
        mode_ = Mode::between_ticks;
        journal_.publish(now(), now());
        unhashed.after_tick(world_);
        if (std::ssize(ticks_) > ticks_back_) ticks_.pop_front();
        between_ticks_.forget_before(ticks_.front().snapshot);
        if (!ticks_.front().steps.empty()) within_ticks_.forget_before(ticks_.front().steps.front().snapshot);
        if (status) take_resting_snapshot();
    }

    void run_again() {
        check_untouched();
        if (!status || is_edited() || ticks_.empty()) return;
        mode_ = Mode::second_run;
        app_.roll_back([&] {
            between_ticks_.restore(ticks_.front().snapshot);
            for (auto tick = ticks_.begin(); status && tick != ticks_.end(); ++tick) {
                for (const ValueArray& input : tick->inputs)
                    untyped::set_singleton(world_, input.type(), input.clone().at(0));
                begin_run(Mode::second_run, *tick);
                app_.resimulate_tick();
                end_run();
            }
            journal_.discard();
            if (!status) between_ticks_.restore(resting_.snapshot);
        });
        mode_ = Mode::between_ticks;
        describe_resting_world();
    }

    Status status;
    std::optional<SyncFailure> failure;
    detail::UnhashedWrites unhashed{"the sync test"};

private:
    enum class Mode : std::uint8_t { between_ticks, first_run, second_run };

    /// Who has just had the world: a system, its commands, or with no name whatever ran between ticks.
    struct Actor {
        std::string_view system;
        bool is_commands = false;
    };

    /// The outcome of one actor in the first run of a tick.
    struct Step {
        std::uint64_t hash;
        /// The key in `within_ticks_`.
        std::uint64_t snapshot;
        detail::SideEffects effects;
    };

    struct Tick {
        std::uint64_t number;
        /// The key in `between_ticks_` of the state before the tick.
        std::uint64_t snapshot;
        /// How many event channels the world had then.
        std::size_t channels;
        std::vector<ValueArray> inputs = {};
        std::vector<Step> steps = {};
    };

    /// The world as the last tick or edit has left it, and as the next tick must find it.
    struct Resting {
        /// The key in `between_ticks_`.
        std::uint64_t snapshot = 0;
        std::uint64_t restores = 0;
        std::uint64_t hash = 0;
        /// The ids of the archetypes in their order. A transient component changes these, and not always the hash.
        std::vector<std::uint64_t> archetypes;
        detail::PendingWork pending;
    };

    void before_group(std::string_view group) override {
        if (mode_ != Mode::between_ticks) return after({});
        // A Rewinder runs the simulation between ticks too, and tells of it afterwards.
        is_presenting_ = group == groups::initialization || group == groups::presentation;
        after({});
    }
    void after_system(std::string_view system) override { after({system}); }
    void after_commands(std::string_view system) override { after({system, true}); }
    void after_switch(std::string_view name, bool enabled) override {
        if (watch_) watch_->note_switch(name, enabled);
    }

    void after(const Actor& actor) {
        if (!status) return;
        if (mode_ == Mode::first_run) return record_step();
        if (mode_ == Mode::second_run) return compare_step(actor);
        if (is_presenting_) is_edited() ? start_afresh() : check_untouched_by(actor);
    }

    std::uint64_t now() const { return world_.singleton<const Time>().tick; }
    bool is_edited() const { return edited_ || world_.restore_count() != resting_.restores; }

    std::vector<std::uint64_t> archetype_ids() const {
        std::vector<std::uint64_t> ids;
        for (const untyped::ArchetypeView& archetype : untyped::archetypes(world_)) ids.push_back(archetype.id());
        return ids;
    }

    /// Forgets the ticks so far, since running them again would not lead to the present state.
    void start_afresh() {
        edited_ = false;
        ticks_.clear();
        between_ticks_.clear();
        within_ticks_.clear();
        take_resting_snapshot();
    }

    void take_resting_snapshot() {
        if (record(between_ticks_, ++resting_.snapshot)) describe_resting_world();
    }

    void describe_resting_world() {
        resting_ = {resting_.snapshot, world_.restore_count(), world_.state_hash(), archetype_ids(),
                    detail::PendingWork(world_)};
    }

    bool record(History& history, std::uint64_t key) {
        const Status recorded = history.record(key);
        if (!recorded) status = Error{"the sync test cannot roll the world back: " + recorded.error().message};
        return static_cast<bool>(recorded);
    }

    void begin_run(Mode mode, Tick& tick) {
        mode_ = mode;
        running_ = &tick;
        next_step_ = 0;
        watch_ = std::make_unique<detail::SideEffectWatch>(world_, tick.channels);
        journal_.begin_tick(tick.number);
    }

    void end_run() {
        journal_.end_tick();
        watch_.reset();
    }

    void record_step() {
        std::vector<Step>& steps = running_->steps;
        const std::uint64_t hash = world_.state_hash();
        if (steps.empty() || hash != steps.back().hash) record(within_ticks_, ++step_snapshots_);
        steps.push_back({hash, step_snapshots_, watch_->take()});
        for (const auto& [channel, events] : steps.back().effects.events) unhashed.note_sent(*events.type);
    }

    void compare_step(const Actor& actor) {
        if (next_step_ == running_->steps.size())
            return fail(actor, {"Schedule", {}, "it has been added since the first run"});
        const Step& first = running_->steps[next_step_++];
        if (world_.state_hash() != first.hash)
            return fail(actor, difference_from(within_ticks_, first.snapshot, detail::Unhashed::if_order_differs));
        if (const auto found = side_effect_difference(watch_->take(), first.effects)) fail(actor, *found);
    }

    void check_untouched_by(const Actor& actor) {
        if (!status) return;
        if (world_.state_hash() != resting_.hash || archetype_ids() != resting_.archetypes)
            return fail(actor, difference_from(between_ticks_, resting_.snapshot, detail::Unhashed::always));
        if (const auto found = detail::PendingWork(world_).difference_from(resting_.pending)) fail(actor, *found);
    }

    WorldDifference difference_from(const History& history, std::uint64_t snapshot, detail::Unhashed which) const {
        World earlier(world_.jobs());
        history.restore_into(snapshot, earlier);
        const std::vector<WorldDifference> all =
            differences(detail::StateListing(world_), detail::StateListing(earlier), which);
        return all.empty() ? WorldDifference{"Entity", {}, "some entities have another archetype"} : all.front();
    }

    void fail(const Actor& actor, const WorldDifference& difference) {
        const bool is_in_tick = mode_ == Mode::second_run;
        failure = {is_in_tick ? running_->number : now(), std::string(actor.system), difference};
        const std::string who =
            detail::concat({actor.is_commands ? "the commands of " : "", "system '", actor.system, "'"});
        const auto verdict = [&](const char* when, const std::string& fault, const std::string& advice) {
            status = Error{detail::concat({"the sync test fails ", when, " tick ", failure->tick, ": ", fault, ": ",
                                           difference.text, ". ", advice})};
        };
        if (actor.system.empty()) {
            verdict("before", "something other than a system has changed the simulation's state",
                    "An input's source must change nothing else, and any other code must call App::note_edit");
        } else if (is_in_tick) {
            verdict("in", who + (actor.is_commands ? " give" : " gives") + " another result in a second run",
                    "It depends on state outside the world, such as a static variable, a member of a system, or a "
                    "transient value like Input" +
                        blind_spots());
        } else {
            verdict("before", who + (actor.is_commands ? " change" : " changes") + " the simulation's state",
                    "Initialization and presentation run at other times on each machine, so they must leave that "
                    "state alone, and add or remove no component that moves an entity to another archetype");
        }
    }

    std::string blind_spots() const {
        std::string text;
        for (const std::string& name : unhashed.names())
            text += (text.empty() ? ". Or an earlier difference is hidden in the unreflected " : ", ") + name;
        return text;
    }

    App& app_;
    World& world_;
    int ticks_back_;
    // Both histories are keyed by counters, since a system may set `Time::tick` back.
    History between_ticks_;
    History within_ticks_;
    std::uint64_t step_snapshots_ = 0;
    EventJournal journal_;

    /// The first runs of the ticks that the next rollback takes back.
    std::deque<Tick> ticks_;
    Resting resting_;
    bool edited_ = true;

    Mode mode_ = Mode::between_ticks;
    bool is_presenting_ = false;
    Tick* running_ = nullptr;
    std::size_t next_step_ = 0;
    /// Null between ticks.
    std::unique_ptr<detail::SideEffectWatch> watch_;
};

SyncTest::SyncTest(App& app, int ticks_back) {
    SHOAL_REQUIRE(ticks_back >= 1 && ticks_back <= max_ticks_back, "a sync test cannot go back ", ticks_back,
                  " ticks; it must be from 1 to ", max_ticks_back);
    state_ = std::make_unique<State>(app, ticks_back);
}

SyncTest::~SyncTest() = default;

void SyncTest::tick() {
    App& app = state_->app();
    app.tick();
    const detail::ScopeGuard resume([&app, was_paused = app.paused()] { app.set_paused(was_paused); });
    app.set_paused(true);
    app.frame(app.world().singleton<const Time>().dt);
}

const Status& SyncTest::status() const { return state_->status; }
const std::optional<SyncFailure>& SyncTest::failure() const { return state_->failure; }
const std::set<std::string>& SyncTest::uncompared_types() const { return state_->unhashed.names(); }

void SyncTest::before_tick() { state_->check_untouched(); }
void SyncTest::after_input() { state_->begin_first_run(); }
void SyncTest::after_tick(double /*seconds*/) { state_->end_first_run(); }
void SyncTest::between_ticks() { state_->run_again(); }
void SyncTest::after_setting(const Settings::Entry& /*changed*/) { state_->note_edit(); }
void SyncTest::after_edit() { state_->note_edit(); }

}  // namespace shoal
