// A History and the state hash look only at what may have changed. Here they are held against full copies.

#include <shoal/ecs/untyped.hpp>

#include <random>
#include <set>

#include "ecs/components.hpp"
#include "support/checks.hpp"
#include "support/plain_hash.hpp"

namespace incremental_test {

using namespace shoal;
using namespace parts;

struct Seen {
    std::uint64_t entities = 0;
};
SHOAL_REFLECT(Seen, entities);

/// The state hash of a world with no cache.
std::uint64_t fresh_hash(World& world) {
    Snapshot snapshot;
    EXPECT_TRUE(snapshot.capture(world));
    World copy;
    snapshot.restore(copy);
    return copy.state_hash();
}

/// A world of several blocks of chunks. What its change filters report becomes state.
class Game {
public:
    explicit Game(int threads) : jobs({.threads = threads}) {
        world.set_singleton(Seen{});
        world.instantiate(world.spawn(Position{}, Health{}, Stunned{}), 2100);
        world.instantiate(world.spawn(Health{}, Name{"name"}), 1020);
        const auto watch = [&]<class... Terms>(const char* name, detail::Types<Terms...>) {
            return schedule.add(name, [](Query<Terms...> query, Seen& seen) {
                query.each([&](Entity entity) { seen.entities = mix_bits(seen.entities + entity.index); });
            });
        };
        watch("health", detail::Types<Changed<Health>, Without<Burning>>{});
        watch("fire", detail::Types<Changed<Burning, Owes>>{});
        watch("rare", detail::Types<Changed<Position>, With<Stunned>>{});
        watch("late", detail::Types<Changed<Name>>{});
    }

    /// One tick, which follows from the state and the number alone.
    void play(std::uint64_t tick) {
        schedule.set_enabled("rare", tick % 5 == 0);
        schedule.set_enabled("late", tick > 25);
        schedule.run();
        std::mt19937 random(static_cast<unsigned>(tick));
        for (unsigned left = random() % 4; left > 0; --left) {
            const std::vector<Entity> all = world.query<With<Health>>().entities();
            const Entity entity = all[random() % all.size()];
            const Entity other = all[random() % all.size()];
            const auto number = static_cast<int>(random() % 1000);
            switch (random() % 12) {
                case 0: world.get<Health>(entity).points = number; break;
                case 1: world.add(entity, Position{static_cast<float>(number)}); break;
                case 2: world.add(entity, Name{std::to_string(number)}); break;
                case 3: world.add(entity, Burning{number}); break;
                case 4: world.remove<Burning>(world.query<With<Burning>>()); break;
                case 5: world.relate(entity, Owes{number}, other); break;
                case 6: world.instantiate(entity, number % 3 == 0 ? number : 1); break;
                case 7: world.destroy(entity); break;
                case 8:
                    for (std::size_t i = all.size() - 1; i > 1500 && i + 1100 > all.size(); --i) world.destroy(all[i]);
                    break;
                case 9: world.query<Burning>().par_each([](Burning& burning) { ++burning.heat; }, 1); break;
                case 10: world.add(entity, Team{number % 2}); break;
                default:
                    if (world.has<Stunned>(entity)) world.set_enabled<Stunned>(entity, !world.enabled<Stunned>(entity));
            }
        }
    }

