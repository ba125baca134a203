#pragma once

#include <shoal/visual/particle_emitter.hpp>

#include <span>

// The particles that a rendering backend draws. A game needs none of this.
namespace shoal {

/// A particle's birth, from which its whole flight follows, so that nothing is updated or uploaded as it flies. In a
/// trail it is one segment of the ribbon.
struct ParticleBirth {
    /// The steps of `born` in a second. The count wraps.
    static constexpr double steps_per_second = 8192;

    vec3 position;
    std::uint32_t born;
    /// For a segment, the way from `position` back to its older end.
    vec3 velocity;
    /// In seconds. A cancelled particle has 0.
    float lifetime;
    /// The factor of its size, its first angle, its rate of spin, and 0. For a segment: the direction of the one
    /// before, and how many seconds older its older end is.
    vec4 shape;
};

/// All particles that look and fly alike, whichever emitter has made them, as a ring buffer. Particles are numbered in
/// the order of their birth, and number n lies at `n % ring().size()`.
class ParticlePool {
public:
    /// Beyond this many, the oldest particles give way.
    static constexpr std::size_t max_particles = std::size_t{1} << 20;

    explicit ParticlePool(ParticleEmitter style) : style_(std::move(style)) {}

    /// The emitter that has made the first particle. Its fields of birth mean nothing here.
    const ParticleEmitter& style() const { return style_; }
    /// Whether an emitter's particles look and fly like these.
    bool suits(const ParticleEmitter& emitter) const;

    std::span<const ParticleBirth> ring() const { return ring_; }
    /// The numbers of the oldest particle that may be alive, and of the next to be born.
    std::uint64_t begin() const { return begin_; }
    std::uint64_t end() const { return end_; }
    /// A number that changes when anything but a birth has changed the ring.
    std::uint64_t revision() const { return revision_; }

    void add(const ParticleBirth& particle);
    /// Ends the particles with numbers from `first` up to `end`.
    void cancel(std::uint64_t first, std::uint64_t end);
    /// Drops the oldest particles, as far as they are dead at this step.
    void drop_dead(std::uint32_t now);

private:
    ParticleBirth& at(std::uint64_t number) { return ring_[number & (ring_.size() - 1)]; }

    ParticleEmitter style_;
    std::vector<ParticleBirth> ring_;
    std::uint64_t begin_ = 0;
    std::uint64_t end_ = 0;
    std::uint64_t revision_ = 0;
};

}  // namespace shoal
