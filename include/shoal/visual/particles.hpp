#pragma once

#include <shoal/ecs/events.hpp>
#include <shoal/visual/particle_pool.hpp>

#include <memory>

namespace shoal {

class World;

/// Where and how a burst of particles goes off.
struct Burst {
    vec3 position{0};
    /// Takes the place of the emitter's direction, unless it is zero.
    vec3 direction{0};
    /// Multiplies the particles' sizes and speeds, and the emitter's radius.
    float scale = 1;
    /// The simulated seconds since it has gone off.
    float age = 0;
};

/// Singleton: the particles of all emitters, and of bursts that have no entity. They live by simulated time, so a pause
/// stops them, but no hash, snapshot or save has them. Only presentation systems should take this singleton.
class Particles {
public:
    static constexpr bool shoal_transient = true;

    Particles();
    Particles(Particles&& other) noexcept;
    Particles& operator=(Particles&& other) noexcept;
    ~Particles();

    /// Lets off an emitter's `burst` once, in this frame.
    void burst(const ParticleEmitter& emitter, const Burst& burst) { queue(emitter, burst, {}); }

    /// Lets off the burst of an event: once, however often a rollback runs its tick, and takes it back if the event is
    /// cancelled. Call it with each update of the event.
    template <class T>
    void burst(const EventUpdate<T>& update, const ParticleEmitter& emitter, const Burst& burst) {
        const Cause cause{type_info<T>.hash, update.id};
        if (update.status == EventStatus::cancelled) return cancel(cause);
        if (update.is_new) queue(emitter, burst, update.status == EventStatus::predicted ? cause : Cause());
    }

    /// Ends all particles, as a new level may want.
    void clear();

    // The rest is for a rendering backend.

    /// Moves the clock on to this frame's picture, and lets the world's emitters emit. `lag` is how far the picture is
    /// behind the last tick, in ticks. The world must have the VisualPlugin.
    void update(const World& world, float lag);
    std::span<const std::shared_ptr<ParticlePool>> pools() const;
    /// The clock, in the steps of `ParticleBirth::born`.
    std::uint32_t now() const;
    /// A sentence for each way in which an emitter of the last update was wrong.
    std::span<const std::string> problems() const;

private:
    /// The type and the id of the event that has caused a burst, while that may be cancelled.
    using Cause = std::pair<std::uint64_t, std::uint64_t>;
    class State;

    void queue(const ParticleEmitter& emitter, const Burst& burst, Cause cause);
    void cancel(Cause cause);

    std::unique_ptr<State> state_;
};

}  // namespace shoal
