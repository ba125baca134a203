#include "whales/state.hpp"

#include <algorithm>
#include <numeric>

namespace whales {
namespace {

using namespace shoal;

bool is_within(float value, float most) { return std::abs(value) <= most; }

bool is_valid(const Helm& helm) {
    return is_within(helm.steer.x, 1) && is_within(helm.steer.y, 1) && is_within(helm.pace, 1);
}

}  // namespace

Status Helm::shoal_validate() const {
    return is_valid(*this) ? Status() : Error{"steer and pace must be from -1 to 1"};
}

void Players::seat(std::size_t place, const Player& player) {
    if (place >= places.size()) places.resize(place + 1);
    places[place] = player;
}

Status Players::shoal_validate() const {
    if (places.size() > max_whales) return Error{"there are 64 places at most"};
    // NOLINTNEXTLINE(readability-qualified-auto): it is a pointer only in some libraries.
    const auto wrong = std::ranges::find_if_not(places, is_valid, &Player::helm);
    return wrong == places.end() ? Status() : wrong->helm.shoal_validate();
}

Status Ocean::shoal_validate() const {
    if (fish < 0 || fish > 1'000'000) return Error{"fish must be from 0 to 1000000"};
    if (bots < 0 || bots > max_bots) return Error{"bots must be from 0 to 8"};
    if (seconds < 1 || seconds > 3600) return Error{"seconds must be from 1 to 3600"};
    return {};
}

std::uint64_t Round::score() const { return std::accumulate(scores.begin(), scores.end(), std::uint64_t{0}); }

Status Round::shoal_validate() const {
    if (std::isfinite(seconds) && extent >= 0 && extent <= 2000) return {};
    return Error{"seconds must be finite, and extent from 0 to 2000"};
}

Status Swarm::shoal_validate() const {
    if (full > largest) return Error{"full must be 500 at most"};
    if (is_within(glm::length(center) + glm::length(drift) + std::abs(yaw) + std::abs(spent), 1e9F)) return {};
    return Error{"its numbers must be finite"};
}

vec3 Whale::heading() const { return math::direction_of(yaw, pitch); }

quat Whale::rotation() const {
    return math::angle_axis(yaw, {0, 1, 0}) * math::angle_axis(math::pi / 2 - pitch, {1, 0, 0}) *
           math::angle_axis(bank, {0, 1, 0});
}

Status Whale::shoal_validate() const {
    if (place >= max_whales) return Error{"place must be from 0 to 63"};
    const auto numbers = {yaw, pitch, bank, stroke, breath, since_puff, since_lunge};
    if (is_valid(helm) && std::ranges::all_of(numbers, [](float value) { return is_within(value, 1000); })) return {};
    return Error{"its numbers must be within 1000 of 0, and those of its helm within 1"};
}

}  // namespace whales
