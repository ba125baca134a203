#pragma once

#include <shoal/math/random.hpp>
#include <shoal/visual/particles.hpp>

namespace shoal::detail {

/// A time of the particles' clock, in the steps of `ParticleBirth::born`.
inline std::uint32_t to_steps(double seconds) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::floor(seconds * ParticleBirth::steps_per_second)));
}

/// Where an emitter was when it last emitted, and what it has left over from then.
struct EmitterTrack {
    vec3 position{0};
    double time = 0;
    /// The part of a particle that is owed.
    double remainder = 0;
    /// The direction of a trail's last segment, or zero.
    vec3 heading{0};
};

/// Gives birth to the particles of one emitter, at one time of the clock. The emitter must be valid.
class Emission {
public:
    /// `direction` is in the world.
    Emission(const ParticleEmitter& emitter, vec3 direction, double now, ParticlePool& pool, Random& random);

    void burst(const Burst& burst);
    /// Emits what is due on the way from `track` to `position`, spread evenly over that way and its time.
    void advance(EmitterTrack& track, vec3 position);

private:
    void emit(vec3 position, double born, float scale);
    void extend_trail(EmitterTrack& track, vec3 position);

    const ParticleEmitter& emitter_;
    mat3 axes_;
    float cos_spread_;
    double now_;
    ParticlePool& pool_;
    Random& random_;
};

}  // namespace shoal::detail
