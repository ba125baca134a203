#include <shoal/learn.hpp>
#include <shoal/math.hpp>

#include <cfloat>

#include "support/checks.hpp"

namespace {

using namespace shoal;

enum class Gear : std::int8_t { reverse = -1, neutral = 0, top = 5 };
SHOAL_REFLECT_ENUM(Gear, reverse, neutral, top);

struct Blip {
    bool seen = false;
    vec2 offset{0};
};
SHOAL_REFLECT(Blip, seen, offset);

struct Mixed {
    float speed = 0;
    std::uint8_t fuel = 0;
    double heat = 0;
    Gear gear = Gear::neutral;
    std::array<Blip, 2> blips{};
    std::array<std::array<std::uint8_t, 3>, 2> image{};
    std::int64_t coins = 0;
};
SHOAL_REFLECT(Mixed, speed, fuel, heat, gear, blips, image, coins);

struct Buttons {
    bool jump = false;
    Gear gear = Gear::neutral;
    int slot = 0;
};
SHOAL_REFLECT(Buttons, jump, gear, slot);

struct Pedals {
    float throttle = 0;
    bool horn = false;
    Gear gear = Gear::neutral;

    Status shoal_validate() const { return horn && gear == Gear::reverse ? Error{"no horn in reverse"} : Status(); }
};
SHOAL_REFLECT(Pedals, throttle, horn, gear);

struct Aim {
    Entity target;
};
SHOAL_REFLECT(Aim, target);

template <class Action>
Result<Action> decode(const ActionSpace& space, std::vector<double> numbers) {
    Action action;
    if (const Status decoded = space.decode(numbers.data(), &action); !decoded) return decoded.error();
    return action;
}

TEST(ObservationSpace, AFlatOneHasEveryNumberWithTheBoundsOfItsRangeOrItsType) {
    const FieldRange ranges[] = {{"blips", -9, 9}, {"blips[1].offset[0]", 0, 1}, {"fuel", -5, 100}};
    const ObservationSpace space = *ObservationSpace::of<Mixed>(ranges);
    ASSERT_EQ(space.arrays().size(), 1);
    EXPECT_EQ(space.arrays()[0].shape, std::vector<std::size_t>{17});
    const auto bounds = [&](std::string_view path) {
        const BoundedField& field = *std::ranges::find(space.arrays()[0].fields, path, &BoundedField::path);
        return std::pair(field.low, field.high);
    };
    EXPECT_EQ(bounds("speed"), std::pair(-double{FLT_MAX}, double{FLT_MAX}));
    EXPECT_EQ(bounds("fuel"), std::pair(0.0, 100.0));
    EXPECT_EQ(bounds("gear"), std::pair(-1.0, 5.0));
    EXPECT_EQ(bounds("blips[0].seen"), std::pair(0.0, 1.0));
    EXPECT_EQ(bounds("blips[0].offset[0]"), std::pair(-9.0, 9.0));
    EXPECT_EQ(bounds("blips[1].offset[0]"), std::pair(0.0, 1.0));
}

TEST(ObservationSpace, EncodesAsAPlainWalkThroughTheFieldsDoes) {
    const FieldRange ranges[] = {{"", -50, 50}, {"image", 10, 200}};
    const ObservationSpace flat = *ObservationSpace::of<Mixed>(ranges);
    const ObservationSpace split = *ObservationSpace::of<Mixed>(ranges, ObservationLayout::dictionary);
    Random random(5);
    std::vector<Mixed> values(20);
    std::vector<float> wanted;
    std::vector<std::uint8_t> wanted_images;
    for (Mixed& value : values) {
        const auto any = [&] { return random.uniform(-99, 99); };
        const auto byte = [&] { return static_cast<std::uint8_t>(random.below(256)); };
        value = {any(), byte(), any(), Gear::top, {{{true, {any(), any()}}, {false, {any(), any()}}}}, {}, -7};
        const auto& [first, second] = value.blips;
        for (const double number :
             std::initializer_list<double>{value.speed, 1.0 * value.fuel, value.heat, 5, 1, first.offset.x,
                                           first.offset.y, 0, second.offset.x, second.offset.y})
            wanted.push_back(std::clamp(static_cast<float>(number), -50.0F, 50.0F));
        for (auto& row : value.image) {
            for (std::uint8_t& pixel : row) {
                pixel = byte();
                wanted_images.push_back(std::clamp<std::uint8_t>(pixel, 10, 200));
                wanted.push_back(wanted_images.back());
            }
        }
        wanted.push_back(-7);
    }
    std::vector<float> numbers(wanted.size());
    flat.encode(values.data(), values.size(), 0, numbers.data());
    EXPECT_EQ(numbers, wanted);
    std::vector<std::uint8_t> images(wanted_images.size());
    split.encode(values.data(), values.size(), 5, images.data());
    EXPECT_EQ(images, wanted_images);
}

TEST(ObservationSpace, ADictionaryKeepsTheShapesOfArraysAndTheBytesOfImages) {
    std::string found;
    const ObservationSpace space = *ObservationSpace::of<Mixed>({}, ObservationLayout::dictionary);
    for (const ObservationSpace::Array& array : space.arrays()) {
        found += array.name + (array.has_bytes ? " bytes" : "");
        for (const std::size_t side : array.shape) found += " " + std::to_string(side);
        found += ", ";
    }
    EXPECT_EQ(found, "speed 1, fuel 1, heat 1, gear 1, blips 2 3, image bytes 2 3, coins 1, ");
}

TEST(Spaces, AWrongTypeOrRangeIsRefused) {
    EXPECT_ERROR(ObservationSpace::of<Aim>(), "Aim.target is not a number");
    EXPECT_ERROR(ObservationSpace::of<Mixed>(std::vector<FieldRange>{{"sped"}}), "Mixed", "did you mean 'speed'");
    EXPECT_ERROR(ObservationSpace::of<Mixed>(std::vector<FieldRange>{{"blip"}}), "unknown field");
    for (const double low : {1.0, 2.0, double{NAN}, -double{INFINITY}})
        EXPECT_ERROR(ObservationSpace::of<Mixed>(std::vector<FieldRange>{{"speed", low, 1}}), "cannot be from");
    EXPECT_ERROR(ActionSpace::of<Buttons>(), "Buttons.slot is an integer, and so needs a range");
    EXPECT_ERROR(ActionSpace::of<Buttons>(std::vector<FieldRange>{{"slot", 0, 1e30}}), "over 65536 values");
    EXPECT_ERROR(ActionSpace::of<Buttons>(std::vector<FieldRange>{{"slot", 0.2, 0.8}}), "no value in its range");
    EXPECT_ERROR(ActionSpace::of<Buttons>(std::vector<FieldRange>{{"slot", 1e20, 1e30}}), "no value in its range");
}

TEST(ActionSpace, ADiscreteOneCountsEachFieldsChoices) {
    const ActionSpace space = *ActionSpace::of<Buttons>(std::vector<FieldRange>{{"slot", -2, 1}});
    ASSERT_TRUE(space.is_discrete());
    EXPECT_EQ(space.numbers()[2].high, 3);
    const Buttons buttons = *decode<Buttons>(space, {1, 2, 0});
    EXPECT_EQ(std::tuple(buttons.jump, buttons.gear, buttons.slot), std::tuple(true, Gear::top, -2));
    EXPECT_ERROR(decode<Buttons>(space, {0, 3, 0}), "gear must be a whole number from 0 to 2, not 3");
    EXPECT_ERROR(decode<Buttons>(space, {0, 0, -1}), "slot", "not -1");
    EXPECT_ERROR(decode<Buttons>(space, {0.5, 0, 0}), "jump", "not 0.5");
}

TEST(ActionSpace, AContinuousOneClipsAndSharesOutItsChoices) {
    const ActionSpace space = *ActionSpace::of<Pedals>(std::vector<FieldRange>{{"throttle", 0, 8}});
    ASSERT_FALSE(space.is_discrete());
    const auto decoded = [&](std::vector<double> numbers) {
        const Pedals pedals = *decode<Pedals>(space, std::move(numbers));
        return std::tuple(pedals.throttle, pedals.horn, pedals.gear);
    };
    EXPECT_EQ(decoded({2.5, 0, 0}), std::tuple(2.5F, false, Gear::neutral));
    EXPECT_EQ(decoded({1e300, 0.01, 1}), std::tuple(8.0F, true, Gear::top));
    EXPECT_EQ(decoded({-1, -9, -1}), std::tuple(0.0F, false, Gear::reverse));
    EXPECT_ERROR(decode<Pedals>(space, {NAN, 0, 0}), "throttle is NaN");
    EXPECT_ERROR(decode<Pedals>(space, {0, 0, INFINITY}), "gear is infinite");
    EXPECT_ERROR(decode<Pedals>(space, {0, 1, -1}), "no horn in reverse");
}

TEST(Nearest, KeepsWhatAStableSortPutsFirst) {
    Random random(2);
    for (std::uint32_t count = 0; count < 40; ++count) {
        Nearest<std::uint32_t, 5> nearest;
        std::vector<std::pair<float, std::uint32_t>> all;
        for (std::uint32_t item = 1; item <= count; ++item) {
            all.emplace_back(static_cast<float>(random.below(12)), item);
            nearest.offer(all.back().first, item);
        }
        nearest.offer(NAN, 99);
        std::ranges::sort(all);
        all.resize(5);
        for (std::size_t i = 0; i < 5; ++i) EXPECT_EQ(nearest.items()[i], all[i].second);
    }
}

}  // namespace
