#include <shoal/ecs.hpp>

#include <gtest/gtest.h>

#include <set>

namespace value_hash {

using shoal::World;

// One type as two platforms lay it out.
namespace narrow {
struct Record {
    bool flag = true;
    std::uint32_t size = 7;
    std::int16_t small = -3;
    std::int32_t number = -5;
    std::vector<std::int32_t> list{-1, 2};
    float real = 0.5F;
};
SHOAL_REFLECT(Record, flag, size, small, number, list, real);
}  // namespace narrow

namespace wide {
struct Record {
    bool flag = true;
    std::uint64_t size = 7;
    std::int16_t small = -3;
    std::int64_t number = -5;
    std::vector<std::int64_t> list{-1, 2};
    float real = 0.5F;
};
SHOAL_REFLECT(Record, flag, size, small, number, list, real);
}  // namespace wide

struct Padded {
    std::uint8_t byte;
    std::int64_t number;
    std::uint16_t half;
    float single;
};
SHOAL_REFLECT(Padded, byte, number, half, single);

/// No whole number of words.
struct Odd {
    std::array<std::uint8_t, 3> bytes;
};
SHOAL_REFLECT(Odd, bytes);

template <class T>
std::uint64_t hash_of_many() {
    World world;
    for (int i = 0; i < 150; ++i) world.spawn(T{.number = 70 - i});
    return world.state_hash();
}

/// Flips each bit of each of some values. The hash must change just where `hash_value` says so, and always to a new
/// one.
template <class T>
void flip_every_bit() {
    World world;
    std::vector<shoal::Entity> entities(131);
    for (shoal::Entity& each : entities) each = world.spawn(T{});
    const auto plain_hash = [](const T& value) {
        shoal::Hasher hasher;
        shoal::hash_value(hasher, shoal::schema_of<T>(), &value);
        return hasher.value();
    };
    const std::uint64_t original = world.state_hash();
    std::set<std::uint64_t> seen{original};
    for (const std::size_t row : {0, 1, 31, 32, 63, 64, 127, 128, 130}) {
        for (std::size_t bit = 0; bit < 8 * sizeof(T); ++bit) {
            T& value = world.get<T>(entities[row]);
            std::byte& byte = reinterpret_cast<std::byte*>(&value)[bit / 8];
            byte ^= std::byte{1} << bit % 8;
            const bool is_padding = plain_hash(value) == plain_hash(T{});
            ASSERT_TRUE(is_padding ? world.state_hash() == original : seen.insert(world.state_hash()).second)
                << "row " << row << ", bit " << bit;
            byte ^= std::byte{1} << bit % 8;
        }
    }
}

TEST(ValueHash, IgnoresTheWidthsOfIntegers) { EXPECT_EQ(hash_of_many<narrow::Record>(), hash_of_many<wide::Record>()); }

TEST(ValueHash, ALargeWorldHashesAndRestoresAlikeOnAnyThreadCount) {
    const auto hashes_on = [](int threads) {
        shoal::JobSystem jobs({.threads = threads});
        World world(jobs);
        for (int i = 0; i < 20'000; ++i) world.spawn(Padded{.number = i}, Odd{});
        shoal::History history(world);
        std::vector<std::uint64_t> hashes;
        for (int tick = 0; tick < 3; ++tick) {
            world.query<Odd, const Padded>().each(
                [](Odd& odd, const Padded& padded) { odd.bytes[padded.number % 3] += 1; });
            world.query<Padded>().each([](Padded& padded) { padded.number += padded.number / 5000; });
            history.record(tick).require();
            hashes.push_back(world.state_hash());
        }
        for (const int tick : {1, 0, 2}) {
            history.restore(tick);
            EXPECT_EQ(world.state_hash(), hashes[tick]);
        }
        return hashes;
    };
    EXPECT_EQ(hashes_on(3), hashes_on(1));
}

TEST(ValueHash, ALargeSingletonComesBackThroughReusedMemory) {
    World world;
    std::vector<std::int64_t>& list = world.set_singleton(wide::Record{}).list;
    shoal::History history(world, {.max_snapshots = 3});
    std::vector<std::vector<std::int64_t>> lists;
    for (int tick = 0; tick < 6; ++tick) {
        list.assign(tick % 3 == 0 ? 2 : 20'000 + tick, tick);
        lists.push_back(list);
        history.record(tick).require();
    }
    for (const int tick : {4, 5, 3, 4, 4, 5}) {
        history.restore(tick);
        EXPECT_EQ(list, lists[tick]);
        list.back() = -1;
    }
}

TEST(ValueHash, SeesEveryBitOfEveryFieldAndNoPadding) {
    flip_every_bit<Padded>();
    flip_every_bit<Odd>();
}

}  // namespace value_hash
