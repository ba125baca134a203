#include "net/client/replica_table.hpp"
#include "prediction/range.hpp"

namespace {

using namespace field;
namespace net = shoal::detail::net;

vec3 place_of(const World& world, int label) { return world.get<const Position>(labelled(world, label)).value; }

/// Hangs a line of predicted crates, labelled from 1, behind a player's avatar.
void hitch(Range& range, const Player& player, int count, bool loaded = false) {
    Entity ahead = range.avatar_of(player);
    for (int label = 1; label <= count; ++label) {
        ahead = range.world.spawn(Crate(), Label{label}, Position(), Rope{{ahead}});
        if (loaded) range.world.add(ahead, Cargo());
        ASSERT_TRUE(range.server().predict(player.self().id, ahead));
    }
    range.play(90);
}

/// Steers at random, and notes where one crate is after each tick on each side.
struct Drive {
    Drive(Range& range, Player& player, int label) : range_(range), player_(player) {
        for (auto [app, places] : {std::pair(&range.app, &right), std::pair(&player.app, &predicted)}) {
            app->add_system("note", [label, notes = places](World& world) {
                if (!world.singleton<Peers>().resimulating)
                    (*notes)[world.singleton<Time>().tick] = place_of(world, label);
            });
        }
    }

    /// Returns the share of ticks for which the client's first prediction was not the server's state, bit for bit.
    double share_missed(int frames) {
        predicted.clear();
        Random random(frames);
        for (int frame = 0; frame < frames + 40; ++frame) {
            player_.stick.way = {random.uniform(-1, 1), random.uniform(-1, 1)};
            range_.play(1);
        }
        const auto missed = std::ranges::count_if(predicted, [&](const auto& note) {
            return right.contains(note.first) && right[note.first] != note.second;
        });
        return static_cast<double>(missed) / frames;
    }

