#include "danmaku/flight.hpp"

#include <complex>
#include <numbers>

#include "arcade.hpp"

namespace danmaku {
namespace {

using namespace shoal;

TEST(Flight, EveryTargetMatchesThePlainRuleAtEveryLength) {
    const BulletMotion course = BulletMotion::of({.curve = -3, .surge = 1}, {4, 5}, 10);
    Random random(5);
    for (const SimdTarget simd : SimdTarget::available()) {
        for (std::size_t count = 1; count < 70; ++count) {
            std::vector<Position> positions;
            std::vector<Velocity> velocities;
            std::vector<Expiry> expiries;
            for (std::size_t i = 0; i < count; ++i) {
                // One bullet in five rests on the very edge.
                positions.push_back({i % 5 == 4 ? vec3(-course.bounds, 0) : random.in_box(vec3(-6), vec3(6))});
                velocities.push_back({i % 5 == 4 ? vec3(0) : random.in_box(vec3(-9), vec3(9))});
                expiries.push_back({9 + static_cast<int>(random.below(6))});
            }
            std::vector<Position> plain_positions = positions;
            std::vector<Velocity> plain_velocities = velocities;
            std::vector<std::size_t> plain_ended;
            for (std::size_t i = 0; i < count; ++i) {
                if (course.fly(plain_positions[i].value, plain_velocities[i].value, expiries[i].tick))
                    plain_ended.push_back(i);
            }

            std::vector<std::size_t> ended;
            fly(simd, course, {positions, velocities, expiries}, [&](std::size_t row) { ended.push_back(row); });
            ASSERT_EQ(ended, plain_ended) << simd.name() << ' ' << count;
            for (std::size_t i = 0; i < count; ++i) {
                ASSERT_EQ(positions[i].value, plain_positions[i].value) << simd.name() << ' ' << count;
                ASSERT_EQ(velocities[i].value, plain_velocities[i].value) << simd.name() << ' ' << count;
            }
        }
    }
}

TEST(Flight, TheFirstPatternIsTheReferenceEmitter) {
    Arcade arcade;
    arcade.world.singleton<LocalPlayer>().is_human = true;  // So the title stays, which shows the first pattern.
    arcade.play(100);

    std::vector<std::pair<std::string, std::complex<double>>> found;
    arcade.world.query<const BulletKind, const Position>().each([&](const BulletKind& kind, const Position& position) {
        found.emplace_back(kind.name, std::complex<double>(position.value.x, position.value.y));
    });
    ASSERT_EQ(found.size(), 4U * 16);
    for (int volley = 0; volley < 4; ++volley) {
        const bool is_white = volley % 2 == 0;
        for (int arm = 0; arm < 16; ++arm) {
            std::complex<double> place(0, 1);
            double degrees = -90 + 10 * volley + 22.5 * arm;
            for (int tick = 30 * volley + 1; tick < 100; ++tick)
                place += std::polar(4.0 / 60, (degrees += is_white ? 1 : -1) * std::numbers::pi / 180);
            const auto is_it = [&](const auto& each) {
                return each.first == (is_white ? "white" : "red") && std::abs(each.second - place) < 1e-3;
            };
            EXPECT_TRUE(std::ranges::any_of(found, is_it)) << "volley " << volley << ", arm " << arm;
        }
    }
}

}  // namespace
}  // namespace danmaku
