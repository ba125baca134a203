#include <shoal/core/detail/cow_vector.hpp>

#include <random>

#include "support/checks.hpp"

namespace cow_vector_test {

using namespace shoal;
using Numbers = detail::CowVector<int>;

std::uint64_t hash_of(const Numbers& numbers) {
    Hasher hasher;
    hash_value(hasher, schema_of<Numbers>(), &numbers);
    return hasher.value();
}

TEST(CowVector, ItsCopiesKeepTheirElementsAndHashesWhileItChanges) {
    std::mt19937 random(1);
    Numbers numbers;
    std::vector<int> plain;
    std::vector<std::pair<Numbers, std::vector<int>>> copies;
    for (int step = 0; step < 3000; ++step) {
        if (plain.empty() || random() % 10 < (step < 1500 ? 7U : 2U)) {
            numbers.push_back(plain.emplace_back(step));
        } else if (random() % 2 == 0) {
            plain.pop_back();
            numbers.pop_back();
        } else {
            const std::size_t index = random() % plain.size();
            numbers.set(index, plain[index] = step);
        }
        if (step % 7 == 0) hash_of(numbers);
        if (step % 50 == 0) copies.emplace_back(numbers, plain);
    }
    for (const auto& [copy, expected] : copies) {
        ASSERT_TRUE(copy.is_valid() && copy.size() == expected.size());
        Numbers rebuilt;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            ASSERT_EQ(copy[i], expected[i]);
            rebuilt.push_back(expected[i]);
        }
        EXPECT_EQ(hash_of(copy), hash_of(rebuilt));
        EXPECT_TRUE(same_value(schema_of<Numbers>(), &copy, &rebuilt));
        rebuilt.set(0, -1);
        EXPECT_NE(hash_of(copy), hash_of(rebuilt));
    }
}

TEST(CowVector, AnEditCopiesOnePage) {
    Numbers numbers;
    for (int i = 0; i < 300; ++i) numbers.push_back(i);
    const Numbers copy = numbers;
    numbers.set(130, 0);
    for (std::size_t page = 0; page < 3; ++page) {
        EXPECT_EQ(numbers.pages()[page].items().data() == copy.pages()[page].items().data(), page != 1);
        EXPECT_EQ(numbers.pages()[page].revision() == copy.pages()[page].revision(), page != 1);
    }
}

}  // namespace cow_vector_test