    std::map<std::uint64_t, vec3> right;
    std::map<std::uint64_t, vec3> predicted;

private:
    Range& range_;
    Player& player_;
};

TEST(PredictedEntities, ATrailerIsPredictedExactlyAndOthersInterpolateIt) {
    Range range;
    Player& driver = range.enter({.round_trip_ms = 150});
    const Player& other = range.enter(bad_link);
    hitch(range, driver, 3);
    Drive drive(range, driver, 3);
    EXPECT_EQ(drive.share_missed(300), 0);
    EXPECT_NE(place_of(driver.world, 3), vec3(0));
    EXPECT_EQ(driver.stats().corrections, 0U);
    EXPECT_EQ(driver.stats().predicted, 4U);
    EXPECT_FALSE(driver.world.has<Interpolated>(labelled(driver.world, 3)));
    EXPECT_EQ(other.stats().predicted, 1U);
    EXPECT_TRUE(other.world.has<Interpolated>(labelled(other.world, 3)));
}

TEST(PredictedEntities, AreCorrectedTogetherFromOneTickThoughDatagramsAreLost) {
    Range range({.bandwidth = 400'000});
    Player& player = range.enter(bad_link);
    hitch(range, player, 10, true);
    Drive drive(range, player, 10);
    const NetStats before = player.stats();
    const std::uint64_t late = range.stats().late_inputs;
    for (int shove = 1; shove <= 5; ++shove) {
        range.world.get<Position>(range.avatar_of(player)).value.y += 1;
        EXPECT_GT(drive.share_missed(20), 0);
        EXPECT_EQ(drive.share_missed(40), 0);
    }
    // Rows of two ticks in one rollback would be wrong again, and cost a second correction.
    EXPECT_GE(player.stats().corrections - before.corrections, 5U);
    EXPECT_LE(player.stats().corrections - before.corrections, 5 + range.stats().late_inputs - late);
    const std::uint64_t snapshots = player.stats().snapshots - before.snapshots;
    EXPECT_GT((player.stats().bytes_received - before.bytes_received) / snapshots, 3 * net::max_payload);
}

TEST(PredictedEntities, SeveralClientsPredictTheSameOne) {
    Range range;
    const Entity crate = range.world.spawn(Crate(), Label{1}, Position{{900, 0, 0}}, Rotation(), Velocity());
    for (const LinkConditions& link : {bad_link, awful_link})
        ASSERT_TRUE(range.server().predict(range.enter(link).self().id, crate));
    range.world.get<Velocity>(crate).value.x = 6;
    range.play(200);
    for (const auto& player : range.players) {
        const auto ahead =
            static_cast<float>(player->world.singleton<Time>().tick - range.world.singleton<Time>().tick);
        EXPECT_NEAR(place_of(player->world, 1).x, place_of(range.world, 1).x + ahead / 10, 0.01) << "out of range too";
    }
    range.world.destroy(crate);
    range.play(90);
    for (const auto& player : range.players) EXPECT_FALSE(labelled(player->world, 1));
}

TEST(PredictedEntities, PassToAndFromInterpolationWithoutAJump) {
    for (const LinkConditions& link : {LinkConditions(), bad_link}) {
        Range range;
        const Entity crate = range.world.spawn(Crate(), Label{1}, Position(), Rotation(), Velocity{{6, 0, 0}});
        Player& player = range.enter(link);
        const Entity shown = labelled(player.world, 1);
        bool predicts = false;
        for (const int frames : {150, 150, 20, 20, 2, 2, 4, 150, 150}) {
            predicts = !predicts;
            predicts ? range.server().predict(0, crate).require() : range.server().stop_predicting(0, crate);
            for (int frame = 0; frame < frames; ++frame) {
                const float x = player.world.get<const Position>(shown).value.x;
                const quat turn = player.world.get<const Rotation>(shown).value;
                range.play(1);
                // The crate moves by 0.1 and turns by 0.2 in a tick. A jump would be several times that.
                const double ticks = ticks_in_frame(player);
                ASSERT_NEAR(player.world.get<const Position>(shown).value.x - x, 0.1 * ticks, 0.11 * ticks) << frames;
                ASSERT_GE(std::abs(glm::dot(player.world.get<const Rotation>(shown).value, turn)),
                          1 - 0.03 * ticks * ticks - 1e-5);
            }
            if (frames < 150) continue;
            EXPECT_EQ(player.world.has<Interpolated>(shown), !predicts);
            EXPECT_EQ(place_of(player.world, 1).x > place_of(range.world, 1).x, predicts);
        }
        EXPECT_EQ(player.stats().corrections, 0U);
    }
}

TEST(PredictedEntities, HaveALimitAndLeaveTheRestAQuarterOfTheBandwidth) {
    Range range({.bandwidth = 30'000});
    range.app.schedule().set_enabled("drift", true);
    for (int label = 1000; label < 1800; ++label)
        range.world.spawn(Crate(), Label{label}, Position(), Velocity{Random(label).direction()});
    Player& player = range.enter({});
    hitch(range, player, 4, true);
    const NetStats before = player.stats();
    range.play(300);
    const auto bytes = static_cast<double>(player.stats().bytes_received - before.bytes_received);
    const auto cargo =
        static_cast<double>(share_of(player.stats(), "Crate", "Cargo").bits - share_of(before, "Crate", "Cargo").bits);
    EXPECT_NEAR(bytes / 5, 29'000, 2000);
    EXPECT_NEAR(cargo / 8 / bytes, 0.7, 0.08);
    EXPECT_EQ(player.stats().corrections, 0U);

    for (int label = 1004; label < 1000 + static_cast<int>(max_predicted_entities); ++label)
        ASSERT_TRUE(range.server().predict(0, labelled(range.world, label)));
    EXPECT_TRUE(range.server().predict(0, labelled(range.world, 1))) << "it is predicted already";
    EXPECT_ERROR(range.server().predict(0, labelled(range.world, 1500)), "128 entities");
    EXPECT_CHECK(static_cast<void>(range.server().predict(0, Commands(range.world).spawn(Crate()))), "placeholder");
    range.world.destroy(labelled(range.world, 1004));
    range.play(1);
    EXPECT_TRUE(range.server().predict(0, labelled(range.world, 1500)));
    range.play(60);
    EXPECT_EQ(player.stats().predicted, max_predicted_entities + 1);
}

TEST(PredictedEntities, AReferenceIsPredictedAndTheServersWins) {
    Range range;
    const Entity post = range.world.spawn(Crate(), Label{2}, Position());
    Player& player = range.enter(bad_link);
    hitch(range, player, 1);
    for (App* app : {&range.app, &player.app}) {
        app->add_system("tie", [](World& world) {
            if (world.singleton<Peers>().all.at(0).input<Stick>().way.y > 0)
                world.get<Rope>(labelled(world, 1)).ends[1] = labelled(world, 2);
        });
    }
    const auto tied = [&] { return player.world.get<const Rope>(labelled(player.world, 1)).ends[1]; };
    const std::uint64_t resimulated = player.stats().resimulated_ticks;
    player.stick.way.y = 1;
    range.play(2);
    player.stick = {};
    for (int frame = 0; frame < 40; ++frame) {
        ASSERT_EQ(tied(), labelled(player.world, 2));
        range.play(1);
    }
    EXPECT_EQ(player.stats().resimulated_ticks, resimulated);

    range.world.get<Rope>(labelled(range.world, 1)).ends[1] = range.world.spawn(Crate(), Label{3});
    range.world.destroy(post);
    range.play(40);
    EXPECT_TRUE(tied());
    EXPECT_EQ(tied(), labelled(player.world, 3));
    EXPECT_EQ(player.stats().corrections, 0U);
}

TEST(PredictedEntities, ComeBackAfterAReconnection) {
    Range range({.timeout = 1});
    Player& player = range.enter({.round_trip_ms = 100});
    hitch(range, player, 2);
    player.stick.mood = Mood::cross;
    player.world.singleton<LinkConditions>().loss = 1;
    range.play(100);
    ASSERT_FALSE(player.is_playing());
    player.stick = {};
    player.world.singleton<LinkConditions>().loss = 0;
    ASSERT_TRUE(range.play_until([&] { return player.is_playing(); }));
    range.play(60);
    EXPECT_EQ(player.stats().predicted, 3U);
    EXPECT_EQ(player.world.entity_count(), 3U) << "the shots that the server never heard of are gone";
}

TEST(PredictedEntities, AToleranceSparesSmallCorrections) {
    Protocol spoken("loose");
    spoken.input<Stick>().entities<Runner>().with<Position>({{.tolerance = 0.1F}});
    spoken.with<Paint>({{.name = "exact", .tolerance = 0.1F}, {.name = "coats", .tolerance = INFINITY}});
    Match match({}, spoken);
    Player& player = match.add(bad_link);
    const Entity avatar = match.peers()[0].avatar;
    match.world.add(avatar, Paint());
    const auto corrections_after = [&](float height, double exact) {
        match.world.get<Position>(avatar).value.y = height;
        match.world.get<Paint>(avatar).exact = exact;
        ++match.world.get<Paint>(avatar).coats;
        match.play(60);
        return player.stats().corrections;
    };
    EXPECT_EQ(corrections_after(0, 0), 1U);
    EXPECT_EQ(corrections_after(0.09F, 0.09), 1U);
    EXPECT_EQ(corrections_after(0.11F, 0.09), 2U);
    EXPECT_EQ(corrections_after(0.11F, 0.2), 3U);
    EXPECT_EQ(player.world.get<Paint>(player.self().avatar).coats, 4);
    EXPECT_CHECK(Match({}, Protocol("").entities<Runner>().with<Position>({{.tolerance = -1}})), "tolerance");
}

TEST(PredictedEntities, DatagramsThatContradictEachOtherAreRefused) {
    const net::CompiledProtocol protocol(range_protocol());
    net::ReplicaTable replicas(protocol);
    const auto accepts = [&](net::Tick tick, std::optional<std::size_t> count, const net::RecordHeader& header) {
        const std::array<net::Word, net::RowLayout::max_columns> row{};
        net::BitWriter out;
        net::RecordWriter writer(protocol);
        writer.begin(out, count);
        writer.write(out, header, row.data(), row.data());
        writer.finish(out);
        net::BitReader in(out.bytes());
        return static_cast<bool>(replicas.read_records(in, tick, 0));
    };
    const auto record = [](std::uint32_t slot) {
        return net::RecordHeader{slot, false, net::layout_id(0, true), 0, 1};
    };
    EXPECT_TRUE(accepts(1, 2, record(1)));
    EXPECT_TRUE(accepts(2, 2, record(0)));
    EXPECT_TRUE(accepts(2, 2, record(0))) << "a row that comes twice counts once";
    EXPECT_EQ(replicas.predicted_state().tick, net::never);
    EXPECT_TRUE(accepts(2, 2, record(1)));
    EXPECT_EQ(replicas.predicted_state().tick, 2);

    EXPECT_TRUE(accepts(3, 2, record(0)));
    EXPECT_FALSE(accepts(3, 3, record(1)));
    EXPECT_FALSE(accepts(4, 0, record(0)));
    EXPECT_FALSE(accepts(5, net::max_predicted_rows + 1, record(0)));
    EXPECT_FALSE(accepts(6, std::nullopt, record(0)));
    EXPECT_FALSE(accepts(7, 1, {0, false, net::layout_id(0, false), 0, 1}));
    EXPECT_FALSE(accepts(8, 1, {0, true}));
    EXPECT_FALSE(accepts(9, 1, {0, false, net::layout_id(0, true), 0, 1, false, net::history_ticks + 1}));
    EXPECT_EQ(replicas.predicted_state().tick, 2);
}

}  // namespace
