#include <shoal/physics.hpp>

#include "net/match.hpp"

namespace {

using namespace field;

constexpr LinkConditions slow_link{.round_trip_ms = 150};
constexpr int chase_frames = 1800;

Protocol pitch_protocol() {
    Protocol protocol("pitch");
    protocol.input<Stick>({{.step = 0.01F}}).entities<Runner>().with<Position>().entities<Joint>();
    protocol.entities<CharacterController>().with<Label>().with<Position>({{.step = centimetre}}).with<Velocity>();
    protocol.entities<Body>()
        .with<Label>()
        .with<Collider>()
        .with<Vehicle>({{"throttle"}, {"steer"}, {"speed"}, {"memory"}})
        .with<Position>({{.step = centimetre}})
        .with<Rotation>({{.step = 0.001F}})
        .with<Velocity>({{.step = centimetre}});
    return protocol;
}

void add_rules(App& app) {
    app.schedule().set_enabled("run", false);
    app.add_system(
        "push", [](const Peers& peers, Lookup<Body> bodies, Lookup<Vehicle> cars, Lookup<CharacterController> walkers) {
            for (const Peer& peer : peers.all) {
                const vec2 way = peer.input<Stick>().way;
                if (Vehicle* car = cars.try_get(peer.avatar)) {
                    car->throttle = way.x;
                    car->steer = way.y;
                    car->brake = way.x == 0 ? 1 : 0;
                } else if (CharacterController* walker = walkers.try_get(peer.avatar)) {
                    walker->walk = 3.0F * vec3(way.x, 0, way.y);
                    walker->jump = peer.input<Stick>().mood == Mood::cross;
                } else if (Body* body = bodies.try_get(peer.avatar)) {
                    body->add_force(60.0F * vec3(way.x, 0, way.y));
                }
            }
        });
    app.add_plugin(PhysicsPlugin{});
    app.world().spawn(Collider{.shape = Shape::plane});
}

/// Players with boxes for avatars, labelled from 100, on static ground. Each predicts all the other bodies.
struct Pitch : Match {
    Pitch() : Match({}, pitch_protocol()) { add_rules(app); }

    Player& enter(const LinkConditions& link, vec3 place) {
        return enter_as(link, world.spawn(Body{.mass = 5, .turns = false, .damping = 2}, Collider{.shape = Shape::box},
                                          Position{place}));
    }

    Player& enter_as(const LinkConditions& link, Entity avatar) {
        Player& player = add(link);
        add_rules(player.app);
        const int id = player.self().id;
        world.add(avatar, Label{100 + id});
        server().set_avatar(id, avatar);
        return player;
    }

    void predict_all() {
        for (const auto& player : players) {
            world.query<With<Body>>().each([&](Entity body) { server().predict(player->self().id, body).require(); });
        }
        play(240);
    }

    Entity spawn_ball(vec3 place) {
        return world.spawn(Label{1}, Body{.damping = 0.5F}, Collider{.rolling_resistance = 0.05F}, Position{place});
    }

    /// Lets all come to rest, and expects every client to agree with the server, and then to do nothing at all.
    void expect_rest() {
        for (const auto& player : players) player->stick = {};
        play(600);
        for (const auto& player : players) {
            const std::uint64_t resimulated = player->stats().resimulated_ticks;
            const Checkpoint moment = player->world.checkpoint();
            play(120);
            EXPECT_EQ(player->stats().resimulated_ticks, resimulated);
            EXPECT_EQ((player->world.query<With<Body>, Changed<Position>>().since(moment).count()), 0U);
            world.query<const Label, const Position, With<Body>>().each([&](const Label& label, const Position& right) {
                const Entity shown = labelled(player->world, label.number);
                EXPECT_LT(glm::distance(player->world.get<const Position>(shown).value, right.value), 0.018F);
                EXPECT_TRUE(player->world.get<const Body>(shown).asleep()) << label.number;
            });
        }
    }
};

/// Steers a player at the body with label 1, and measures how well its client predicts that body.
class Chase {
public:
    Chase(Pitch& pitch, Player& player) : player_(player), before_(player.stats()) {
        pitch.app.add_system("judge", [this](World& world) {
            const auto predicted = predicted_.find(world.singleton<Time>().tick);
            if (predicted != predicted_.end()) errors_.push_back(glm::distance(predicted->second, place_in(world, 1)));
        });
        player.app.add_system("note", [this](World& world) {
            if (!world.singleton<Peers>().resimulating) predicted_[world.singleton<Time>().tick] = place_in(world, 1);
        });
    }

