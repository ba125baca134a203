#include <deque>
#include <set>

#include "support/temp_folder.hpp"
#include "whales/online.hpp"
#include "whales/sea.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr LinkConditions bad_link{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F};

/// One client app of a test.
struct TestClient {
    TestClient(const std::string& address, const LinkConditions& link, bool is_human, const std::string& name) {
        SHOAL_REQUIRE(join_server(app, {.address = address, .name = name}), "cannot join");
        world.set_singleton(link);
        world.singleton<LocalPlayer>().is_human = is_human;
    }

    Entity own() const {
        const std::vector<Peer>& peers = world.singleton<const Peers>().all;
        return peers.empty() ? Entity() : peers[0].avatar;
    }
    const Whale& whale() const { return world.get<const Whale>(own()); }
    void press(std::string_view key, float value = 1) { world.singleton<Input>().feed(key, value); }

    App app{{.threads = 1}};
    World& world = app.world();
};

struct TestServer : Sea {
    explicit TestServer(const SeaOptions& options) : Sea(options) {
        SHOAL_REQUIRE(open_server(app, {.address = "127.0.0.1:0"}), "cannot listen");
    }

    void sail(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            app.frame(1.0 / 60);
            for (TestClient& deck : decks) deck.app.frame(1.0 / 60);
        }
    }

    TestClient& board(const LinkConditions& link, bool is_human, const std::string& name = "") {
        TestClient& deck = decks.emplace_back(world.singleton<Server>().address(), link, is_human, name);
        for (int frame = 0; frame < 600 && !deck.own(); ++frame) sail(1);
        sail(30);
        return deck;
    }

    std::deque<TestClient> decks;
};

template <class Key>
std::vector<vec3> places_of(const World& world) {
    std::vector<vec3> places;
    world.query<With<Key>, const Position>().each([&](const Position& position) { places.push_back(position.value); });
    return places;
}

template <class Key>
void expect_same_places(const World& server, const World& client, float step) {
    const std::vector<vec3> shown = places_of<Key>(client);
    EXPECT_EQ(shown.size(), places_of<Key>(server).size());
    for (const vec3 place : places_of<Key>(server)) {
        const auto is_it = [&](vec3 other) {
            return glm::all(glm::lessThan(glm::abs(other - place), vec3(0.51F * step)));
        };
        ASSERT_TRUE(std::ranges::any_of(shown, is_it)) << type_info<Key>.name;
    }
}

TEST(Online, AWhaleAnswersOnTheNextTickOfABadLink) {
    TestServer server_side({.fish = 100});
    TestClient& deck = server_side.board(bad_link, true);
    for (const std::string_view key : {"d", "a", "d"}) {
        server_side.sail(40);
        const float yaw = deck.whale().yaw;
        deck.press(key);
        deck.app.tick();
        const float turn = (key == "d" ? -1 : 1) * Whale::turn_rate / 60;
        EXPECT_NEAR(deck.whale().yaw - yaw, turn, 0.1F * std::abs(turn));
        server_side.sail(10);
        deck.press(key, 0);
    }
}

TEST(Online, AnUndisturbedWhaleNeedsNoCorrection) {
    TestServer server_side({.fish = 0});
    TestClient& deck = server_side.board({.round_trip_ms = 100}, true);
    Random random(1);
    constexpr std::string_view keys[] = {"a", "d", "w", "s", "e", "q", "space", "left shift"};
    for (int change = 0; change < (support::sanitized ? 30 : 300); ++change) {
        const std::string_view key = keys[random.below(8)];
        // A collision with the sea bed would disturb the prediction.
        deck.press(key, random.uniform() < 0.4F ? 1 : 0);
        if (server_side.place().y < -12) {
            deck.press("s", 0);
            deck.press("w");
        }
        server_side.sail(8);
    }
    EXPECT_GT(server_side.round().lunges, 0U);
    EXPECT_EQ(deck.world.singleton<NetStats>().corrections, 0U);
}

TEST(Online, OnceMotionStopsEveryClientHasTheServersSea) {
    TestServer server_side({.fish = support::sanitized ? 200 : 2000, .bots = 4});
    server_side.board(bad_link, false, "Ada");
    server_side.board(bad_link, false, "Bo 鯨");
    server_side.sail(support::sanitized ? 60 : 1000);
    for (const SystemReport& system : server_side.app.schedule().report()) {
        if (system.group == groups::simulation) server_side.app.schedule().set_enabled(system.name, false);
    }
    for (TestClient& deck : server_side.decks) {
        for (const char* system : {"whales.swim", "physics.step"}) deck.app.schedule().set_enabled(system, false);
    }
    server_side.sail(180);
    EXPECT_TRUE(support::sanitized || server_side.round().score() > 0);
    for (const TestClient& deck : server_side.decks) {
        expect_same_places<Herring>(server_side.world, deck.world, 0.01F);
        expect_same_places<Whale>(server_side.world, deck.world, 0.01F);
        expect_same_places<Seabed>(server_side.world, deck.world, 1e-6F);
        EXPECT_EQ(deck.world.singleton<Round>().scores, server_side.round().scores);
        EXPECT_EQ(deck.world.singleton<LocalPlayer>().crew, (std::vector<std::string>{"Ada", "Bo 鯨"}));
    }
}

