#include "visual/mispredicted_crowd.hpp"

namespace {

using namespace shoal;

/// Local objects are numbered from here, above all entities of the simulation.
constexpr std::uint32_t first_local = 100'000;

/// Gives a crowd's entities local objects, each of which has a child.
void anchor_to_some(World& world, LocalObjects& locals) {
    for (const Entity entity : world.query<const Look>().entities()) {
        if (entity.index % 8 != 0) continue;
        const Entity flash = locals.spawn(Look{}, LocalAnchor{entity}, Position{{0, 1, 2}}, LocalLifetime{0},
                                          plain::numbered(first_local + entity.index));
        const Entity spark = locals.spawn(Look{}, Position{{1, 0, 0}}, plain::numbered(first_local + entity.index + 1));
        locals.world().set_parent(spark, flash).require();
    }
}

TEST(LocalObject, NeitherLagsNorLeadsItsEntityAndLeavesTheSimulationAlone) {
    plain::Screen screen(3);
    screen.app.add_plugin(LocalObjectsPlugin{});
    screen.world.set_singleton(CorrectionSmoothing());
    screen.app.add_system("anchor", anchor_to_some).in(groups::presentation);
    plain::Screen headless(1);
    headless.app.schedule().set_enabled("draw", false);
    plain::MispredictedCrowd crowds[] = {plain::MispredictedCrowd(screen), plain::MispredictedCrowd(headless)};

    // What a change filter of the simulation sees goes into a singleton, and so into the hash.
    for (App* app : {&screen.app, &headless.app}) {
        app->add_system("filter", [](Query<Changed<LocalToWorld, Position>> changed, Seed& seed) {
            changed.each([&](Entity entity) { seed.value = mix_bits(seed.value + entity.index); });
        });
    }
    Random random(5);
    for (int step = 0; step < 60 && !testing::Test::HasFailure(); ++step) {
        SCOPED_TRACE(step);
        if (screen.tick() > 2) {
            Random same = random;
            crowds[0].correct(random);
            crowds[1].correct(same);
        }
        screen.frame(step == 0 ? 1 : random.uniform(0.1F, 1.9F));
        while (headless.tick() < screen.tick()) headless.app.tick();
        EXPECT_EQ(screen.world.state_hash(), headless.world.state_hash());

        int anchored = 0;
        for (const auto& [number, matrix] : screen.picture) {
            if (number >= first_local || number % 8 != 0) continue;
            ++anchored;
            ASSERT_LT(glm::distance(screen.place_of(first_local + number), matrix * vec4(0, 1, 2, 1)), 1e-4) << number;
            ASSERT_LT(glm::distance(screen.place_of(first_local + number + 1), matrix * vec4(1, 1, 2, 1)), 1e-4);
        }
        EXPECT_GT(anchored, 90);
    }
}

/// A simulation whose entities walk along x, a unit a tick, and in which a test says what happens at which tick.
class Locals : public testing::Test, public plain::Screen {
protected:
    Locals() {
        app.add_system("script", [this](World& whole, const Time& time) {
            if (script.contains(time.tick)) script.at(time.tick)(whole);
            whole.query<Position>().each([](Position& position) { ++position.value.x; });
        });
        for (int i = 0; i < 4; ++i) frame(1);
    }

    static Entity spawn_walker(World& whole, vec3 place, const Look& look = {}) {
        return whole.spawn(look, Position{place}, LocalToWorld{}, plain::numbered(1));
    }

    Entity attach(const LocalAnchor& anchor) { return locals.spawn(Look{}, anchor, plain::numbered(first_local)); }
    bool is_drawn() const { return picture.contains(first_local); }
    bool is_on_walker() const { return is_drawn() && glm::distance(place_of(first_local), place_of(1)) < 1e-4; }

