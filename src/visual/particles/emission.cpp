#include "visual/particles/emission.hpp"

#include <shoal/math.hpp>

#include <algorithm>

namespace shoal::detail {

Emission::Emission(const ParticleEmitter& emitter, vec3 direction, double now, ParticlePool& pool, Random& random)
    : emitter_(emitter),
      axes_(glm::mat3_cast(math::look_rotation(math::normalize_or(direction, {0, 1, 0})))),
      cos_spread_(math::cos(emitter.spread)),
      now_(now),
      pool_(pool),
      random_(random) {}

void Emission::burst(const Burst& burst) {
    if (emitter_.trail || !(burst.age < emitter_.lifetime.y)) return;
    for (int i = 0; i < emitter_.burst; ++i) emit(burst.position, now_ - std::max(burst.age, 0.0F), burst.scale);
}

void Emission::advance(EmitterTrack& track, vec3 position) {
    if (emitter_.trail) return extend_trail(track, position);
    const double seconds = now_ - track.time;
    const double due = emitter_.rate * seconds + emitter_.rate_over_distance * glm::distance(track.position, position);
    const double count = std::floor(track.remainder + due);
    // After a long gap, most would be dead already, or pushed out by the rest.
    const double living = seconds > emitter_.lifetime.y ? due * emitter_.lifetime.y / seconds + 1 : count;
    const auto born = static_cast<std::size_t>(std::min({count, living, double{ParticlePool::max_particles}}));
    for (std::size_t later = born; later-- > 0;) {
        const double share = std::clamp((count - static_cast<double>(later) - track.remainder) / due, 0.0, 1.0);
        emit(glm::mix(track.position, position, static_cast<float>(share)), track.time + share * seconds, 1);
    }
    track = {position, now_, track.remainder + due - count};
}

void Emission::emit(vec3 position, double born, float scale) {
    // Heights that are even along the axis are even over the sphere's cap.
    const float along = random_.uniform(cos_spread_, 1);
    const float around = random_.uniform(0, 2 * math::pi);
    const float aside = std::sqrt(std::max(1 - along * along, 0.0F));
    const vec3 way = axes_ * vec3(aside * std::cos(around), aside * std::sin(around), along);
    if (emitter_.radius > 0) position += random_.direction() * (emitter_.radius * scale * std::cbrt(random_.uniform()));
    pool_.add({position,
               to_steps(born),
               way * (scale * random_.uniform(emitter_.speed.x, emitter_.speed.y)),
               random_.uniform(emitter_.lifetime.x, emitter_.lifetime.y),
               {scale * (1 + emitter_.size_variation * random_.uniform(-1, 1)),
                emitter_.spin > 0 ? random_.uniform(0, 2 * math::pi) : 0, emitter_.spin * random_.uniform(-1, 1), 0}});
}

void Emission::extend_trail(EmitterTrack& track, vec3 position) {
    const vec3 back = track.position - position;
    const vec3 heading = math::normalize_or(-back, vec3(0));
    if (heading == vec3(0)) return void(track.time = now_);
    const vec3 before = track.heading == vec3(0) ? heading : track.heading;
    pool_.add({position, to_steps(now_), back, emitter_.lifetime.y, {before, now_ - track.time}});
    track = {position, now_, 0, heading};
}

}  // namespace shoal::detail
