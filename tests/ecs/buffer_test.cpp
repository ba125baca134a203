#include <random>

#include "ecs/components.hpp"
#include "ecs/storage/value_operations.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;

template <std::size_t inline_capacity>
void compare_with_vector() {
    std::mt19937 random(inline_capacity);
    Buffer<std::string, inline_capacity> buffer;
    std::vector<std::string> vector;
    for (int step = 0; step < 5000; ++step) {
        const std::string text(random() % 40, static_cast<char>('a' + step % 26));
        const auto at = static_cast<std::ptrdiff_t>(random() % (vector.size() + 1));
        const std::size_t size = random() % 12;
        const std::size_t choice = random() % 7;
        const auto change = [&](auto& list) {
            if (choice == 0) list.push_back(list.empty() ? text : list.front());
            if (choice == 1) list.insert(list.begin() + at, text);
            if (choice == 2) list.erase(list.begin() + at / 2, list.begin() + at);
            if (choice == 3) list.resize(size);
            if (choice == 4 && !list.empty()) list.pop_back();
            if (auto copy = list; choice == 5) list = std::move(copy);
            if (choice != 6) return;
            const auto taken = std::exchange(list, {});
            list = taken;
        };
        change(buffer);
        change(vector);
        ASSERT_TRUE(std::ranges::equal(buffer, vector)) << "step " << step;
    }
}

TEST(Buffer, BehavesLikeAVector) {
    compare_with_vector<0>();
    compare_with_vector<1>();
    compare_with_vector<6>();
}

TEST(Buffer, LiesInsideItselfUntilItOutgrowsThat) {
    Buffer<int, 2> buffer{1, 2};
    const auto is_inside = [&] {
        return static_cast<void*>(buffer.data()) > &buffer && static_cast<void*>(buffer.data()) < &buffer + 1;
    };
    EXPECT_TRUE(is_inside());
    buffer.push_back(3);
    EXPECT_FALSE(is_inside());
    EXPECT_CHECK(buffer.reserve(std::size_t{1} << 32), "4294967295 elements at most");
    if (checks_enabled) {
        EXPECT_CHECK(buffer[3], "3 elements has none at 3");
    }
}

TEST(Values, CopyingBytesMatchesMemcpyAtEverySize) {
    std::array<unsigned char, 100> source{};
    for (std::size_t i = 0; i < source.size(); ++i) source[i] = static_cast<unsigned char>(i + 1);
    for (std::size_t size = 0; size < 98; ++size) {
        std::array<unsigned char, 100> actual{};
        std::array<unsigned char, 100> expected{};
        detail::copy_bytes(&actual[1], source.data(), size);
        std::memcpy(&expected[1], source.data(), size);
        ASSERT_EQ(actual, expected) << size;
    }
}

}  // namespace
