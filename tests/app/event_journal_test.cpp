#include <shoal/ecs/event_journal.hpp>

#include <shoal/app.hpp>

#include <map>

#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Blow {
    int victim = 0;
    float x = 0;
};
SHOAL_REFLECT(Blow, victim, x);

struct Cheer {
    int team = 0;
    int voices = 0;
    bool shoal_same(const Cheer& other) const { return team == other.team; }
};
SHOAL_REFLECT(Cheer, team, voices);

struct BlowCount {
    int value = 0;
};

/// A game that sends the blows of a script. Presentation writes down what it hears.
struct Journal : testing::Test {
    Journal() {
        world.set_singleton(BlowCount());
        // This reader comes before the writer, so each snapshot holds the last tick's events for it.
        app.add_system("count", [](EventReader<Blow>& blows, BlowCount& count) {
            count.value += static_cast<int>(blows.read().size());
        });
        app.add_system("strike", [this](EventWriter<Blow>& blows, EventWriter<Cheer>& cheers, const Time& time) {
            for (auto [each, end] = script.equal_range(time.tick); each != end; ++each) {
                blows.send(each->second);
                cheers.send({1, each->second.victim});
            }
        });
        const auto listen = [this](EventReader<Blow>& blows, EventReader<EventUpdate<Blow>>& news,
                                   EventReader<EventUpdate<Cheer>>& cheers) {
            for (const Blow& blow : blows.read()) heard.push_back(blow.victim);
            for (const EventUpdate<Blow>& update : news.read()) {
                updates += detail::concat(
                    {update.is_new ? "+" : "", update.id, std::string(1, "?!x"[static_cast<int>(update.status)]), " "});
                last_x = update.event.x;
            }
            for (const EventUpdate<Cheer>& update : cheers.read()) new_cheers += update.is_new ? 1 : 0;
        };
        app.add_system("listen", listen).in(groups::presentation);
    }

    std::uint64_t tick() const { return world.singleton<const Time>().tick; }

    void run_until(std::uint64_t end, std::uint64_t confirmed) {
        while (tick() < end) {
            history.record(tick()).require();
            journal->begin_tick(tick());
            app.resimulate_tick();
            journal->end_tick();
        }
        journal->publish(end, confirmed);
        app.present();
    }

    void go_back_to(std::uint64_t earlier) {
        history.restore(earlier);
        journal->take_back(earlier);
    }

    App app{{.threads = 1}};
    World& world = app.world();
    History history{world};
    std::unique_ptr<EventJournal> journal = std::make_unique<EventJournal>(world);
    std::multimap<std::uint64_t, Blow> script;
    std::vector<int> heard;
    /// Each update as its id, with "+" if it is new, and "?" for predicted, "!" for confirmed or "x" for cancelled.
    std::string updates;
    float last_x = 0;
    int new_cheers = 0;
};

TEST_F(Journal, AnEventIsHeardOnceHoweverOftenItsTickRuns) {
    script = {{3, {7}}, {3, {7}}, {5, {8}}};
    run_until(8, 0);
    for (const std::uint64_t earlier : {0, 4, 3}) {
        go_back_to(earlier);
        run_until(8, 0);
    }
    EXPECT_EQ(updates, "+0? +1? +2? ");
    run_until(10, 4);
    run_until(10, 10);
    EXPECT_EQ(updates, "+0? +1? +2? 0! 1! 2! ");
    EXPECT_EQ(heard, (std::vector{7, 7, 8}));
    EXPECT_EQ(world.singleton<BlowCount>().value, 3);
}

TEST_F(Journal, AMispredictedEventIsCancelledAndALateOneIsHeard) {
    script = {{3, {7}}};
    run_until(10, 0);
    script = {{3, {9}}};
    go_back_to(2);
    run_until(10, 5);
    EXPECT_EQ(updates, "+0? 0x +1! ");
    EXPECT_EQ(heard, (std::vector{7, 9}));
    EXPECT_EQ(new_cheers, 1) << "shoal_same decides for a cheer";
}

TEST_F(Journal, AnEventThatShiftsALittleIsTheSameEvent) {
    script = {{7, {7, 2}}};
    run_until(8, 0);
    script = {{9, {7, 2.5F}}};
    go_back_to(2);
    run_until(8, 0);
    run_until(20, 20);
    EXPECT_EQ(updates, "+0? 0! ");
    EXPECT_EQ(last_x, 2.5F);
}

TEST_F(Journal, AnEventThatShiftsFarIsAnother) {
    script = {{3, {7, 2}}, {4, {8, 2}}};
    run_until(20, 0);
    script = {{3, {7, 30}}, {15, {8, 2}}};
    go_back_to(2);
    run_until(20, 0);
    EXPECT_EQ(updates, "+0? +1? 0x 1x +2? +3? ");
}

TEST_F(Journal, AnEventFromOutsideTheTicksPassesAtOnce) {
    run_until(2, 0);
    send_event(world, Blow{5});
    go_back_to(1);
    run_until(2, 0);
    EXPECT_EQ(updates, "+0! ");
    EXPECT_EQ(heard, std::vector{5});
}

TEST_F(Journal, WithoutOneEachEventComesConfirmed) {
    run_until(1, 1);
    journal.reset();
    script = {{1, {7}}, {2, {8}}};
    for (int frame = 0; frame < 3; ++frame) app.frame(1.0 / 60);
    EXPECT_EQ(updates, "+0! +1! ");
    EXPECT_EQ(heard, (std::vector{7, 8}));
}

}  // namespace
