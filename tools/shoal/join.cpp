#include "join.hpp"

#include <fmt/core.h>

#include <deque>

#include "online.hpp"
#include "plugins.hpp"
#include "runner/loop.hpp"
#include "runner/outputs.hpp"
#include "whales/online.hpp"

namespace tool {
namespace {

using namespace shoal;

/// For which a window shows why it has been cut off.
constexpr double parting_view_seconds = 5;

/// One player. A process has several if they are bots.
class Attendee {
public:
    Attendee(const WorldOptions& options, std::string label)
        : stage(shoal_program(), options), options_(options), label_(std::move(label)) {}

    /// An error is wrong usage.
    Status prepare(const ClientOptions& client, int number) {
        if (Status dialling = whales::join_server(app(), client); !dialling) return dialling;
        add_net_settings(app(), false);
        stage.adopt("whales");
        app().world().singleton<LinkConditions>().seed = static_cast<int>(options_.seed.value_or(0) % INT32_MAX);
        for (const Assignment& each : options_.settings) {
            if (!is_for_the_player(each))
                return Error{
                    fmt::format("{:.100} is not a client's to set: those start with window. or link.", each.name)};
        }
        if (Status set = app().settings().set(options_.settings); !set) return set;
        app().world().singleton<LinkConditions>().seed ^= number;
        app().after_each_tick([this](double seconds) {
            times.add(seconds);
            if (has_played_enough()) app().world().singleton<Quit>().requested = true;
        });
        return {};
    }

    /// After each frame: says what has become of the connection, and quits when there is no more to do.
    void follow() {
        World& world = app().world();
        auto& client = world.singleton<Client>();
        if (has_left_) return;
        if (const Client::State before = std::exchange(state_, client.state()); before != state_) {
            if (state_ == Client::State::reconnecting)
                remark(fmt::format("{}{}; reconnecting", label_, client.reason()));
            if (state_ == Client::State::closed) remark(label_ + client.reason());
            if (state_ == Client::State::playing && before == Client::State::reconnecting)
                remark(label_ + "reconnected");
        }
        if (has_failed()) cut_off_for_ += world.singleton<Frame>().dt;
        const bool lingers = visible && times.count() > 0 && cut_off_for_ < parting_view_seconds;
        bool& quits = world.singleton<Quit>().requested;
        quits = quits || (has_failed() && !lingers) || (state_ == Client::State::playing && has_played_enough());
        // The others may play on for a while. One that is alone keeps its connection for its screenshot.
        has_left_ = quits && options_.bots;
        if (has_left_) client.leave();
    }

    bool has_failed() const { return state_ == Client::State::closed; }
    App& app() { return stage.app; }

    TickTimes times;
    Stage stage;
    bool visible = false;

private:
    bool has_played_enough() const { return options_.ticks && std::cmp_greater_equal(times.count(), *options_.ticks); }

    const WorldOptions& options_;
    std::string label_;
    Client::State state_ = Client::State::connecting;
    double cut_off_for_ = 0;
    bool has_left_ = false;
};

Status open_window(Attendee& attendee, const WorldOptions& options, std::string_view notice) {
    const Result<bool> opened = attendee.stage.open_window();
    if (!opened) return opened.error();
    attendee.visible = *opened;
    attendee.app().world().singleton<whales::Station>().notice = notice;
    if (!*opened && !options.headless) remark("no display, so the computer plays; --headless would spare the drawing");
    return {};
}

}  // namespace

Exit join(const WorldOptions& options, std::string_view notice) {
    const Result<Secret> secret = find_secret(options);
    if (!secret) return complain(Exit::failure, secret.error());
    catch_interrupts();

    WorldOptions each = options;
    if (options.bots && options.threads == 0) each.threads = 1;
    const std::string identity = options.list_settings ? "" : identity_for(options.name);
    std::deque<Attendee> attendees;
    std::vector<App*> apps;
    for (int number = 0; number < options.bots.value_or(1); ++number) {
        const std::string suffix = options.bots ? fmt::format(" {}", number + 1) : "";
        const std::string name = (options.bots && options.name.empty() ? "Bot" : options.name) + suffix;
        Attendee& attendee = attendees.emplace_back(each, options.bots ? name + ": " : "");
        const Status ready =
            attendee.prepare({options.address, *secret, name, identity.empty() ? identity : identity + suffix}, number);
        if (!ready) return complain(Exit::usage, ready.error());
        apps.push_back(&attendee.app());
    }
    Attendee& first = attendees.front();
    if (options.list_settings) {
        print_settings(first.app().settings(), options.json);
        return Exit::success;
    }
    if (!options.headless || options.screenshot) {
        if (const Status opened = open_window(first, options, notice); !opened)
            return complain(Exit::failure, opened.error());
    }
    if (const Status writable = check_outputs(options, first.app().run_hooks()); !writable)
        return complain(Exit::failure, writable.error());
    std::optional<Trace> trace;
    if (options.trace) trace.emplace(first.app().world().jobs().timeline());

    run_side_by_side(apps, [&] {
        for (Attendee& attendee : attendees) attendee.follow();
    });

    Exit status = std::ranges::any_of(attendees, &Attendee::has_failed) ? Exit::failure : Exit::success;
    const auto has_played = [](const Attendee& attendee) { return attendee.times.count() > 0; };
    if (status != Exit::success && std::ranges::none_of(attendees, has_played)) return status;
    write_results(first.stage, options, trace, [&](const Status& outcome) {
        if (!outcome) status = complain(Exit::failure, outcome.error());
    });
    std::vector<Stat> stats = first.stage.stats();
    if (options.bots)
        stats.push_back({"bots", static_cast<std::uint64_t>(std::ranges::count_if(attendees, has_played))});
    fmt::print("{}", summarize(first.app(), stats, first.times, options.json));
    return status;
}

}  // namespace tool
