#include <cmath>
#include <cstring>
#include <memory>

#include "support/checks.hpp"

namespace game {

enum class Mood : std::int8_t { sad = -1, glad = 1 };

struct Padded {
    char letter;
    double weight;
    Mood mood;
};
SHOAL_REFLECT(Padded, letter, weight, mood);

struct Tree {
    std::string name;
    std::vector<Tree> children;
    std::array<float, 2> size;
};
SHOAL_REFLECT(Tree, name, children, size);

struct Unreflected {};

}  // namespace game

// Files hold these names, so every compiler must spell them alike.
static_assert(shoal::type_info<game::Tree>.name == "game::Tree");
static_assert(shoal::type_info<shoal::Hasher>.name == "shoal::Hasher");
static_assert(shoal::type_info<shoal::detail::Text>.name == "shoal::detail::Text");

namespace {

using namespace shoal;

template <class T>
std::uint64_t hash_of(const T& value) {
    Hasher hasher;
    hash_value(hasher, schema_of<T>(), &value);
    return hasher.value();
}

TEST(Reflect, NamesATypeAndItsFields) {
    const Schema& schema = schema_of<game::Padded>();
    const game::Padded value{'a', 2.5, game::Mood::sad};
    EXPECT_EQ(schema.name, "Padded");
    ASSERT_EQ(schema.fields.size(), 3U);
    EXPECT_EQ(schema.fields[1].name, "weight");
    EXPECT_EQ(schema.fields[1].in(&value), &value.weight);
    EXPECT_EQ(schema.fields[2].schema().read_integer(&value.mood), -1);
    static_assert(!Reflected<game::Unreflected>);
}

TEST(Reflect, PaddingNeverReachesAHash) {
    game::Padded values[2];
    std::memset(&values[0], 0x00, sizeof values[0]);
    std::memset(&values[1], 0xff, sizeof values[1]);
    for (game::Padded& value : values) {
        value.letter = 'a';
        value.weight = 2.5;
        value.mood = game::Mood::glad;
    }
    EXPECT_EQ(hash_of(values[0]), hash_of(values[1]));
    values[1].mood = game::Mood::sad;
    EXPECT_NE(hash_of(values[0]), hash_of(values[1]));
}

TEST(Reflect, HashesContentsAndNotAddresses) {
    const game::Tree tree{"a name too long to be held inline", {{"leaf", {}, {1, 2}}}, {3, 4}};
    game::Tree copy = tree;
    EXPECT_EQ(hash_of(tree), hash_of(copy));
    copy.children[0].size[1] = 5;
    EXPECT_NE(hash_of(tree), hash_of(copy));
}

TEST(Reflect, AllNansHashAlikeButZerosDoNot) {
    EXPECT_EQ(hash_of(NAN), hash_of(-NAN));
    EXPECT_EQ(hash_of(std::nan("1")), hash_of(-std::nan("2")));
    EXPECT_NE(hash_of(NAN), hash_of(INFINITY));
    EXPECT_NE(hash_of(0.0F), hash_of(-0.0F));
}

TEST(Hasher, DependsOnOrderAndOnWhereTextsEnd) {
    EXPECT_NE(Hasher().add(1).add(2).value(), Hasher().add(2).add(1).value());
    EXPECT_NE(Hasher().add(0).value(), Hasher().add(0).add(0).value());
    EXPECT_NE(Hasher().add("ab").add("c").value(), Hasher().add("a").add("bc").value());
}

TEST(TypeInfo, DescribesAType) {
    EXPECT_EQ(type_info<game::Padded>.name, "game::Padded");
    EXPECT_EQ(type_info<game::Padded>.size, sizeof(game::Padded));
    EXPECT_EQ(type_info<game::Unreflected>.size, 0U);
    EXPECT_FALSE(type_info<int> == type_info<unsigned>);
}

TEST(Function, OwnsSmallAndLargeCallables) {
    const auto token = std::make_shared<int>(5);
    {
        Function<int(int)> small = [token, own = std::make_unique<int>(1)](int x) { return *token + *own + x; };
        Function<int(int)> large = [token, bulk = std::array<int, 100>{2}](int x) { return *token + bulk[0] + x; };
        EXPECT_EQ(small(10), 16);
        EXPECT_EQ(token.use_count(), 3);
        small = std::move(large);
        EXPECT_EQ(small(10), 17);
        EXPECT_EQ(token.use_count(), 2);
    }
    EXPECT_EQ(token.use_count(), 1);
}

}  // namespace
