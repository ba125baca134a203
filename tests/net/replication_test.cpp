#include "net/match.hpp"

namespace {

using namespace field;

int label_of(const World& world, Entity entity) {
    return world.has<Label>(entity) ? world.get<Label>(entity).number : 0;
}

template <class T, class F>
void compare(const World& server, Entity own, const World& client, Entity copy, const F& both) {
    ASSERT_EQ(server.has<T>(own), client.has<T>(copy)) << type_info<T>.name << " of " << label_of(server, own);
    if (server.has<T>(own)) both(server.get<T>(own), client.get<T>(copy));
}

/// The replicated ones of some entities by their labels.
std::vector<int> labels_of(const World& world, const RelatedEntities& entities) {
    std::vector<int> labels;
    for (const Entity entity : entities) {
        if (world.enabled(entity)) labels.push_back(label_of(world, entity));
    }
    return labels;
}

template <class R>
void compare_pairs(const World& server, Entity own, const World& client, Entity copy) {
    ASSERT_EQ(labels_of(server, server.targets<R>(own)), labels_of(client, client.targets<R>(copy)))
        << type_info<R>.name;
    ASSERT_EQ(labels_of(server, server.sources<R>(own)), labels_of(client, client.sources<R>(copy)))
        << type_info<R>.name;
    for (const Entity target : client.targets<R>(copy)) {
        EXPECT_TRUE(same_value(schema_of<R>(), client.related<R>(copy, target),
                               server.related<R>(own, labelled(server, label_of(client, target)))));
    }
}

/// The plain reference: the two worlds, component by component.
void expect_alike(const World& server, const World& client) {
    const auto replicated = [](const World& world) { return world.query<AnyOf<Crate, Runner>, const Label>(); };
    EXPECT_EQ(replicated(server).count(), client.entity_count());
    const auto same_entity = [&](Entity own, Entity copy) {
        const bool replicates = (server.has<Crate>(own) || server.has<Runner>(own)) && server.enabled(own);
        EXPECT_EQ(replicates ? label_of(server, own) : 0, label_of(client, copy));
    };
    replicated(server).each([&](Entity own, const Label& label) {
        const Entity copy = labelled(client, label.number);
        ASSERT_TRUE(copy) << label.number;
        compare<Runner>(server, own, client, copy, [](auto a, auto b) { EXPECT_EQ(a.steps, b.steps); });
        compare<Position>(server, own, client, copy, [](auto a, auto b) {
            for (int i = 0; i < 3; ++i) EXPECT_NEAR(a.value[i], b.value[i], 0.51 * centimetre);
        });
        compare_pairs<Tows>(server, own, client, copy);
        compare_pairs<Contains>(server, own, client, copy);
        compare_pairs<Touches>(server, own, client, copy);
        if (server.has<Runner>(own)) return;
        compare<Smoke>(server, own, client, copy, [](Smoke a, Smoke b) { EXPECT_EQ(a.puffs, b.puffs); });
        compare<Rotation>(server, own, client, copy,
                          [](auto a, auto b) { EXPECT_NEAR(std::abs(glm::dot(a.value, b.value)), 1, 1e-5); });
        compare<Paint>(server, own, client, copy, [](const Paint& a, const Paint& b) {
            EXPECT_EQ(std::tie(a.shade, a.coats, a.serial, a.exact, a.wet),
                      std::tie(b.shade, b.coats, b.serial, b.exact, b.wet));
            EXPECT_NEAR(a.coarse, b.coarse, 0.25);
            EXPECT_NEAR(a.angle, b.angle, 0.0051);
            EXPECT_EQ(b.recipe, "");
        });
        compare<Lamp>(server, own, client, copy, [&](Lamp a, Lamp b) {
            EXPECT_EQ(a.glow, b.glow);
            EXPECT_EQ(server.enabled<Lamp>(own), client.enabled<Lamp>(copy));
        });
        compare<Rope>(server, own, client, copy, [&](Rope a, Rope b) {
            for (int end = 0; end < 2; ++end) same_entity(a.ends[end], b.ends[end]);
        });
        const auto parent_in = [](const World& world, Entity child) {
            return world.has<Parent>(child) ? world.get<Parent>(child).entity : Entity();
        };
        same_entity(parent_in(server, own), parent_in(client, copy));
    });
    EXPECT_EQ(server.singleton<Tally>().goals, client.singleton<Tally>().goals);
    same_entity(server.singleton<Tally>().scorer, client.singleton<Tally>().scorer);
}

/// Does anything that a game might to a world.
class Mischief {
public:
    Mischief(World& world, std::uint64_t seed) : world_(world), random_(seed) {}

