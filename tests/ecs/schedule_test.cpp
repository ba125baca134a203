#include <random>

#include "ecs/components.hpp"
#include "support/checks.hpp"
#include "support/waiting.hpp"

namespace {

using namespace shoal;
using namespace parts;

class Systems : public testing::Test {
protected:
    /// Adds a system that writes its name to the log.
    Placement add(const std::string& name) {
        return schedule.add(name, [name](std::string& text) { text += name + " "; });
    }

    std::string run(std::string_view group = groups::simulation) {
        world.set_singleton(std::string());
        schedule.run(group);
        return world.singleton<std::string>();
    }

    JobSystem jobs{{.threads = 3}};
    World world{jobs};
    Schedule schedule{world};
};

TEST_F(Systems, RunInTheOrderOfAddingUnlessPlaced) {
    add("end").last();
    add("a").after("c");
    add("b");
    add("c");
    add("d").before("b");
    add("start").first();
    add("draw").in(groups::presentation);
    EXPECT_EQ(run(), "start c a d b end ");
    EXPECT_EQ(run(groups::presentation), "draw ");
    EXPECT_EQ(run(groups::initialization), "");
}

TEST_F(Systems, AnOrderThatHoldsAnywayMovesNothing) {
    add("z").last();
    add("a");
    add("b").before("z");
    EXPECT_EQ(run(), "a b z ");
}

TEST_F(Systems, AnOrderHoldsThroughAnEmptyGroup) {
    int value = 0;
    schedule.add_group("empty");
    schedule.add("slow", [&] { std::this_thread::sleep_for(std::chrono::milliseconds(20)), value = 1; })
        .before("empty");
    schedule.add("late", [&] { value *= 5; }).after("empty");
    schedule.add("other", [] {});
    run();
    EXPECT_EQ(value, 5);
}

TEST_F(Systems, GroupsNestAndOrderAsAWhole) {
    add("move");
    add("plan").in("ai");
    add("look").in("senses");
    add("listen").in("senses").before("move");
    schedule.add_group("ai");
    schedule.add_group("senses").in("ai").before("plan");
    schedule.add_group("manual").standalone();
    add("by_hand").in("manual");
    EXPECT_EQ(run(), "look listen plan move ");
    EXPECT_EQ(run("senses"), "look listen ");
    EXPECT_EQ(run("manual"), "by_hand ");
    EXPECT_EQ(schedule.report().front().name, "look");
    EXPECT_EQ(schedule.report().front().runs, 2U);
}

TEST_F(Systems, ACycleIsNamedStepByStep) {
    add("bystander").after("a");
    add("a").before("b");
    add("b");
    add("c").after("b").before("a");
    EXPECT_EQ(schedule.validate().error().message,
              "the order has a cycle: 'a' before 'b', 'b' before 'c', 'c' before 'a'");
    EXPECT_CHECK(run(), "cycle", "'b' before 'c'");
}

TEST_F(Systems, OtherImpossibleOrdersAreNamedToo) {
    const auto error_of = [&](const auto& place) {
        Schedule other(world);
        other.add_group("group");
        other.add("inner", [] {}).in("group");
        place(other, other.add("odd", [] {}));
        return other.validate();
    };
    EXPECT_ERROR(error_of([](Schedule&, Placement odd) { odd.after("iner"); }), "'odd'", "did you mean 'inner'");
    EXPECT_ERROR(error_of([](Schedule&, Placement odd) { odd.after("odd"); }), "cycle");
    EXPECT_ERROR(error_of([](Schedule&, Placement odd) { odd.in("inner"); }), "no group");
    EXPECT_ERROR(error_of([](Schedule&, Placement odd) { odd.in("group").before("group"); }), "contains");
    EXPECT_ERROR(error_of([](Schedule&, Placement odd) { odd.in(groups::presentation).after("inner"); }),
                 "no group contains both");
    EXPECT_ERROR(error_of([](Schedule&, Placement odd) { odd.last().before("inner"); }), "cycle", "last()",
                 "so 'odd' before 'group'");
    EXPECT_ERROR(error_of([](Schedule& other, Placement) {
                     other.add_group("x").in("y");
                     other.add_group("y").in("x");
                 }),
                 "'y' in 'x' in 'y'");
    add("twice");
    EXPECT_CHECK(add("twice"), "already", "twice");
    EXPECT_CHECK(run("simulaton"), "did you mean 'simulation'");
}

TEST_F(Systems, CanBeSwitchedOffAloneOrByGroup) {
    schedule.add_group("group");
    add("a").in("group");
    add("b");
    schedule.set_enabled("b", false);
    EXPECT_EQ(run(), "a ");
    schedule.set_enabled("group", false);
    schedule.add("switch", [&](World&) { schedule.set_enabled("b", true); }).first();
    EXPECT_EQ(run(), "b ");
    EXPECT_FALSE(schedule.report()[1].enabled);
    schedule.add("careless", [&] { schedule.set_enabled("b", false); });
    EXPECT_CHECK(run(), "system 'careless'", "World&");
}

TEST_F(Systems, OnlyIfMatchedWaitsForEntitiesAndSingletons) {
    schedule.add("feed", [](Query<Hungry>, Query<const Health>, const Name&, std::string& log) { log += "fed"; })
        .only_if_matched();
    world.spawn(Health{});
    world.set_singleton(Name{});
    EXPECT_EQ(run(), "");
    schedule.add("spawn", [](World& own) { own.spawn(Hungry{}); }).first();
    EXPECT_EQ(run(), "fed");
    world.remove_singleton<Name>();
    EXPECT_EQ(run(), "");
    schedule.add("needy", [](const Name&) {});
    EXPECT_CHECK(run(), "system 'needy'", "singleton parts::Name");
}

TEST_F(Systems, AnIdleSystemIsSparedItsCallAndMissesNoChange) {
    int calls = 0;
    std::string seen;
    schedule
        .add("watch",
             [&](Query<Hungry> /*hungry*/, Query<const Health, Changed<Health>> changed) {
                 ++calls;
                 changed.each([&](const Health&) { seen += "changed "; });
             })
        .idles_when_empty();
    run();
    EXPECT_EQ(calls, 0);
    EXPECT_EQ(schedule.report().back().runs, 1U);

    const Entity hungry = world.spawn(Hungry{});
    run();
    EXPECT_EQ(calls, 1);
    world.destroy(hungry);
    run();
    world.spawn(Health{});
    run();
    run();
    EXPECT_EQ(seen, "changed ");
    EXPECT_CHECK(add("blind").idles_when_empty(), "'blind' has no queries");
}

class Logger {
public:
    Logger(std::string& log, std::string name) : log_(log), name_(std::move(name)) {}
    Logger(const Logger&) = delete;