    LocalObjects& locals = app.add_plugin(LocalObjectsPlugin{}).world().singleton<LocalObjects>();
    std::map<std::uint64_t, std::function<void(World&)>> script;
    const Entity walker = spawn_walker(world, vec3(0));
};

TEST_F(Locals, OutlastARestoreAndAStall) {
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(world));
    const Entity object = attach({walker});
    for (int i = 0; i < 30; ++i) frame(1);
    snapshot.restore(world);
    frame(1);
    EXPECT_TRUE(locals.world().alive(object) && is_on_walker());
    EXPECT_EQ(world.entity_count(), 1U);
    for (int i = 0; i < 40; ++i) app.tick();
    frame(1);
    EXPECT_TRUE(is_on_walker());
}

TEST_F(Locals, HideWhileADeathMayBeTakenBackAndGoWhenItStands) {
    const Entity object = attach({walker});
    const Entity child = locals.spawn(Look{}, plain::numbered(first_local + 1));
    locals.world().set_parent(child, object).require();
    // The stranger takes the walker's index for a while.
    script[tick() + 1] = [&](World& whole) {
        whole.destroy(walker);
        whole.spawn(LocalToWorld{});
    };
    for (int i = 0; i < 3; ++i) frame(1);
    EXPECT_TRUE(picture.empty());
    script.clear();
    roll_back(2);
    frame(0.5);
    EXPECT_TRUE(is_on_walker() && picture.size() == 3);

    script[tick()] = [&](World& whole) { whole.destroy(walker); };
    for (int i = 0; i < 29; ++i) frame(1);
    EXPECT_TRUE(picture.empty() && locals.world().alive(object));
    for (int i = 0; i < 4; ++i) frame(1);
    EXPECT_EQ(locals.world().entity_count(), 0U);
}

TEST_F(Locals, MayStayWhereTheirEntityWasLastShown) {
    attach({.entity = walker, .on_loss = AnchorLoss::stay});
    const Entity never_placed = locals.spawn(LocalAnchor{.entity = {77, 1}, .on_loss = AnchorLoss::stay});
    frame(1.5);
    const vec3 last = place_of(1);
    script[tick()] = [&](World& whole) { whole.destroy(walker); };
    for (int i = 0; i < 40; ++i) {
        frame(1);
        ASSERT_EQ(place_of(first_local), last);
    }
    EXPECT_FALSE(locals.world().alive(never_placed));
}

TEST_F(Locals, DoNotFollowAStrangerThatHasAMispredictedEntitysId) {
    world.destroy(walker);
    frame(1);
    struct Case {
        const char* name;
        vec3 place;
        Look look;
        std::uint64_t later;
        bool is_same;
    };
    for (const Case& each :
         {Case{"the same", {0, 1, 0}, {}, 0, true}, Case{"the same, but late", {0, 1, 0}, {}, 2, true},
          Case{"far", {0, 9, 0}, {}, 0, false}, Case{"far and late", {0, 9, 0}, {}, 2, false},
          Case{"unlike", {}, {.model = "cone"}, 0, false}, Case{"unlike and late", {}, {.model = "cone"}, 2, false}}) {
        SCOPED_TRACE(each.name);
        Entity guessed;
        Entity real;
        script[tick()] = [&](World& whole) { guessed = spawn_walker(whole, vec3(0)); };
        frame(1);
        const Entity object = attach({guessed});
        frame(1);
        EXPECT_TRUE(is_on_walker());
        script = {{tick() - 2 + each.later, [&](World& whole) { real = spawn_walker(whole, each.place, each.look); }}};
        roll_back(2);
        frame(0);
        EXPECT_EQ(is_drawn(), each.is_same && each.later == 0);
        for (int i = 0; i < 40; ++i) {
            frame(1);
            ASSERT_EQ(real, guessed);
            ASSERT_EQ(is_drawn(), each.is_same);
        }
        EXPECT_EQ(locals.world().destroy(object), each.is_same);
        world.destroy(real);
        frame(1);
    }
}