    void strike() {
        const Entity one = any();
        if (!world_.alive(one) || chance(0.15F)) {
            all_.push_back(world_.spawn(Crate(), Label{static_cast<int>(all_.size()) + 1}, Position{point()}));
            return;
        }
        const Entity early = all_[random_.below(static_cast<std::uint32_t>(std::min<std::size_t>(all_.size(), 40)))];
        const Entity other = world_.alive(early) ? early : one;
        switch (random_.below(18)) {
            case 11: set(one, Smoke{static_cast<int>(random_.below(9))}); break;
            case 12:
            case 13: world_.relate(one, Tows{random_.uniform()}, other); break;
            case 14: world_.unrelate<Tows>(world_.sources<Tows>(other).first(), other); break;
            case 15: world_.relate(one, Touches{static_cast<int>(random_.below(9))}, other); break;
            case 16:
                if (chance(0.2F)) world_.relate<Contains>(one, other);
                break;
            case 0: world_.destroy(one); break;
            case 1: set(one, Position{point()}); break;
            case 2: set(one, Velocity{random_.direction() * 3.0F}); break;
            case 3: set(one, Rotation{math::look_rotation(random_.direction())}); break;
            case 4: set(one, paint()); break;
            case 5: set(one, Rope{{any(), any()}}); break;
            case 6: set(one, Lamp{random_.uniform()}); break;
            case 7:
                if (world_.has<Lamp>(one)) world_.set_enabled<Lamp>(one, chance(0.5F));
                break;
            case 8:
                if (const Entity parent = any(); world_.alive(parent))
                    static_cast<void>(world_.set_parent(one, chance(0.5F) ? parent : Entity()));
                break;
            case 9: world_.set_singleton(Tally{{static_cast<int>(random_.bits()), 1, 2}, one}); break;
            case 10: chance(0.2F) ? world_.add(one, Runner()) : void(world_.remove<Runner>(one)); break;
            default: world_.set_enabled(one, chance(0.7F));
        }
    }

private:
    bool chance(float share) { return random_.uniform() < share; }
    vec3 point() { return random_.in_box(vec3(-50), vec3(50)); }
    Entity any() { return all_.empty() ? Entity() : all_[random_.below(static_cast<std::uint32_t>(all_.size()))]; }

