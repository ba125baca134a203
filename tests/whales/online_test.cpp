#include <deque>
#include <set>

#include "support/temp_folder.hpp"
#include "whales/online.hpp"
#include "whales/sea.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr LinkConditions bad_link{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F};

/// A client.
struct Deck {
    Deck(const std::string& address, const LinkConditions& link, bool manned, const std::string& name) {
        SHOAL_REQUIRE(join_server(app, {.address = address, .name = name}), "cannot join");
        world.set_singleton(link);
        world.singleton<Station>().manned = manned;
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

struct Harbour : Sea {
    explicit Harbour(const Outing& outing) : Sea(outing) {
        SHOAL_REQUIRE(open_server(app, {.address = "127.0.0.1:0"}), "cannot listen");
    }

    void sail(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            app.frame(1.0 / 60);
            for (Deck& deck : decks) deck.app.frame(1.0 / 60);
        }
    }

    Deck& board(const LinkConditions& link, bool manned, const std::string& name = "") {
        Deck& deck = decks.emplace_back(world.singleton<Server>().address(), link, manned, name);
        for (int frame = 0; frame < 600 && !deck.own(); ++frame) sail(1);
        sail(30);
        return deck;
    }

    std::deque<Deck> decks;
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
    Harbour harbour({.fish = 100});
    Deck& deck = harbour.board(bad_link, true);
    for (const std::string_view key : {"d", "a", "d"}) {
        harbour.sail(40);
        const float yaw = deck.whale().yaw;
        deck.press(key);
        deck.app.tick();
        const float turn = (key == "d" ? -1 : 1) * Whale::turn_rate / 60;
        EXPECT_NEAR(deck.whale().yaw - yaw, turn, 0.1F * std::abs(turn));
        harbour.sail(10);
        deck.press(key, 0);
    }
}

TEST(Online, AnUndisturbedWhaleNeedsNoCorrection) {
    Harbour harbour({.fish = 0});
    Deck& deck = harbour.board({.round_trip_ms = 100}, true);
    Random random(1);
    constexpr std::string_view keys[] = {"a", "d", "w", "s", "e", "q", "space", "left shift"};
    for (int change = 0; change < (support::sanitized ? 30 : 300); ++change) {
        const std::string_view key = keys[random.below(8)];
        // The sea bed would disturb it.
        deck.press(key, random.uniform() < 0.4F ? 1 : 0);
        if (harbour.place().y < -12) {
            deck.press("s", 0);
            deck.press("w");
        }
        harbour.sail(8);
    }
    EXPECT_GT(harbour.round().lunges, 0U);
    EXPECT_EQ(deck.world.singleton<NetStats>().corrections, 0U);
}

TEST(Online, OnceMotionStopsEveryClientHasTheServersSea) {
    Harbour harbour({.fish = support::sanitized ? 200 : 2000, .bots = 4});
    harbour.board(bad_link, false, "Ada");
    harbour.board(bad_link, false, "Bo 鯨");
    harbour.sail(support::sanitized ? 60 : 1000);
    for (const SystemReport& system : harbour.app.schedule().report()) {
        if (system.group == groups::simulation) harbour.app.schedule().set_enabled(system.name, false);
    }
    for (Deck& deck : harbour.decks) {
        for (const char* system : {"whales.swim", "physics.step"}) deck.app.schedule().set_enabled(system, false);
    }
    harbour.sail(180);
    EXPECT_TRUE(support::sanitized || harbour.round().score() > 0);
    for (const Deck& deck : harbour.decks) {
        expect_same_places<Herring>(harbour.world, deck.world, 0.01F);
        expect_same_places<Whale>(harbour.world, deck.world, 0.01F);
        expect_same_places<Seabed>(harbour.world, deck.world, 1e-6F);
        EXPECT_EQ(deck.world.singleton<Round>().scores, harbour.round().scores);
        EXPECT_EQ(deck.world.singleton<Station>().crew, (std::vector<std::string>{"Ada", "Bo 鯨"}));
    }
}

TEST(Online, ALungeCatchesTheFishThatItsPlayerSawAndNoOther) {
    Harbour harbour({.fish = 0});
    Deck& deck = harbour.board({.round_trip_ms = 250}, true);
    harbour.app.add_system("dart", [](Query<Herring, Position, const Velocity> fish, const Time& time) {
        fish.each([&](Position& position, const Velocity& velocity) { position.value += velocity.value * time.dt; });
    });
    harbour.sail(120);

    // A row of fish crosses its way, and it meets the row in the middle of a lunge.
    const vec3 crossing = harbour.place() + vec3(0, 0, 18);
    for (int i = -20; i < 10; ++i)
        harbour.world.spawn(Herring(), Position{crossing + vec3(i, 0, 0)}, Velocity{{9, 0, 0}},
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
    std::set<long> caught = sizes_in(harbour.world, [](vec3) { return true; });
    std::set<long> surely_seen;
    std::set<long> maybe_seen;
    std::set<long> really_there;
    harbour.sail(40);
    deck.press("left shift");
    for (int frame = 0; frame < 150; ++frame) {
        harbour.sail(1);
        surely_seen.merge(in_the_mouth(deck.world, deck.own(), -0.1F));
        maybe_seen.merge(in_the_mouth(deck.world, deck.own(), 0.3F));
        really_there.merge(in_the_mouth(harbour.world, harbour.at_place(0), 0));
    }
    for (const long left : sizes_in(harbour.world, [](vec3) { return true; })) caught.erase(left);
    EXPECT_GE(surely_seen.size(), 4U);
    EXPECT_TRUE(std::ranges::includes(caught, surely_seen));
    EXPECT_TRUE(std::ranges::includes(maybe_seen, caught));
    EXPECT_FALSE(std::ranges::includes(caught, really_there)) << "without lag, it would have caught others";
    EXPECT_EQ(harbour.round().scores[0], caught.size());
}

TEST(Online, AServersRecordingReplaysWithNoNetwork) {
    const support::TempFolder folder;
    const Outing outing{.fish = 100, .seconds = 3};
    Harbour harbour(outing);
    Recorder& recorder = harbour.app.observe<Recorder>(RecordOptions());
    Deck& deck = harbour.board(bad_link, true);
    harbour.place() = harbour.swarm().center - vec3(0, 0, 7);
    harbour.app.note_edit();
    deck.press("left shift");
    harbour.sail(180);
    EXPECT_GT(harbour.round().caught, 0U) << "so that bites are replayed";
    deck.world.singleton<Station>().manned = false;
    harbour.sail(660);
    EXPECT_EQ(deck.world.singleton<Round>().number, 2U) << "the computer asks for the next round";
    ASSERT_TRUE(recorder.write(folder.path("a.replay")));

    Sea alone(outing);
    const Replay& replay = alone.app.observe<Replay>(*Recording::read(folder.path("a.replay")));
    while (replay.status() && !replay.finished()) alone.play(1);
    EXPECT_TRUE(replay.status());
    EXPECT_EQ(alone.world.state_hash(), harbour.world.state_hash());
}

}  // namespace
}  // namespace whales
