// Horde under rollback. Three apps play one fight, eight ticks at a time in turn: one plainly, one with a snapshot and
// a hash after each tick, and one as a client that guesses each eight ticks wrongly and runs them again.

#include <shoal/app/players.hpp>
#include <shoal/simd.hpp>

#include "horde/horde.hpp"
#include "horde/waves.hpp"
#include "parts.hpp"
#include "physics/contest.hpp"

namespace bench {
namespace {

constexpr int enemies = 2000;
constexpr int ticks_back = 8;
/// The warm-up lasts until the horde has reached the gates.
constexpr int settling_ticks = 720;
constexpr int fight_rounds = 101;

/// Sets the input of a round: the first player runs and fires in a direction that turns with each round, and the
/// computer plays the others.
void set_input(World& world, int round) {
    const vec2 way(math::sin(0.8F * static_cast<float>(round)), math::cos(0.8F * static_cast<float>(round)));
    const horde::Intent intent{.move = way, .aim = {way.x, 0, way.y}, .fire = true};
    world.singleton<PlayerInputs<horde::Intent>>().all = {
        {.present = true, .was_present = true, .input = intent, .previous = intent}};
}

/// The milliseconds that were spent on each part of keeping and restoring snapshots.
struct Spent {
    double restore = 0;
    double record = 0;
    double hash = 0;
};

class Fight {
public:
    explicit Fight(JobSystem& jobs) : app_({.jobs = &jobs}) {
        app_.add_plugin(horde::Plugin{});
        world().singleton<horde::Rules>() = {.enemies = enemies, .wave = horde::full_wave};
        horde::start(app_).require();
        for (int tick = 0; tick < settling_ticks; ++tick) app_.tick();
        history_.record(now()).require();
    }

    World& world() { return app_.world(); }

    void run_plainly(int round, int ticks = ticks_back) {
        for (int tick = 0; tick < ticks; ++tick) {
            set_input(world(), round);
            app_.resimulate_tick();
        }
    }

    void run_with_snapshots(int round, int ticks = ticks_back) {
        for (int tick = 0; tick < ticks; ++tick) {
            set_input(world(), round);
            app_.resimulate_tick();
            spent.record += milliseconds([&] { history_.record(now()).require(); });
            spent.hash += milliseconds([&] { static_cast<void>(world().state_hash()); });
        }
    }

    void roll_back(int round) {
        app_.roll_back([&] {
            spent.restore += milliseconds([&] { history_.restore(now() - ticks_back); });
            run_with_snapshots(round);
        });
    }

    Spent spent;

private:
    std::uint64_t now() { return world().singleton<const Time>().tick; }

    App app_;
    History history_{app_.world(), {.max_snapshots = ticks_back + 1}};
};

void fight_three_ways(int threads) {
    JobSystem jobs({.threads = threads});
    Fight plain(jobs);
    Fight kept(jobs);
    Fight client(jobs);
    const horde::Siege before = plain.world().singleton<const horde::Siege>();
    std::vector<double> plain_ms;
    std::vector<double> rollback_ms;
    std::vector<double> kept_ratios;
    std::vector<double> rollback_ratios;
    for (int round = 1; round <= fight_rounds; ++round) {
        plain_ms.push_back(milliseconds([&] { plain.run_plainly(round); }));
        kept_ratios.push_back(milliseconds([&] { kept.run_with_snapshots(round); }) / plain_ms.back());
        client.run_with_snapshots(round - 1);
        const std::uint64_t guessed = client.world().state_hash();
        rollback_ms.push_back(milliseconds([&] { client.roll_back(round); }));
        rollback_ratios.push_back(rollback_ms.back() / plain_ms.back());
        SHOAL_REQUIRE(client.world().state_hash() != guessed, "the guess was right in round ", round);
        SHOAL_REQUIRE(client.world().state_hash() == kept.world().state_hash(), "a desync in round ", round);
        // One more tick keeps the rounds out of step with work that recurs, such as a flow field's eight ticks.
        plain.run_plainly(round, 1);
        for (Fight* each : {&kept, &client}) each->run_with_snapshots(round, 1);
    }
    SHOAL_REQUIRE(plain.world().state_hash() == kept.world().state_hash(), "snapshots have changed the fight");

    const auto& siege = plain.world().singleton<const horde::Siege>();
    fmt::print("{} thread(s): {} entities, {} attacking, {} kills\n", threads, plain.world().entity_count(),
               siege.attackers, siege.kills - before.kills);
    fmt::print("  {} plain ticks          {:6.2f} ms\n", ticks_back, median(plain_ms));
    fmt::print("  snapshots and hashes   {:+6.1f}%    (a tick's record {:.3f} ms, hash {:.3f} ms)\n",
               100 * (median(kept_ratios) - 1), kept.spent.record / (fight_rounds * (ticks_back + 1)),
               kept.spent.hash / (fight_rounds * (ticks_back + 1)));
    fmt::print("  rollback               {:6.2f} ms, {:.2f} times the plain ticks (restore {:.3f} ms); p99 {:.2f} ms\n",
               median(rollback_ms), median(rollback_ratios), client.spent.restore / fight_rounds,
               percentile(rollback_ms, 99));
}

}  // namespace

void horde_rollback() {
    fmt::print("Horde: {} enemies, medians of {} rounds of {} ticks after {}, {}\n", enemies, fight_rounds, ticks_back,
               settling_ticks, SimdTarget().name());
    for (const int threads : {1, 2}) fight_three_ways(threads);
}

}  // namespace bench
