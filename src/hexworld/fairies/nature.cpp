#include <shoal/hexworld/nature.hpp>

#include <shoal/math/trig.hpp>

#include <cmath>

#include "hexworld/fairies/builtin_fairies.hpp"
#include "hexworld/state.hpp"

namespace shoal {
namespace detail::hex {
namespace {

/// A field of Nature as a setting, with its range and help text.
struct NatureSetting {
    std::string_view name;
    std::variant<int Nature::*, float Nature::*> field;
    float min;
    float max;
    std::string_view help;
};

constexpr float longest_period = 1'000'000;

constexpr NatureSetting nature_settings[] = {
    {"sun_every", &Nature::sun_every, 0, longest_period, "steps between turns of sun, night and cooling; 0 for none"},
    {"heat_every", &Nature::heat_every, 0, longest_period, "the same, of conduction"},
    {"rise_every", &Nature::rise_every, 0, longest_period, "of evaporation and lifting"},
    {"mix_every", &Nature::mix_every, 0, longest_period, "of drifting through air and seeping through soil"},
    {"condense_every", &Nature::condense_every, 0, longest_period, "of fog, cloud and rain forming"},
    {"freeze_every", &Nature::freeze_every, 0, longest_period, "of freezing and melting"},
    {"fall_every", &Nature::fall_every, 0, longest_period, "of water falling"},
    {"spread_every", &Nature::spread_every, 0, longest_period, "of water spreading"},
    {"level_every", &Nature::level_every, 0, longest_period, "of joined water finding one level"},
    {"sand_every", &Nature::sand_every, 0, longest_period, "of sand falling"},
    {"grass_every", &Nature::grass_every, 0, longest_period, "of grass growing and dying"},
    {"air_celsius", &Nature::air_celsius, Block::coldest, Block::hottest, "what open air tends to, in air_layer"},
    {"air_layer", &Nature::air_layer, 0, HexGrid::layers - 1, "the layer of air_celsius"},
    {"lapse", &Nature::lapse, -1, 1, "how many degrees colder each layer higher is"},
    {"day", &Nature::day, 0, 1e9F, "steps in a day; with 0 it is always noon"},
    {"sun", &Nature::sun, 0, 60, "degrees that the ground is over the air at noon"},
    {"night", &Nature::night, 0, 60, "degrees that it is under the air at midnight"},
    {"evaporation", &Nature::evaporation, 0, 4, "255ths of a block in a turn, at 20 degrees"},
    {"lift", &Nature::lift, 0, 4, "the most that warm air hands up in a turn"},
    {"cloud_celsius", &Nature::cloud_celsius, Block::coldest, Block::hottest, "cloud gathers in air this cold"},
    {"rain", &Nature::rain, 0, 1, "the chance in a turn that a heavy cloud rains"},
    {"growth", &Nature::growth, 0, 1, "the chance in a turn that grass grows or dies"},
    {"levelling", &Nature::levelling, 0, Block::max_amount, "the most that a surface moves in a turn"},
};

int out_of_65536(float share) { return static_cast<int>(std::lround(share * 65536)); }

}  // namespace

FixedPointRates::FixedPointRates(const Nature& nature)
    : cloud_heat(heat_at(nature.cloud_celsius)),
      evaporation(out_of_65536(nature.evaporation / 40)),
      lift(nature.lift),
      rain(out_of_65536(nature.rain)),
      growth(out_of_65536(nature.growth)) {
    for (int y = 0; y < HexGrid::layers; ++y)
        air[y] = static_cast<std::uint8_t>(
            heat_at(nature.air_celsius - nature.lapse * static_cast<float>(y - nature.air_layer)));
}

int warmth_at(const Nature& nature, std::uint64_t age) {
    const float height = nature.sun_height(age);
    return static_cast<int>(std::lround(2 * height * (height > 0 ? nature.sun : nature.night)));
}

}  // namespace detail::hex

Nature Nature::still() {
    Nature nature;
    for (const detail::hex::BuiltinFairy& builtin : detail::hex::builtin_fairies) nature.*builtin.every = 0;
    return nature;
}

int Nature::saturation(Block block) { return std::clamp(detail::hex::heat_of(block) / 4 - 18, 2, 20); }

float Nature::sun_height(std::uint64_t age) const {
    if (day <= 0) return 1;
    return math::sin(2 * math::pi * (static_cast<float>(age % day) / static_cast<float>(day) + 0.125F));
}

void Nature::add_to(Settings& settings) {
    for (const detail::hex::NatureSetting& setting : detail::hex::nature_settings) {
        const auto add = [&]<class T>(T Nature::* field) {
            settings.add(detail::concat({"fairies.", setting.name}), this->*field, T(setting.min), T(setting.max),
                         setting.help);
        };
        std::visit(add, setting.field);
    }
}

Status Nature::shoal_validate() const {
    for (const detail::hex::NatureSetting& setting : detail::hex::nature_settings) {
        const float value = std::visit([&](auto field) { return static_cast<float>(this->*field); }, setting.field);
        if (!(value >= setting.min && value <= setting.max))
            return Error{
                detail::concat({setting.name, " must be from ", setting.min, " to ", setting.max, ", not ", value})};
    }
    return {};
}

}  // namespace shoal