TEST_F(Locals, StayWithAnOldEntityWhateverARollbackDoesToIt) {
    attach({walker});
    for (int i = 0; i < 2; ++i) frame(1);
    script[tick() - 1] = [&](World& whole) {
        whole.add(walker, Look{.model = "cone"});
        whole.get<Position>(walker).value.y = 50;
    };
    roll_back(1);
    frame(0.5);
    EXPECT_TRUE(is_on_walker() && place_of(1).y == 50);
}

TEST_F(Locals, HideWithADisabledEntityAndRespectTheGamesOwnHiding) {
    const Entity object = attach({walker});
    world.set_enabled(walker, false);
    for (int i = 0; i < 60; ++i) frame(1);
    EXPECT_FALSE(is_drawn());
    world.set_enabled(walker, true);
    frame(1);
    EXPECT_TRUE(is_on_walker());

    locals.world().set_enabled(object, false);
    for (const bool enabled : {false, true}) {
        world.set_enabled(walker, enabled);
        frame(1);
        EXPECT_FALSE(is_drawn());
    }
    locals.world().set_enabled(object, true);
    world.destroy(walker);
    frame(1);
    locals.world().remove<LocalAnchor>(object);
    frame(1);
    EXPECT_TRUE(is_drawn());
}

TEST_F(Locals, MayTakeOnlyThePositionAndChangeTheirEntity) {
    const Entity other = world.spawn(Rotation{math::angle_axis(1, {0, 0, 1})}, Scale{vec3(3)}, LocalToWorld{});
    const Entity object = attach({walker});
    frame(1);
    locals.world().add(object, Position{{0, 2, 0}});
    locals.world().get<LocalAnchor>(object) = {.entity = other, .turns = false};
    frame(1);
    EXPECT_EQ(picture.at(first_local), LocalToWorld::from({0, 2, 0}).value);
}

TEST_F(Locals, LiveAndPlayByRealTime) {
    world.singleton<Assets>().add("burst", Texture{4, 1, std::vector<std::uint8_t>(16)},
                                  SpriteSheet{.columns = 4, .rate = 10});
    locals.add_system("rise", [](Query<Position> all, const Time& time) {
        all.each([&](Position& position) { position.value.y += time.dt; });
    });
    const Entity object = locals.spawn(Look{.model = "burst"}, Playback{.loop = false}, Position{},
                                       LocalLifetime{0.55F}, plain::numbered(first_local));
    EventReader<ClipFinished> finished(locals.world());
    app.set_time_scale(0);
    app.frame(0.205);
    const auto item = std::ranges::find(list.items(), "burst", [](const DrawItem& each) { return each.look->model; });
    ASSERT_NE(item, list.items().end());
    EXPECT_EQ(plain::read<AnimationSample>(*item->buffers.animation, 0).frame, 2U) << "it does not lag by a tick";
    EXPECT_EQ(item->back_to_front.size(), 1U);

    locals.time_scale = 0;
    app.frame(5);
    locals.time_scale = 1;
    app.present();
    EXPECT_FLOAT_EQ(place_of(first_local).y, 0.205F);
    app.frame(0.3);
    EXPECT_EQ(finished.read().size(), 1U);
    app.frame(0.1);
    EXPECT_TRUE(is_drawn());
    app.frame(0.1);
    EXPECT_FALSE(is_drawn() || locals.world().alive(object));

    locals.time_scale = -1;
    EXPECT_CHECK(app.frame(0.1), "time_scale cannot be -1");
}

TEST_F(Locals, MayBeMadeByASystemOnAnyThreadAndCastShadows) {
    app.add_system("make", [](LocalObjects& objects) { objects.spawn(Look{.model = "sphere"}, LocalLifetime{0}); })
        .in(groups::presentation);
    for (int i = 0; i < 5; ++i) frame(1);
    EXPECT_EQ(locals.world().entity_count(), 1U);
    list.update(world, {Camera(), {}, {}, {100, 100}}, 0);
    EXPECT_EQ(list.items().back().look->model, "sphere");
    EXPECT_EQ(list.items().back().shadow_casters[0].size(), 1U);
}

}  // namespace