    Paint paint() {
        return {static_cast<std::int8_t>(random_.bits()),
                static_cast<std::uint16_t>(random_.below(50'000)),
                static_cast<std::int64_t>(random_.bits()),
                random_.uniform() / 3.0,
                random_.uniform(-1e6F, 1e6F),
                chance(0.5F),
                random_.uniform(-3, 3),
                "secret"};
    }

    template <class T>
    void set(Entity entity, T value) {
        chance(0.25F) ? void(world_.remove<T>(entity)) : world_.add(entity, std::move(value));
    }

    World& world_;
    Random random_;
    std::vector<Entity> all_;
};

TEST(Replication, EveryClientEndsUpWithTheServersWorld) {
    for (int seed = support::sanitized ? 7 : 0; seed < 8; ++seed) {
        SCOPED_TRACE(seed);
        Match match({.bandwidth = seed % 2 == 0 ? 60'000 : 6000, .snapshot_rate = seed % 3 == 0 ? 60 : 20}, protocol(),
                    0, 1 + seed % 2);
        Mischief mischief(match.world, seed);
        Random choices(seed);
        for (LinkConditions link : {LinkConditions(), bad_link, awful_link}) {
            link.seed = seed;
            match.add(link).stick.way = {1, 0.5F};
            for (int tick = 0; tick < 120; ++tick) {
                for (int i = 0; i < 8; ++i) mischief.strike();
                if (tick % 50 == 0) match.server().set_avatar(0, labelled(match.world, tick % 100 == 0 ? -1 : 7));
                if (seed >= 4) {
                    const auto id = static_cast<int>(choices.below(3));
                    const Entity entity = labelled(match.world, static_cast<int>(1 + choices.below(60)));
                    tick % 3 != 0 ? match.server().predict(id, entity).require()
                                  : match.server().stop_predicting(id, entity);
                }
                match.play(1);
            }
        }
        match.world.remove<Velocity>(match.world.query<With<Velocity>>());
        for (const auto& player : match.players) player->stick = {};
        match.play(400);
        EXPECT_GT(match.stats().replicated, 100U);
        for (const auto& player : match.players) {
            ASSERT_TRUE(player->is_playing()) << player->client().reason();
            expect_alike(match.world, player->world);
        }
    }
}

TEST(Replication, APairIsThereWhileBothEntitiesAreInRangeAndCascadesOnlyOnTheServer) {
    Match match({}, protocol(20));
    const Entity chest = match.world.spawn(Crate(), Label{1}, Position());
    const Entity coin = match.world.spawn(Crate(), Label{2}, Position());
    match.world.relate<Contains>(chest, coin);
    const Player& player = match.add(bad_link);
    const Entity shown_coin = labelled(player.world, 2);
    const auto holder = [&] { return label_of(player.world, player.world.sources<Contains>(shown_coin).first()); };
    EXPECT_EQ(holder(), 1);
    for (const float x : {100.0F, 0.0F}) {
        match.world.get<Position>(chest).value.x = x;
        match.play(120);
        EXPECT_TRUE(player.world.alive(shown_coin));
        EXPECT_EQ(holder(), x == 0 ? 1 : 0);
    }
    EXPECT_EQ(match.stats().replicated, 3U);
}

TEST(Replication, NothingIsSentForWhatIsStill) {
    Match match(over_enet());  // Its traffic includes the headers of UDP and IP.
    for (int i = 1; i <= 500; ++i) match.world.spawn(Crate(), Label{i}, Position{vec3(static_cast<float>(i))}, Paint());
    const Player& player = match.add(bad_link);
    const std::uint64_t updates = share_of(match.stats(), "Crate").updates;
    const std::uint64_t bytes = player.stats().bytes_received;
    match.play(120);
    EXPECT_EQ(share_of(match.stats(), "Crate").updates, updates);
    EXPECT_LT(player.stats().bytes_received - bytes, 2 * 3000U);
    expect_alike(match.world, player.world);
}

TEST(Replication, ALaterAcknowledgementDoesNotHideALostUpdate) {
    Match match;
    const Entity quiet = match.world.spawn(Crate(), Label{1}, Lamp{1});
    match.world.spawn(Crate(), Label{2}, Position(), Velocity{{1, 0, 0}});
    Player& player = match.add();
    const auto glow = [&] { return player.world.get<const Lamp>(labelled(player.world, 1)).glow; };

    match.world.get<Lamp>(quiet).glow = 2;
    player.world.singleton<LinkConditions>().loss = 1;
    match.play(3);
    player.world.singleton<LinkConditions>().loss = 0;
    match.play(90);
    EXPECT_EQ(glow(), 2);

    // The other way round: the update arrives, its acknowledgement does not, and the value returns to the baseline's.
    match.world.get<Lamp>(quiet).glow = 3;
    match.play(2);
    match.world.get<Lamp>(quiet).glow = 2;
    player.world.singleton<LinkConditions>().loss = 1;
    match.play(6);
    player.world.singleton<LinkConditions>().loss = 0;
    match.play(90);
    EXPECT_EQ(glow(), 2);
}

TEST(Replication, NewsAfterALongRestIsNewAcrossEveryWrap) {
    const int rest = support::sanitized ? 500 : 70'000;
    Match match({}, protocol(), (std::uint64_t{1} << 32) - rest / 2);
    const Entity crate = match.world.spawn(Crate(), Label{1}, Position());
    Player& player = match.add();
    for (int half = 1; half <= 2; ++half) {
        match.play(rest / 2);
        match.world.get<Position>(crate).value.x += 1;
        player.stick.way.x = 1;
        match.play(10);
        player.stick = {};
        match.play(60);
        expect_alike(match.world, player.world);
        EXPECT_EQ(player.world.get<const Runner>(player.self().avatar).steps, 10U * half);
    }
    EXPECT_GT(player.world.singleton<Time>().tick, std::uint64_t{1} << 32);
    EXPECT_EQ(player.stats().corrections, 0U);
}

TEST(Replication, AClientHasOnlyWhatIsNear) {
    Match match({}, protocol(10));
    const Entity far = match.world.spawn(Crate(), Label{1}, Position{{10.5F, 0, 0}});
    match.world.spawn(Crate(), Label{2}, Position(), Rope{{far}});
    Player& player = match.add(bad_link);
    const auto has_it_at = [&](float x) {
        match.world.get<Position>(far).value.x = x;
        match.play(90);
        EXPECT_EQ(player.world.get<const Rope>(labelled(player.world, 2)).ends[0], labelled(player.world, 1));
        return static_cast<bool>(labelled(player.world, 1));
    };
    EXPECT_FALSE(has_it_at(10.5F));
    EXPECT_TRUE(has_it_at(9.5F));
    EXPECT_TRUE(has_it_at(10.5F)) << "it must not flicker at the edge";
    EXPECT_FALSE(has_it_at(11.5F));
    EXPECT_TRUE(has_it_at(0));

    match.server().set_avatar(0, {});
    match.server().set_viewpoint(0, {100, 0, 0});
    match.play(90);
    EXPECT_EQ(player.world.query<Crate>().count(), 0U);
}

TEST(Replication, ABudgetIsKeptAndSharedByImportanceAndAge) {
    Protocol spoken("ranks");
    spoken.input<Stick>().entities<Runner>().with<Position>();
    spoken.entities<Lamp>({.importance = 4}).with<Position>({{.step = centimetre}});
    spoken.entities<Crate>().with<Label>().with<Position>({{.step = centimetre}});
    Match match(over_enet({.bandwidth = 20'000}), spoken);  // The budget includes the headers of UDP and IP.
    constexpr int count = 800;
    for (int i = 1; i <= count; ++i) {
        const Velocity velocity{Random(i).direction()};
        match.world.spawn(Crate(), Label{i}, Position(), velocity);
        match.world.spawn(Crate(), Lamp(), Position(), velocity);
    }
    const Player& player = match.add();
    const NetStats before = player.stats();
    for (int second = 0; second < 3; ++second) {
        const std::uint64_t bytes = player.stats().bytes_received;
        match.play(60);
        EXPECT_NEAR(static_cast<double>(player.stats().bytes_received - bytes), 19'500, 1000);
    }
    const auto updates = [&](std::string_view kind) {
        return static_cast<double>(share_of(player.stats(), kind).updates - share_of(before, kind).updates);
    };
    EXPECT_NEAR(updates("Lamp") / updates("Crate"), 3.7, 1);
    // None starves: each is shown where it was some ticks ago.
    player.world.query<const Label, const Position>().each([&](const Label& label, const Position& shown) {
        ASSERT_LT(glm::distance(shown.value, Random(label.number).direction() *
                                                 static_cast<float>(match.world.singleton<Time>().elapsed())),
                  0.25F);
    });
}

TEST(Display, SteadyMotionIsShownSteadilyOnABadLink) {
    Match match;
    const Entity crate = match.world.spawn(Crate(), Label{1}, Position(), Velocity{{6, 0, 0}}, Paint());
    match.app.add_system("spin", [](Query<Paint> paints) {
        paints.each([](Paint& paint) { paint.angle = std::remainder(paint.angle + 0.1F, 2 * math::pi); });
    });
    Player& player = match.add(bad_link);
    const Entity copy = labelled(player.world, 1);
    float x = player.world.get<const Position>(copy).value.x;
    float angle = player.world.get<const Paint>(copy).angle;
    for (int frame = 0; frame < 300; ++frame) {
        match.play(1);
        const int ticks = player.world.singleton<Frame>().ticks;
        const float new_x = player.world.get<const Position>(copy).value.x;
        const float new_angle = player.world.get<const Paint>(copy).angle;
        EXPECT_NEAR(new_x - std::exchange(x, new_x), 0.1 * ticks, 0.025 * ticks);
        EXPECT_NEAR(std::remainder(new_angle - std::exchange(angle, new_angle), 2 * math::pi), 0.1 * ticks,
                    0.025 * ticks);
    }
    EXPECT_NEAR(match.world.get<Position>(crate).value.x - x, 6 * 0.2, 6 * 0.1);

    // A teleport is not shown as a flight.
    match.world.get<Position>(crate).value.y = 100;
    for (int frame = 0; frame < 40; ++frame) {
        match.play(1);
        const float y = player.world.get<const Position>(copy).value.y;
        ASSERT_TRUE(y == 0 || y == 100) << y;
    }
    EXPECT_EQ(player.world.get<const Position>(copy).value.y, 100);
}

TEST(Display, WhatIsAtRestIsNotWrittenAndWhatAClientBreaksIsMended) {
    Match match;
    match.world.spawn(Crate(), Label{1}, Position{{1, 2, 3}});
    Player& player = match.add();
    const Checkpoint moment = player.world.checkpoint();
    match.play(10);
    EXPECT_EQ((player.world.query<Crate, Changed<Position>>().since(moment).count()), 0U);
    player.world.get<Position>(labelled(player.world, 1)).value.x = 9;
    match.play(2);
    expect_alike(match.world, player.world);
    player.world.destroy(labelled(player.world, 1));
    match.play(2);
    expect_alike(match.world, player.world);
}

TEST(Display, AChildKeepsItsParentToTheEnd) {
    Match match;
    const Entity parent = match.world.spawn(Crate(), Label{1});
    ASSERT_TRUE(match.world.set_parent(match.world.spawn(Crate(), Label{2}), parent));
    Player& player = match.add();
    match.world.destroy(parent);
    for (int frame = 0; frame < 30; ++frame) {
        match.play(1);
        EXPECT_EQ(player.world.query<Crate>().count(), 2 * player.world.query<With<Parent>>().count());
    }
    EXPECT_FALSE(labelled(player.world, 2));
}

TEST(Display, ASharedComponentTakesNoValueBetweenTwo) {
    Match match;
    const Entity crate = match.world.spawn(Crate(), Label{1}, Brand{1});
    const Player& player = match.add(bad_link);
    const auto size = [&] { return player.world.get<Brand>(labelled(player.world, 1)).size; };
    EXPECT_EQ(size(), 1);
    match.world.add(crate, Brand{5});
    ASSERT_TRUE(match.play_until([&] { return size() != 1; }));
    EXPECT_EQ(size(), 5);
    match.world.remove<Brand>(crate);
    EXPECT_TRUE(match.play_until([&] { return !player.world.has<Brand>(labelled(player.world, 1)); }));
}

struct Chart {
    std::array<float, 120> depths = {};
};
SHOAL_REFLECT(Chart, depths);

TEST(Replication, NoSlotStarvesAmongLargeEntities) {
    Match match({.bandwidth = 2'000'000},
                Protocol("charts").input<Stick>().entities<Runner>().with<Position>().entities<Chart>());
    for (int i = 0; i < 200; ++i) match.world.spawn(Chart());
    match.app.add_system("sound", [random = Random(1)](Query<Chart> charts) mutable {
        charts.each([&](Chart& chart) {
            for (float& depth : chart.depths) depth = random.uniform(-1, 1);
        });
    });
    const Player& player = match.add();
    EXPECT_EQ(player.world.query<const Chart>().count(), 200U);
}

}  // namespace