TEST(Online, ALungeCatchesTheFishThatItsPlayerSawAndNoOther) {
    TestServer server_side({.fish = 0});
    TestClient& deck = server_side.board({.round_trip_ms = 250}, true);
    server_side.app.add_system("dart", [](Query<Herring, Position, const Velocity> fish, const Time& time) {
        fish.each([&](Position& position, const Velocity& velocity) { position.value += velocity.value * time.dt; });
    });
    server_side.sail(120);

    // A row of fish crosses the whale's way, and the whale meets the row in the middle of a lunge.
    const vec3 crossing = server_side.place() + vec3(0, 0, 18);
    for (int i = -20; i < 10; ++i)
        server_side.world.spawn(Herring(), Position{crossing + vec3(i, 0, 0)}, Velocity{{9, 0, 0}},
                                Scale{vec3(1 + 0.02F * static_cast<float>(i))});
    const auto sizes_in = [](const World& world, FunctionRef<bool(vec3)> chosen) {
        std::set<long> sizes;
        world.query<Herring, const Position, const Scale>().each([&](const Position& at, const Scale& scale) {
            if (chosen(at.value)) sizes.insert(std::lround(50 * scale.value.x));
        });
        return sizes;
    };
    const auto in_the_mouth = [&](const World& world, Entity entity, float slack) {
        const Whale& whale = world.get<Whale>(entity);
        const vec3 mouth = world.get<Position>(entity).value + whale.heading() * Whale::to_mouth;
        return sizes_in(world, [&](vec3 fish) {
            return whale.lunging() && glm::distance(fish, mouth) < Whale::mouth_radius + slack;
        });
    };
    std::set<long> caught = sizes_in(server_side.world, [](vec3) { return true; });
    std::set<long> surely_seen;
    std::set<long> maybe_seen;
    std::set<long> really_there;
    server_side.sail(40);
    deck.press("left shift");
    for (int frame = 0; frame < 150; ++frame) {
        server_side.sail(1);
        surely_seen.merge(in_the_mouth(deck.world, deck.own(), -0.1F));
        maybe_seen.merge(in_the_mouth(deck.world, deck.own(), 0.3F));
        really_there.merge(in_the_mouth(server_side.world, server_side.at_place(0), 0));
    }
    for (const long left : sizes_in(server_side.world, [](vec3) { return true; })) caught.erase(left);
    EXPECT_GE(surely_seen.size(), 4U);
    EXPECT_TRUE(std::ranges::includes(caught, surely_seen));
    EXPECT_TRUE(std::ranges::includes(maybe_seen, caught));
    EXPECT_FALSE(std::ranges::includes(caught, really_there)) << "without lag, it would have caught others";
    EXPECT_EQ(server_side.round().scores[0], caught.size());
}

TEST(Online, AServersRecordingReplaysWithNoNetwork) {
    const support::TempFolder folder;
    const SeaOptions options{.fish = 100, .seconds = 3};
    TestServer server_side(options);
    Recorder& recorder = server_side.app.observe<Recorder>(RecordOptions());
    TestClient& deck = server_side.board(bad_link, true);
    server_side.place() = server_side.swarm().center - vec3(0, 0, 7);
    server_side.app.note_edit();
    deck.press("left shift");
    server_side.sail(180);
    EXPECT_GT(server_side.round().caught, 0U) << "so that bites are replayed";
    deck.world.singleton<LocalPlayer>().is_human = false;
    server_side.sail(660);
    EXPECT_EQ(deck.world.singleton<Round>().number, 2U) << "the computer asks for the next round";
    ASSERT_TRUE(recorder.write(folder.path("a.replay")));

    Sea alone(options);
    const Replay& replay = alone.app.observe<Replay>(*Recording::read(folder.path("a.replay")));
    while (replay.status() && !replay.finished()) alone.play(1);
    EXPECT_TRUE(replay.status());
    EXPECT_EQ(alone.world.state_hash(), server_side.world.state_hash());
}

}  // namespace
}  // namespace whales
