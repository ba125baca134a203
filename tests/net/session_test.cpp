#include "net/match.hpp"
#include "net/transports.hpp"

namespace {

using namespace field;
using Kind = PeerEvent::Kind;
using support::mentions;

std::vector<Kind> kinds_of(const Match& match) {
    std::vector<Kind> kinds;
    for (const PeerEvent& event : match.events) kinds.push_back(event.kind);
    return kinds;
}

/// Time-outs, reconnection and back pressure, which rest on how a transport ends connections and counts its backlog.
class Connections : public OnEachTransport {};
RUN_ON_EACH_TRANSPORT(Connections);

TEST_P(Connections, AClientThatTimesOutComesBackToItsAvatar) {
    Match match(with_transport({.timeout = 1}));
    match.add();
    Player& player = match.add({}, {.name = "Ada \"%s\""});
    const Entity avatar = match.peers()[1].avatar;
    player.stick.way.x = 1;
    match.play(30);
    player.stalled = true;
    match.play(100);
    EXPECT_EQ(match.peers().size(), 1U);
    EXPECT_TRUE(mentions(match.events.back().reason, {"silent for 1 seconds"}));
    EXPECT_LT(match.world.get<Runner>(avatar).steps, 70U) << "its last input must not count for ever";

    player.stalled = false;
    player.stick = {};
    match.play(200);
    EXPECT_EQ(kinds_of(match), (std::vector{Kind::joined, Kind::joined, Kind::left, Kind::returned}));
    EXPECT_EQ(match.peers().at(1).avatar, avatar);
    EXPECT_EQ(match.peers().at(1).name, "Ada \"%s\"");
    EXPECT_EQ(player.place(), match.world.get<Position>(avatar).value);
    EXPECT_EQ(player.world.entity_count(), 2U);
}

TEST_P(Connections, AnIdentityTakesItsSeatOverAndANameDoesNot) {
    Match match(with_transport());
    Player& first = match.add({}, {.name = "Ada", .identity = "hers"});
    EXPECT_EQ(match.add({}, {.name = "Ada", .identity = "another"}).self().id, 1);
    EXPECT_EQ(match.add({}, {.identity = "hers"}).self().id, 0);
    EXPECT_TRUE(first.is_closed());
    EXPECT_TRUE(mentions(first.client().reason(), {"joined again"}));
    EXPECT_EQ(match.peers().at(0).name, "Player 1");
}

TEST_P(Connections, SeatsAreKeptUntilTheirTimeIsUpOrTheyAreNeeded) {
    Match match(with_transport({.max_clients = 2, .keep_seat = 10}));
    match.add();
    match.add();
    EXPECT_TRUE(mentions(match.call({}, protocol()).client().reason(),
                         {"refused by " + match.server().address(), "full (2 seats)"}));
    match.players[1].reset();
    match.play(5);
    EXPECT_EQ(match.events.back().reason, "it said goodbye");
    match.players[0]->client().leave();
    match.play(5);
    EXPECT_EQ(match.world.query<With<Runner>>().count(), 2U);

    match.events.clear();
    EXPECT_EQ(match.add().self().id, 1);
    match.play(600);
    EXPECT_EQ(kinds_of(match), (std::vector{Kind::forgotten, Kind::joined, Kind::forgotten}));
    EXPECT_EQ(match.world.query<With<Runner>>().count(), 1U);
}

TEST_P(Connections, SayWhyTheyEnd) {
    auto match = std::make_unique<Match>(with_transport({.timeout = 1}));
    Player& kicked = match->add(bad_link);
    match->server().kick(0, "no\nrunning");
    ASSERT_TRUE(match->play_until([&] { return kicked.is_closed(); }));
    EXPECT_TRUE(mentions(kicked.client().reason(), {"dropped", "no?running"}));
    EXPECT_EQ(match->events.back().kind, Kind::forgotten);

    Player& abandoned = match->add({}, {.patience = 3});
    match->stalled = true;
    match->play(90);
    EXPECT_EQ(abandoned.client().state(), Client::State::reconnecting);
    match->play(200);
    EXPECT_TRUE(abandoned.is_closed());
    EXPECT_TRUE(
        mentions(abandoned.client().reason(), {"silent for 1 seconds", "no answer from " + match->server().address()}));

    match->stalled = false;
    match->add();
    const std::unique_ptr<Player> last = std::move(match->players.back());
    match.reset();
    last->app.frame(tick_seconds);
    EXPECT_EQ(last->client().reason(), "the server has shut down");
}

TEST(Endings, APauseIsNoTimeOut) {
    Match match({.timeout = 0.5F});
    Player& player = match.add();
    for (App* const app : {&player.app, &match.app}) {
        app->set_paused(true);
        match.play(400);
        app->set_paused(false);
        player.stick.way.x = 1;
        match.play(60);
        player.stick = {};
        match.play(120);
        EXPECT_EQ(player.place(), match.world.get<Position>(match.peers().at(0).avatar).value);
    }
    EXPECT_GT(player.place().x, 8);
    EXPECT_EQ(kinds_of(match), std::vector{Kind::joined});
}

TEST(Handshake, SaysWhatDiffers) {
    const auto game = [](float step = 0.01F, std::string_view name = "game") {
        return Protocol(name).input<Stick>().entities<Runner>().with<Position>({{.step = step}});
    };
    Match match({}, game());
    const auto refusal = [&](const Protocol& spoken) { return match.call({}, spoken).client().reason(); };
    EXPECT_TRUE(mentions(refusal(game(0.01F, "game 2")), {"server plays 'game'", "client 'game 2'"}));
    EXPECT_TRUE(mentions(refusal(game(0.5F)),
                         {"Runner: Position.value is float32[3] in steps of 0.01 on the server", "0.5 on the client"}));
    EXPECT_TRUE(mentions(refusal(game().message<Note>()), {"only the client has message Note"}));
    EXPECT_TRUE(mentions(refusal(game().with<Runner>({{"speed"}})), {"only the server has Runner: Runner.steps"}));
    EXPECT_TRUE(
        mentions(refusal(game().with<Runner>({{"steps"}, {"speed"}}).with<Rope>().with<Lamp>()), {"and 1 more"}));
    EXPECT_TRUE(mentions(match.events.back().reason, {"and 1 more"}));
    EXPECT_EQ(refusal(game()), "");
}

TEST(Handshake, LetsInOnlyThoseWithTheSecret) {
    const Secret right = *Secret::parse("right");
    Match match({.secret = right});
    EXPECT_TRUE(
        mentions(match.call({.secret = *Secret::parse("wrong")}, protocol()).client().reason(), {"secret is wrong"}));
    EXPECT_TRUE(mentions(match.call({}, protocol()).client().reason(), {"needs a secret"}));
    EXPECT_TRUE(match.add().is_playing());
    EXPECT_EQ(kinds_of(match), (std::vector{Kind::refused, Kind::refused, Kind::joined}));
    Match open;
    EXPECT_TRUE(mentions(open.call({.secret = right}, protocol()).client().reason(), {"has no secret"}));
}

TEST(Options, AreChecked) {
    Match match(over_enet());
    App app({.threads = 1});
    EXPECT_ERROR(serve(app, protocol(), {.address = match.server().address()}),
                 "cannot listen on 127.0.0.1:", "in use");
    EXPECT_ERROR(serve(app, protocol(), {.max_clients = 0}), "net.max_clients", "from 1");
    EXPECT_ERROR(serve(app, protocol(), {.timeout = NAN}), "net.timeout");
    EXPECT_ERROR(join(app, protocol(), {.name = "a\tb"}), "a?b", "control");
    EXPECT_ERROR(join(app, protocol(), {.address = "127.0.0.1:0"}), "no place to connect to");
    EXPECT_CHECK(static_cast<void>(serve(match.app, protocol(), {.address = "127.0.0.1:0"})), "already");
}

std::vector<Note> notes_in(EventReader<Received<Note>>& reader, int from) {
    std::vector<Note> notes;
    for (const Received<Note>& received : reader.read()) {
        EXPECT_EQ(received.from, from);
        notes.push_back(received.message);
    }
    return notes;
}

TEST(Messages, ArriveOnceAndInOrderBothWays) {
    Match match;
    const Entity crate = match.world.spawn(Crate(), Label{1});
    match.add();
    Player& player = match.add(awful_link);
    EventReader<Received<Note>> up(match.world);
    EventReader<Received<Note>> down(player.world);
    const auto note = [](int i, Entity about) {
        return Note{std::string("\0%s魚", 6) + std::to_string(i), {1, -2}, about, Mood::cross, {{"reply"}}};
    };
    for (int i = 0; i < 50; ++i) {
        ASSERT_TRUE(player.client().send(note(i, labelled(player.world, 1))));
        ASSERT_TRUE(i % 2 == 0 ? match.server().send(1, note(i, crate)) : match.server().broadcast(note(i, crate)));
        match.play(1);
    }
    match.play(300);
    for (const auto& [notes, about] :
         {std::pair(notes_in(up, 1), crate), {notes_in(down, -1), labelled(player.world, 1)}}) {
        ASSERT_EQ(notes.size(), 50U);
        for (int i = 0; i < 50; ++i) {
            const Note expected = note(i, about);
            EXPECT_TRUE(same_value(schema_of<Note>(), &notes[i], &expected)) << i;
        }
    }
}

TEST_P(Connections, ALargeMessageArrivesAndAnOversizedOneFailsAtTheSend) {
    Match match(with_transport());
    Player& player = match.add();
    EventReader<Received<Note>> up(match.world);
    EventReader<Received<Note>> down(player.world);
    const auto exchange = [&](FunctionRef<Status(const Note&)> send, EventReader<Received<Note>>& reader, int from) {
        const Note large{std::string(Protocol::max_message_bytes - 20, 'x')};
        EXPECT_TRUE(send(large));
        EXPECT_ERROR(send(Note{std::string(Protocol::max_message_bytes, 'x')}), "cannot send Note", "limit is 262144");
        EXPECT_ERROR(send(Note{.replies = {{.numbers = {NAN}}}}), "Note.replies.numbers is not finite");
        EXPECT_TRUE(send(Note{"after"}));
        std::vector<Note> notes;
        for (int frame = 0; frame < 5000 && notes.size() < 2; ++frame) {
            match.play(1);
            std::ranges::copy(notes_in(reader, from), std::back_inserter(notes));
            let_transport_work();
        }
        ASSERT_EQ(notes.size(), 2U);
        EXPECT_TRUE(notes[0].text == large.text);
        EXPECT_EQ(notes[1].text, "after");
    };
    exchange([&](const Note& note) { return player.client().send(note); }, up, 0);
    exchange([&](const Note& note) { return match.server().send(0, note); }, down, -1);
    EXPECT_ERROR(match.server().send(5, Note()), "client 5 is not connected");
    EXPECT_CHECK(static_cast<void>(match.server().broadcast(Tally())), "Tally", "Protocol::message");
}

TEST_P(Connections, TooManyMessagesFailAtTheSendAndCostNoConnection) {
    Match match(with_transport());
    Player& player = match.add();
    int sent = 0;
    while (sent < 10'000 && player.client().send(Note())) ++sent;
    EXPECT_EQ(sent, 512);
    const Note large{std::string(200'000, 'x')};
    for (sent = 0; sent < 100 && match.server().send(0, large);) ++sent;
    EXPECT_EQ(sent, 20);
    match.play(30);
    EXPECT_TRUE(player.is_playing());
    EXPECT_TRUE(player.client().send(Note()));
}

TEST(Messages, NameAnEntityThatIsNewInTheirTick) {
    Match match;
    Player& player = match.add(bad_link);
    EventReader<Received<Note>> down(player.world);
    for (int i = 1; i <= 20; ++i) {
        ASSERT_TRUE(match.server().broadcast(Note{"x", {}, match.world.spawn(Crate(), Label{i})}));
        ASSERT_TRUE(match.server().send(0, Note{.about = i == 9 ? match.world.spawn() : Entity()}));
        match.play(3);
    }
    match.play(120);
    const std::vector<Note> notes = notes_in(down, -1);
    ASSERT_EQ(notes.size(), 40U);
    for (int i = 0; i < 40; ++i)
        EXPECT_EQ(notes[i].about, i % 2 == 0 ? labelled(player.world, i / 2 + 1) : Entity()) << i;
    EXPECT_TRUE(labelled(player.world, 20));
}

TEST(Messages, NeverStopTheWorld) {
    Match match({.bandwidth = 10'000});
    match.world.spawn(Crate(), Position(), Velocity{{1, 0, 0}});
    const Player& player = match.add();
    const std::uint64_t updates = share_of(player.stats(), "Crate").updates;
    for (int frame = 0; frame < 120; ++frame) {
        ASSERT_TRUE(match.server().broadcast(Note{std::string(1000, 'x')}));
        match.play(1);
    }
    EXPECT_GT(share_of(player.stats(), "Crate").updates - updates, 50U);
}

TEST_P(Connections, AClientThatCannotKeepUpLosesItsConnectionButNotItsSeat) {
    Match match(with_transport());
    match.add();
    for (int i = 0; i < 25; ++i) ASSERT_TRUE(match.server().broadcast(Note{std::string(200'000, 'x')}));
    match.play(600);
    EXPECT_EQ(kinds_of(match), (std::vector{Kind::joined, Kind::left, Kind::returned}));
}

TEST_P(Connections, RunNoTickWithoutAPeerAndAllowAnotherTry) {
    Match match(with_transport({.snapshot_rate = 1, .timeout = 0.5F}));
    Player& player = match.add();
    player.app.add_system("relies", [](const Peers& peers) { EXPECT_EQ(peers.all.size(), 1U); });
    EXPECT_EQ(kinds_of(match), std::vector{Kind::joined}) << "rare snapshots are no silence";
    match.server().kick(0, "out");
    match.play(10);
    ASSERT_TRUE(player.is_closed());
    EXPECT_ERROR(player.client().rejoin({.address = "nowhere"}), "HOST:PORT");
    for (const char* name : {"Second", "Third"}) {
        ASSERT_TRUE(
            player.client().rejoin({.address = match.server().address(), .name = name, .transport = transport}));
        match.play(200);
        EXPECT_EQ(player.self().name, name);
        EXPECT_EQ(match.world.entity_count(), 1U) << "it has its own seat again";
        EXPECT_EQ(player.world.entity_count(), 1U);
    }
}

TEST_P(Connections, ADeadLinkTimesOutAndIsMendedWhenItReturns) {
    Match match(with_transport({.timeout = 2}));
    Player& player = match.add(bad_link);
    ASSERT_TRUE(match.server().send(0, Note()));
    player.world.singleton<LinkConditions>().loss = 1;
    match.play(90);
    EXPECT_NEAR(player.stats().silence, 1.5, 0.1);
    match.play(35);
    EXPECT_EQ(player.client().reason(), "the server was silent for 2 seconds");
    match.play(100);
    player.world.singleton<LinkConditions>().loss = 0;
    match.play(300);
    EXPECT_TRUE(player.is_playing());
    EXPECT_EQ(match.events.back().kind, Kind::returned);
}

}  // namespace
