#include <shoal/visual/particle_pool.hpp>

#include <shoal/core/result.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace shoal {

Status ParticleEmitter::shoal_validate() const {
    constexpr float most = ParticlePool::max_particles;
    const auto is_within = [](float value, float low, float high) { return value >= low && value <= high; };
    if (!is_within(static_cast<float>(burst), 0, most) || !is_within(rate, 0, most) ||
        !is_within(rate_over_distance, 0, most))
        return Error{"burst, rate and rate_over_distance must be from 0 to 1048576"};
    if (!(lifetime.x > 0) || !is_within(lifetime.y, lifetime.x, max_lifetime))
        return Error{"lifetime is the least and the most seconds, which must be over 0 and up to 600"};
    if (!(speed.x <= speed.y)) return Error{"speed is the least and then the greatest"};
    if (!is_within(spread, 0, 3.1416F)) return Error{"spread is in radians, and must be from 0 to 3.14"};
    if (size.empty() || color.empty() || std::max(size.size(), color.size()) > max_keys)
        return Error{detail::concat({"size and color must have from 1 to ", max_keys, " keys"})};
    if (!is_within(size_variation, 0, 1)) return Error{"size_variation must be from 0 to 1"};
    if (blend != Blend::add && blend != Blend::mix) return Error{"blend must be add or mix"};
    if (!(std::min({radius, drag, spin, brightness, stretch, softness, std::ranges::min(size)}) >= 0))
        return Error{"radius, drag, spin, size, brightness, stretch and softness cannot be negative"};
    float sum = radius + drag + spin + brightness + stretch + softness + speed.x + speed.y +
                glm::dot(direction + gravity, vec3(1));
    for (const float key : size) sum += key;
    for (const vec4 key : color) sum += glm::dot(key, vec4(1));
    return std::isfinite(sum) ? Status() : Error{"its numbers must be finite"};
}

bool ParticlePool::suits(const ParticleEmitter& emitter) const {
    const auto looks = [](const ParticleEmitter& each) {
        return std::tie(each.trail, each.gravity, each.drag, each.brightness, each.stretch, each.blend, each.softness,
                        each.size, each.color, each.texture);
    };
    return looks(style_) == looks(emitter);
}

void ParticlePool::add(const ParticleBirth& particle) {
    if (end_ - begin_ == max_particles) ++begin_;
    if (end_ - begin_ == ring_.size()) {
        std::vector<ParticleBirth> larger(std::max<std::size_t>(2 * ring_.size(), 64));
        for (std::uint64_t number = begin_; number < end_; ++number) larger[number & (larger.size() - 1)] = at(number);
        ring_ = std::move(larger);
        ++revision_;
    }
    at(end_++) = particle;
}

void ParticlePool::cancel(std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t number = std::max(first, begin_); number < end; ++number) at(number).lifetime = 0;
    ++revision_;
}

void ParticlePool::drop_dead(std::uint32_t now) {
    const auto is_dead = [&](const ParticleBirth& particle) {
        return static_cast<float>(now - particle.born) >=
               particle.lifetime * static_cast<float>(ParticleBirth::steps_per_second);
    };
    while (begin_ < end_ && is_dead(at(begin_))) ++begin_;
}

}  // namespace shoal