    JobSystem jobs;
    World world{jobs};
    Schedule schedule{world};
};

TEST(Incremental, RollingBackThroughAHistoryChangesNoTick) {
    constexpr std::uint64_t ticks = support::sanitized ? 40 : 90;
    for (const int threads : {1, 3}) {
        Game straight(1);
        std::vector<std::uint64_t> hashes;
        const std::uint64_t start = threads == 1 ? 0 : 1000;
        for (std::uint64_t tick = 0; tick <= ticks; ++tick) {
            hashes.push_back(fresh_hash(straight.world));
            straight.play(start + tick);
        }

        Game game(threads);
        History history(game.world, {.max_snapshots = 8});
        std::mt19937 random(threads);
        for (std::uint64_t tick = 0; tick < ticks; game.play(start + tick++)) {
            ASSERT_TRUE(history.record(tick));
            if (random() % 5 == 0) {
                for (std::uint64_t wrong = 0; wrong < random() % 3; ++wrong) game.play(5000 + random() % 1000);
                tick =
                    history
                        .restore(std::max(history.ticks().front(), tick - std::min<std::uint64_t>(tick, random() % 4)))
                        .value_or(0);
            }
            if (random() % 3 != 0) {
                ASSERT_EQ(game.world.state_hash(), hashes[tick]) << tick;
            }
        }
    }
}

TEST(Incremental, NoWriteThroughAKeptReferenceIsMissed) {
    World world;
    std::vector<Entity> all(3000);
    world.instantiate(world.spawn(Prefab{}, Health{}, Name{}), all);
    world.add(all[900], Burning{});
    world.relate(all[2000], Owes{}, all[1]);
    std::uint64_t& seen = world.set_singleton(Seen{}).entities;
    int& points = world.get<Health>(all[2500]).points;
    std::string& text = world.get<Name>(all[1500]).text;
    int& heat = world.get<Burning>(all[900]).heat;
    int& coins = world.related<Owes>(all[2000], all[1])->coins;
    const std::function<void()> writes[] = {[&] { ++seen; }, [&] { ++points; }, [&] { text += 'x'; }, [&] { ++heat; },
                                            [&] { ++coins; }};

    History history(world);
    std::vector<std::uint64_t> hashes;
    const auto record = [&] {
        ASSERT_TRUE(history.record(hashes.size()));
        hashes.push_back(world.state_hash());
        EXPECT_EQ(hashes.back(), fresh_hash(world));
    };
    record();
    for (const std::function<void()>& write : writes) {
        write();
        record();
    }
    // The last write comes before the structural change that ends its reference, and the capture after it.
    ++points;
    world.spawn(Hungry{});
    record();
    EXPECT_EQ(std::set(hashes.begin(), hashes.end()).size(), hashes.size());
    for (const std::size_t tick : {0, 6, 3, 4, 1, 5, 2}) {
        history.restore(tick);
        EXPECT_EQ(fresh_hash(world), hashes[tick]);
        EXPECT_EQ(world.state_hash(), hashes[tick]);
    }

    int& again = world.get<Health>(all[7]).points;
    ASSERT_TRUE(history.record(3));
    for (int round = 0; round < 2; ++round) {
        again = 5;
        history.restore(3);
        EXPECT_EQ(again, 0);
    }
}

TEST(Incremental, AWriteThroughAReferenceThatHasEndedFailsACheck) {
    if constexpr (checks_enabled) {
        World world;
        Health& health = world.get<Health>(world.spawn(Health{}));
        world.checkpoint();
        world.spawn(Hungry{});
        History history(world);
        ASSERT_TRUE(history.record(0));
        world.state_hash();
        health.points = 1;
        EXPECT_CHECK(static_cast<void>(history.record(1)), "parts::Health", "before a structural change", "a History");
        EXPECT_CHECK(history.restore(0), "parts::Health", "a History");
        EXPECT_CHECK(world.state_hash(), "parts::Health", "the state hash");
    }
}

TEST(Incremental, ARestoreMarksOnlyTheChunksThatDiffer) {
    World world;
    std::vector<Entity> all(5000);
    world.instantiate(world.spawn(Prefab{}, Position{}, Health{}), all);
    History history(world);
    Snapshot snapshot;
    ASSERT_TRUE(history.record(0) && snapshot.capture(world));
    const std::uint64_t before = support::plain_hash(world);
    for (const bool from_history : {true, false}) {
        world.get<Position>(all[300]).x = 1;
        world.query<Health>().each([](Health&) {});
        const Checkpoint moment = world.checkpoint();
        from_history ? void(history.restore(0)) : snapshot.restore(world);
        EXPECT_EQ(support::plain_hash(world), before);
        EXPECT_EQ(world.query<Changed<Position>>().since(moment).entities(), std::vector(&all[256], &all[384]));
        EXPECT_TRUE(world.query<Changed<Health>>().since(moment).empty());
    }
}

struct Floats {
    std::array<float, 3> values{};
};
SHOAL_REFLECT(Floats, values);

TEST(Incremental, TheHashSeesEveryBitOfAFloatButNotTheKindOfNaN) {
    const auto hash_with = [](std::size_t index, std::uint32_t bits, std::size_t rows = 200) {
        World world;
        world.spawn_many<Floats>(rows, [&](std::size_t row, Floats& floats) {
            if (row == index / 3) floats.values[index % 3] = std::bit_cast<float>(bits);
        });
        return world.state_hash();
    };
    std::set hashes{hash_with(0, 0)};
    for (std::size_t index = 0; index < 600; ++index) hashes.insert(hash_with(index, 1U << index % 32));
    EXPECT_EQ(hashes.size(), 601U);
    for (const std::size_t index : {0, 599}) {
        EXPECT_EQ(hash_with(index, 0x7fc00000), hash_with(index, 0xff800001));
        EXPECT_NE(hash_with(index, 0x7fc00000), hash_with(index, 0x7f800000));
    }
}

}  // namespace incremental_test
