#include "whales/tally.hpp"

namespace whales {

using namespace shoal;

void Tally::add(vec3 center, std::span<const Position> places, std::span<const Velocity> speeds) {
    size_ += static_cast<std::uint32_t>(places.size());
    // The order of the rows has nothing to do with where the fish are, so the last eighth is a fair sample.
    for (std::size_t row = places.size() * 7 / 8; row < places.size(); ++row) {
        const vec3 offset = places[row].value - center;
        const float squared = glm::dot(offset, offset);
        if (!std::isfinite(squared)) continue;
        const float weight = squared < body_radius * body_radius ? 1 : 0.02F;
        offsets_ += offset * weight;
        velocities_ += speeds[row].value * weight;
        weights_ += weight;
        if (squared >= body_radius * body_radius / 4) continue;
        moments_ += vec4(offset * offset, offset.x * offset.z);
        ++core_;
    }
}

void Tally::report(Swarm& swarm) const {
    swarm.size = size_;
    if (weights_ == 0) return;
    swarm.center += offsets_ / weights_;
    swarm.drift = velocities_ / weights_;
}

float Tally::thickness() const {
    if (core_ < 8) return INFINITY;
    const vec4 mean = moments_ / core_;
    const float level = (mean.x + mean.z - glm::length(vec2(mean.x - mean.z, 2 * mean.w))) / 2;
    return std::sqrt(std::max(std::min(level, mean.y), 0.0F));
}

}  // namespace whales
