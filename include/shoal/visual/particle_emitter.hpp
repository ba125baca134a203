#pragma once

#include <shoal/visual/look.hpp>

#include <string>
#include <vector>

namespace shoal {

/// Makes particles at its entity's LocalToWorld, whose scale does not count. The particles fly on in the world, and are
/// presentation. Like a Look, an emitter is saved but not hashed.
struct ParticleEmitter {
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_keys = 8;
    static constexpr float max_lifetime = 600;

    /// Particles at once, when the emitter appears.
    int burst = 0;
    /// Particles in each second, and for each unit that the emitter moves.
    float rate = 0;
    float rate_over_distance = 0;
    /// Whether the emitter leaves a ribbon in place of particles. The curves then give its width and colour by age.
    bool trail = false;

    /// The least and the most seconds that a particle lives, and its least and greatest speed at birth.
    vec2 lifetime{1};
    vec2 speed{1};
    /// Particles leave within the angle `spread` of `direction`, which is in the entity's space. Pi is all directions.
    vec3 direction{0, 1, 0};
    float spread = 0.4F;
    /// Particles start within this distance of the emitter.
    float radius = 0;
    /// An acceleration, in the world.
    vec3 gravity{0};
    /// The rate at which speed is lost, as a share of it in each second.
    float drag = 0;
    /// The fastest that a particle rolls, in radians a second. If it is over 0, each also starts at a random angle.
    float spin = 0;

    /// Curves over a particle's life, as up to `max_keys` evenly spaced keys: its width, and its sRGB colour and alpha.
    std::vector<float> size{0.1F};
    std::vector<vec4> color{vec4(1), vec4(1, 1, 1, 0)};
    /// The share by which each particle's size may differ.
    float size_variation = 0;
    /// Multiplies the colour's light. Over 1, a particle blooms.
    float brightness = 1;
    /// Draws a particle as a streak that is as long as it flies in so many seconds.
    float stretch = 0;
    /// The name of a Texture in the Assets. With none, a particle is a soft dot.
    std::string texture = {};
    /// `add` for fire and sparks, or `mix` for smoke and debris.
    Blend blend = Blend::add;
    /// A particle fades out over this distance before a surface behind it, so that it shows no edge there.
    float softness = 0.2F;

    Status shoal_validate() const;
};
SHOAL_REFLECT(ParticleEmitter, burst, rate, rate_over_distance, trail, lifetime, speed, direction, spread, radius,
              gravity, drag, spin, size, color, size_variation, brightness, stretch, texture, blend, softness);

}  // namespace shoal
