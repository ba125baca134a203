#include <numeric>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

TEST(Events, FromJobsArriveInOrderAtEveryReader) {
    for (const int threads : {1, 2, 8}) {
        JobSystem jobs({.threads = threads});
        World world(jobs);
        world.spawn_many<Health>(20'000, [](std::size_t i, Health& health) { health.points = static_cast<int>(i); });
        Schedule schedule(world);
        std::vector<int> early;
        std::vector<int> late;
        const auto listen = [](std::vector<int>& heard) {
            return [&heard](EventReader<int>& reader) { std::ranges::copy(reader.read(), std::back_inserter(heard)); };
        };
        schedule.add("early", listen(early));
        schedule.add("send", [](Query<const Health> all, EventWriter<int>& writer) {
            all.par_each([&](const Health& health) { writer.send(health.points); }, 1);
        });
        schedule.add("late", listen(late));

        std::vector<int> expected(20'000);
        std::iota(expected.begin(), expected.end(), 0);
        schedule.run();
        EXPECT_TRUE(early.empty());
        EXPECT_TRUE(late == expected);
        schedule.run();
        EXPECT_TRUE(early == expected);
    }
}

TEST(Events, AreFreedOnceAllHaveReadThem) {
    struct Message {
        std::shared_ptr<int> body;
    };
    World world;
    const auto body = std::make_shared<int>();
    send_event(world, Message{body});
    EXPECT_EQ(body.use_count(), 1);

    EventReader<Message> reader(world);
    EXPECT_TRUE(reader.empty());
    for (int i = 0; i < 100; ++i) {
        send_event(world, Message{body});
        EXPECT_EQ(reader.read().size(), 1U);
    }
    EXPECT_EQ(body.use_count(), 2);
}

TEST(Events, AReaderThatFallsTooFarBehindIsToldHowManyItMissed) {
    World world;
    EventReader<std::size_t> reader(world);
    const std::size_t sent = max_event_backlog + 100;
    for (std::size_t i = 0; i < sent; ++i) send_event(world, i);
    const Events<std::size_t> heard = reader.read();
    EXPECT_GT(reader.missed(), 0U);
    EXPECT_EQ(heard.front(), reader.missed());
    EXPECT_EQ(heard.size() + reader.missed(), sent);
}

TEST(Events, ASystemThatThrowsSendsNone) {
    World world;
    Schedule schedule(world);
    schedule.add("flaky", [runs = 0](EventWriter<Name>& writer) mutable {
        writer.send({std::string(40, static_cast<char>('a' + runs))});
        if (++runs == 1) throw std::runtime_error("the first run fails");
    });
    std::string heard;
    schedule.add("listen", [&](EventReader<Name>& reader) {
        for (const Name& name : reader.read()) heard += name.text.front();
    });
    EXPECT_THROW(schedule.run(), std::runtime_error);
    schedule.run();
    EXPECT_EQ(heard, "b");
}

TEST(Events, ThoseSentDuringAReadWaitUntilItEnds) {
    World world;
    EventReader<int> reader(world);
    for (const int number : {1, 2, 3}) send_event(world, number);
    std::vector<int> heard;
    for (int round = 0; round < 2; ++round) {
        for (const int& number : reader.read()) {
            send_event(world, 10 * number);
            heard.push_back(number);
        }
    }
    EXPECT_EQ(heard, (std::vector{1, 2, 3, 10, 20, 30}));
}

}  // namespace