    void create(World& /*world*/) { log_ += "+" + name_; }
    void update(World& /*world*/) { log_ += name_; }
    void destroy() { log_ += "-" + name_; }

private:
    std::string& log_;
    std::string name_;
};

TEST_F(Systems, ObjectsAreCreatedUpdatedAndDestroyedInOrder) {
    std::string log;
    {
        Schedule own(world);
        own.emplace<Logger>("b", log, "b");
        own.emplace<Logger>("a", log, "a").before("b");
        own.run();
        own.emplace<Logger>("c", log, "c");
        own.run();
        own.emplace<Logger>("never", log, "never");
    }
    EXPECT_EQ(log, "+a+bab+cabc-c-b-a");
}

void take_everything(const Query<Position, const Velocity>& movers, Lookup<const Health> healths, Name& name,
                     const Health* absent, const World& world, Scratch& scratch, JobSystem& jobs) noexcept {
    scratch.allocate<int>(10)[9] = 1;
    movers.each(
        [&](Entity entity, Position& p, const Velocity& v) { p.x = v.x * static_cast<float>(healths[entity].points); });
    name.text = !absent && &jobs == &world.jobs() ? "ran" : "wrong";
}

TEST_F(Systems, GetEveryKindOfParameter) {
    const Entity entity = world.spawn(Position{}, Velocity{2}, Health{3});
    world.set_singleton(Name{});
    schedule.add("all", take_everything);
    run();
    EXPECT_EQ(world.get<Position>(entity).x, 6);
    EXPECT_EQ(world.singleton<Name>().text, "ran");
}

TEST_F(Systems, ThoseThatDoNotConflictRunAtTheSameTime) {
    std::atomic<int> arrived = 0;
    const auto meet = [&] {
        ++arrived;
        EXPECT_TRUE(support::eventually([&] { return arrived == 3; }));
    };
    schedule.add("a", [&](Query<Position, const Health>) { meet(); });
    schedule.add("b", [&](Query<Velocity, const Health, With<Position>>) { meet(); });
    schedule.add("c", [&](Lookup<const Health>, std::string&) { meet(); });
    run();
    EXPECT_EQ(arrived, 3);
}

TEST_F(Systems, AnOrderByHandHoldsWithoutAConflict) {
    int value = 0;
    std::thread::id main_only;
    schedule.add_group("early");
    schedule.add("slow", [&] { std::this_thread::sleep_for(std::chrono::milliseconds(20)), value = 1; }).in("early");
    schedule.add("late", [&] { value *= 5; }).after("early");
    schedule.add("main", [&] { main_only = std::this_thread::get_id(); }).on_main_thread();
    schedule.add("other", [] {});
    run();
    EXPECT_EQ(value, 5);
    EXPECT_EQ(main_only, std::this_thread::get_id());
}

TEST_F(Systems, AnExceptionReachesTheCallerAndLeavesTheScheduleUsable) {
    bool fail = true;
    schedule.add("thrower", [&](std::string&) { return fail ? throw std::logic_error("oops") : 0; });
    schedule.add("other", [] {});
    add("after");
    EXPECT_THROW(run(), std::logic_error);
    EXPECT_EQ(world.singleton<std::string>(), "");
    fail = false;
    world.spawn();
    EXPECT_EQ(run(), "after ");
}

TEST(FailingSystems, CostTheSameOtherSystemsOnAnyThreadCount) {
    for (const int threads : {1, 2, 8}) {
        JobSystem jobs({.threads = threads});
        World world(jobs);
        world.set_singleton(0);
        world.set_singleton(0.0);
        Schedule schedule(world);
        schedule.add("first", [](int&) { throw std::logic_error("first"); });
        schedule.add("second", [] { throw std::runtime_error("second"); });
        schedule.add("follower", [](int& runs) { ++runs; });
        schedule.add("bystander", [](double& runs) { ++runs; });
        for (int i = 0; i < 5; ++i) EXPECT_THROW(schedule.run(), std::logic_error);
        EXPECT_EQ(world.singleton<int>(), 0);
        EXPECT_EQ(world.singleton<double>(), 5);
    }
}

TEST_F(Systems, CannotChangeStructureOrTheScheduleWhileSharingTheWorld) {
    schedule.add("sneak", [&] { world.spawn(); });
    EXPECT_CHECK(run(), "system 'sneak' cannot spawn", "World&");
    schedule.add("adder", [&](World&) { add("late"); }).in(groups::presentation);
    EXPECT_CHECK(run(groups::presentation), "'late'", "running");
}

template <int N>
struct Number {
    std::uint64_t value = N;
};

/// Mixes one component into another. It may dawdle, so that it is sometimes a job and sometimes inline.
template <int To, int From>
void add_mixer(Schedule& schedule, const std::string& name, bool slow) {
    schedule.add(name, [slow](Query<Number<To>, const Number<From>> numbers) {
        if (slow) std::this_thread::sleep_for(std::chrono::microseconds(30));
        numbers.par_each([](Number<To>& to, const Number<From>& from) { to.value = mix_bits(to.value) + from.value; },
                         1);
    });
}

TEST(RandomSchedules, GiveTheResultOfRunningInOrder) {
    const auto run_with = [](unsigned seed, int threads) {
        JobSystem jobs({.threads = threads});
        World world(jobs);
        world.instantiate(world.spawn(Number<0>{}, Number<1>{}, Number<2>{}, Number<3>{}, Number<4>{}), 1000);
        Schedule schedule(world);
        std::mt19937 random(seed);
        for (int i = 0; i < 20; ++i) {
            const std::array mixers{add_mixer<0, 1>, add_mixer<1, 2>, add_mixer<2, 0>,
                                    add_mixer<3, 4>, add_mixer<4, 3>, add_mixer<3, 0>};
            const auto add = mixers[random() % mixers.size()];
            add(schedule, std::to_string(i), random() % 2 == 0);
        }
        for (int tick = 0; tick < 6; ++tick) {
            schedule.set_enabled(std::to_string(random() % 20), false);
            schedule.run();
        }
        Hasher hasher;
        world.query<Number<0>, Number<1>, Number<2>, Number<3>, Number<4>>().each(
            [&](auto& a, auto& b, auto& c, auto& d, auto& e) {
                hasher.add(a.value).add(b.value).add(c.value).add(d.value).add(e.value);
            });
        return hasher.value();
    };
    for (unsigned seed = 0; seed < 10; ++seed) {
        for (const int threads : {2, 8}) EXPECT_EQ(run_with(seed, threads), run_with(seed, 1)) << "seed " << seed;
    }
}

}  // namespace
