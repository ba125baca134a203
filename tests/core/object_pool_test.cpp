#include <deque>
#include <mutex>
#include <random>

#include "support/checks.hpp"

namespace {

using namespace shoal;

TEST(ObjectPool, ResetsAnObjectAndKeepsItsMemory) {
    ObjectPool<std::vector<int>> pool({}, {7});
    const Loan first = pool.lend();
    pool.get(first)->resize(1000);
    const int* memory = pool.get(first)->data();
    EXPECT_TRUE(pool.give_back(first));

    const Loan second = pool.lend();
    EXPECT_EQ(*pool.get(second), std::vector{7});
    EXPECT_EQ(pool.get(second)->data(), memory);
    EXPECT_EQ(pool.counts(), (PoolCounts{.made = 1, .lent = 1, .peak = 1, .reused = 1}));
}

TEST(ObjectPool, ADoubleReturnDoesNotLendOneObjectTwice) {
    ObjectPool<int> pool;
    const Loan loan = pool.lend();
    EXPECT_TRUE(pool.give_back(loan));
    EXPECT_FALSE(pool.give_back(loan));
    const Loan heir = pool.lend();
    EXPECT_FALSE(pool.give_back(loan));
    EXPECT_FALSE(pool.give_back({}));
    EXPECT_EQ(pool.get(loan), nullptr);
    EXPECT_NE(pool.get(heir), pool.get(pool.lend()));
}

TEST(ObjectPool, FillsInStepsWithObjectsThatCannotMove) {
    ObjectPool<std::mutex> pool({.capacity = 5}, [] { return std::mutex(); }, [](std::mutex&) { ADD_FAILURE(); });
    EXPECT_FALSE(pool.fill(3));
    EXPECT_TRUE(pool.fill(3));
    EXPECT_TRUE(pool.lend());
    EXPECT_EQ(pool.counts(), (PoolCounts{.made = 5, .lent = 1, .peak = 1}));
}

TEST(ObjectPool, EachPolicyMatchesAListOfLoans) {
    for (const WhenEmpty policy : {WhenEmpty::grow, WhenEmpty::refuse, WhenEmpty::reclaim_oldest}) {
        std::mt19937 random(1);
        ObjectPool<int> pool({.capacity = 6, .when_empty = policy});
        std::deque<std::pair<Loan, int>> running;
        PoolCounts expected;
        for (int step = 1; step < 3000; ++step) {
            if (random() % 2 == 0 && !running.empty()) {
                const auto returned = running.begin() + static_cast<std::ptrdiff_t>(random() % running.size());
                ASSERT_TRUE(pool.give_back(returned->first));
                running.erase(returned);
            } else if (const Loan loan = pool.lend(); policy == WhenEmpty::refuse && running.size() == 6) {
                ASSERT_FALSE(loan);
            } else {
                if (policy == WhenEmpty::reclaim_oldest && running.size() == 6) {
                    ASSERT_FALSE(pool.give_back(running.front().first));
                    running.pop_front();
                }
                ASSERT_EQ(std::exchange(*pool.get(loan), step), 0);
                running.emplace_back(loan, step);
                ++(running.size() > expected.made ? expected.made : expected.reused);
            }
            expected.lent = running.size();
            expected.peak = expected.made;
            ASSERT_EQ(pool.counts(), expected);
            for (const auto& [loan, value] : running) ASSERT_EQ(*pool.get(loan), value);
        }
    }
}

/// With a scan anywhere, this is 10¹¹ steps and never ends in time.
TEST(ObjectPool, AFullPoolOf300000TurnsOver) {
    ObjectPool<int> pool({.capacity = 300'000, .when_empty = WhenEmpty::reclaim_oldest});
    for (int i = 0; i < 600'000; ++i) ASSERT_TRUE(pool.lend());
    for (int i = 0; i < 300'000; ++i) ASSERT_TRUE(pool.give_back(pool.lend()));
    EXPECT_EQ(pool.counts(), (PoolCounts{.made = 300'000, .lent = 299'999, .peak = 300'000, .reused = 600'000}));
}

}  // namespace