    static vec3 place_in(const World& world, int label) {
        return world.get<const Position>(labelled(world, label)).value;
    }

    static void steer(Player& player) {
        const vec3 way = place_in(player.world, 1) - player.place();
        player.stick.way = glm::normalize(vec2(way.x, way.z));
    }

    std::uint64_t corrections() const { return player_.stats().corrections - before_.corrections; }

    /// The error of the first prediction of each tick, in metres, at a quantile.
    float error(double quantile) {
        std::ranges::sort(errors_);
        return errors_.at(static_cast<std::size_t>(quantile * static_cast<double>(errors_.size() - 1)));
    }

    /// Prints a row of the table in docs/net.md.
    void report(const char* name) {
        const std::uint64_t bytes = player_.stats().bytes_received - before_.bytes_received;
        std::printf("%s: %d corrections, %d bytes a second; errors in mm: median %.2f, worst %.2f\n", name,
                    static_cast<int>(corrections()), static_cast<int>(bytes * 60 / chase_frames), 1000.0 * error(0.5),
                    1000.0 * error(1));
    }

private:
    Player& player_;
    NetStats before_;
    std::map<std::uint64_t, vec3> predicted_;
    std::vector<float> errors_;
};

TEST(PredictedBodies, AnAvatarPushesABall) {
    for (const LinkConditions& link : {slow_link, bad_link}) {
        Pitch pitch;
        Player& player = pitch.enter(link, {0, 0.5F, 0});
        const Entity ball = pitch.spawn_ball({2, 1, 0.3F});
        pitch.predict_all();
        Chase chase(pitch, player);
        for (int frame = 0; frame < chase_frames; ++frame) {
            Chase::steer(player);
            pitch.play(1);
        }
        chase.report(link.loss > 0 ? "alone, bad link" : "alone");
        EXPECT_GT(glm::length(pitch.world.get<Position>(ball).value), 20);
        EXPECT_LT(chase.corrections(), 5U);
        EXPECT_LT(chase.error(0.99), 0.01F);
        pitch.expect_rest();
    }
}

TEST(PredictedBodies, TwoPlayersFightForABall) {
    Pitch pitch;
    Player& first = pitch.enter(bad_link, {0, 0.5F, 0});
    Player& second = pitch.enter(bad_link, {5, 0.5F, 1});
    pitch.spawn_ball({2, 1, 0.3F});
    pitch.predict_all();
    Chase chase(pitch, first);
    for (int frame = 0; frame < chase_frames; ++frame) {
        Chase::steer(first);
        Chase::steer(second);
        pitch.play(1);
    }
    chase.report("two players, bad link");
    EXPECT_LT(chase.error(0.5), 0.05F);
    pitch.expect_rest();
}

TEST(PredictedBodies, AToppledPileComesToRestOnBothSides) {
    for (int seed = 0; seed < 4; ++seed) {
        SCOPED_TRACE(seed);
        Pitch pitch;
        Player& player = pitch.enter(bad_link, {0, 0.5F, 0});
        Random random(seed);
        for (int i = 0; i < 9; ++i) {
            const int column = i / 3;
            pitch.world.spawn(Label{1 + i}, Body{.mass = 0.3F}, Collider{.shape = Shape::box},
                              Position{{3 + random.uniform(-0.1F, 0.1F), 0.5 + i % 3, 1.05 * column - 1}});
        }
        pitch.predict_all();
        player.stick.way = {1, 0};
        pitch.play(60 + 40 * seed);
        pitch.expect_rest();
    }
}

TEST(PredictedBodies, AKickFromTheServerIsCorrectedOnceAndSmoothly) {
    Pitch pitch;
    Player& player = pitch.enter(slow_link, {0, 0.5F, 0});
    const Entity ball = pitch.spawn_ball({2, 1, 0});
    pitch.predict_all();
    const Chase chase(pitch, player);
    pitch.world.get<Body>(ball).add_impulse({3, 0, 0});
    for (int frame = 0; frame < 120; ++frame) {
        const float x = Chase::place_in(player.world, 1).x;
        pitch.play(1);
        ASSERT_NEAR(Chase::place_in(player.world, 1).x - x, 0.06, 0.061);
    }
    EXPECT_EQ(chase.corrections(), 1U);
    pitch.expect_rest();
}

TEST(PredictedBodies, ACarTowsATrailerThroughCorrections) {
    Pitch pitch;
    const Entity car = pitch.world.spawn(
        Vehicle(), Body{.mass = 1200}, Collider{.shape = Shape::box, .size = {1.8F, 0.6F, 4}}, Position{{0, 0.7F, 0}});
    const Entity trailer =
        pitch.world.spawn(Label{1}, Vehicle(), Body{.mass = 400},
                          Collider{.shape = Shape::box, .size = {1.8F, 0.6F, 3}}, Position{{0, 0.7F, -5}});
    const Entity hitch =
        pitch.world.spawn(Joint{.a = car, .b = trailer, .anchor_a = {0, 0, -2.2F}, .anchor_b = {0, 0, 2.8F}});
    Player& player = pitch.enter_as(bad_link, car);
    ASSERT_TRUE(pitch.server().predict(0, hitch));
    pitch.predict_all();
    Chase chase(pitch, player);
    for (int frame = 0; frame < chase_frames; ++frame) {
        player.stick.way = {0.3F, frame / 90 % 2 == 0 ? 0.5F : -0.5F};
        if (frame % 300 == 0) pitch.world.get<Body>(trailer).add_impulse({400, 0, 0});
        pitch.play(1);
    }
    chase.report("car, six shoves");
    EXPECT_GT(glm::length(pitch.world.get<Position>(trailer).value), 50);
    EXPECT_LT(chase.corrections(), 20U);
    EXPECT_LT(chase.error(0.9), 0.02F);
    pitch.expect_rest();
}

TEST(PredictedBodies, ACharacterJumpsOnGroundThatIsNotReplicatedAndPushesABall) {
    Pitch pitch;
    const Entity walker = pitch.world.spawn(CharacterController(), Position{{0, 1, 0}});
    Player& player = pitch.enter_as(bad_link, walker);
    pitch.spawn_ball({2, 1, 0.3F});
    pitch.predict_all();
    Chase chase(pitch, player);
    for (int frame = 0; frame < 600; ++frame) {
        player.stick = {{-0.3F, 0}, frame % 100 < 3 ? Mood::cross : Mood::calm};
        if (frame % 110 == 0) pitch.world.get<Position>(walker).value.z += 0.2F;
        pitch.play(1);
    }
    EXPECT_EQ(chase.corrections(), 6U) << "one for each shove";
    for (int frame = 0; frame < 600; ++frame) {
        Chase::steer(player);
        pitch.play(1);
    }
    EXPECT_GT(glm::length(Chase::place_in(pitch.world, 1)), 5);
    EXPECT_LT(chase.corrections(), 30U);
    pitch.expect_rest();
    EXPECT_TRUE(player.world.get<CharacterController>(player.self().avatar).grounded());
}

TEST(PredictedBodies, NoCorrectionGoesOnOnceTheServersHeapSleeps) {
    // In heap 23, a body falls asleep on the server in a pose from which it slips when it is woken.
    for (const int seed : {0, 1, 23}) {
        SCOPED_TRACE(seed);
        Pitch pitch;
        Player& player = pitch.enter(seed % 2 == 1 ? bad_link : awful_link, {0, 0.5F, 0});
        Random random(seed);
        for (int i = 0; i < 12; ++i) {
            const std::array shapes{Shape::box, Shape::sphere, Shape::cylinder, Shape::capsule};
            const Shape shape = seed % 3 == 0 ? Shape::box : shapes[random.below(4)];
            const float size = seed % 4 == 0 ? 0.2F : 1;
            const int column = i / 6;
            const vec3 place(random.uniform(-0.2F, 0.2F), 0.8 + 1.6 * (i % 6), 1.05 * column);
            pitch.world.spawn(Label{1 + i}, Body{.mass = 0.3F}, Position{vec3(3, 0, 0) + size * place},
                              Collider{.shape = shape,
                                       .radius = size / 2,
                                       .height = 1.5F * size,
                                       .size = vec3(size),
                                       .rolling_resistance = 0.1F});
        }
        if (seed % 5 == 0) pitch.play(600);
        pitch.predict_all();
        player.stick.way = {1, 0};
        pitch.play(seed % 5 == 0 ? 0 : 30 + 3 * seed);
        player.stick = {};
        ASSERT_TRUE(pitch.play_until([&] { return pitch.world.singleton<PhysicsStats>().awake == 0; }));
        pitch.play(300);
        const std::uint64_t resimulated = player.stats().resimulated_ticks;
        std::map<Entity, vec3> places;
        for (int frame = 0; frame < 600; ++frame) {
            pitch.play(1);
            player.world.query<const Position, With<Body>>().each([&](Entity body, const Position& place) {
                ASSERT_LT(glm::distance(places.emplace(body, place.value).first->second, place.value), 0.001F);
            });
        }
        EXPECT_EQ(player.stats().resimulated_ticks, resimulated);
    }
}

TEST(PredictedBodies, ThrownBallsMergeAndBounceThoughTheThrowerIsCorrected) {
    Pitch pitch;
    Player& player = pitch.enter(bad_link, {0, 0.5F, 0});
    pitch.predict_all();
    for (App* app : {&pitch.app, &player.app}) {
        app->add_system("throw",
                        [](const Peers& peers, Lookup<const Position> places, const Time& time, Commands& commands) {
                            const Peer& peer = peers.all.at(0);
                            if (peer.input<Stick>().mood != Mood::cross || time.tick % 20 != 0) return;
                            commands.spawn(Label{static_cast<int>(time.tick)}, Body{.damping = 0.5F, .spin_damping = 1},
                                           Collider{.restitution = 0.4F, .rolling_resistance = 0.1F},
                                           Velocity{{0, 2, 6}}, Position{places[peer.avatar].value + vec3(0, 2, 0)},
                                           PredictedSpawn{peer.id});
                        })
            .before("physics.step");
    }
    std::map<int, Entity> handles;
    for (int frame = 0; frame < 260; ++frame) {
        player.stick = {{1, 0}, frame < 200 ? Mood::cross : Mood::calm};
        if (frame % 15 == 0) pitch.world.get<Position>(labelled(pitch.world, 100)).value.x += 0.1F;
        pitch.play(1);
        player.world.query<const Label, With<PredictedSpawn>>().each([&](Entity ball, const Label& label) {
            ASSERT_EQ(handles.emplace(label.number, ball).first->second, ball);
        });
    }
    EXPECT_GE(handles.size(), 9U);
    EXPECT_EQ(handles.size(), pitch.world.query<With<PredictedSpawn>>().count());
    pitch.expect_rest();
}

TEST(PredictedBodies, AnInterpolatedBodyStaysValidOnAClientThatRunsPhysics) {
    Pitch pitch;
    const Player& player = pitch.enter(awful_link, {0, 0.5F, 0});
    const Entity ball = pitch.spawn_ball({5, 0.5F, 0});
    for (int frame = 0; frame < 900; ++frame) {
        if (frame % 25 == 0) pitch.world.get<Body>(ball).add_impulse({0, 0.5F, 0});
        pitch.play(1);
        ASSERT_EQ(player.world.singleton<PhysicsStats>().problem, "");
    }
    EXPECT_TRUE(player.world.has<Interpolated>(labelled(player.world, 1)));
}

}  // namespace
