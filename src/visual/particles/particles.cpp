#include <shoal/visual/particles.hpp>

#include <shoal/app/time.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "visual/particles/emission.hpp"
#include "visual/shown_components.hpp"

namespace shoal {

class Particles::State {
public:
    struct QueuedBurst {
        ParticleEmitter emitter;
        Burst burst;
        Cause cause;
    };

    void update(const World& world, float lag) {
        const Time& time = world.singleton<Time>();
        const double shown = std::max(time.elapsed() - double{lag * time.dt}, 0.0);
        const double step = shown - std::exchange(shown_at_, shown);
        // A load or a rewind shows another moment, to which these particles do not belong.
        if (step < -rollback_seconds) clear();
        before_ = std::exchange(clock, clock + std::max(step, 0.0));
        ++frame_;

        problems.clear();
        for (const std::shared_ptr<ParticlePool>& pool : pools) pool->drop_dead(detail::to_steps(clock));
        emitters_.each(world, [&](Entity entity, bool is_local, const ParticleEmitter& emitter, const mat4x3& matrix) {
            if (is_valid(emitter, matrix[3] + matrix[1])) run(emitter, matrix, memory_of(entity, is_local, matrix[3]));
        });
        for (const QueuedBurst& each : queued) let_off(each);
        queued.clear();
        forget_the_past(world);
    }

    void cancel(Cause cause) {
        std::erase_if(queued, [&](const QueuedBurst& each) { return each.cause == cause; });
        const auto [first, end] = doubtful_.equal_range(cause);
        for (auto each = first; each != end; ++each) each->second.pool->cancel(each->second.first, each->second.end);
        doubtful_.erase(first, end);
    }

    void clear() {
        for (const std::shared_ptr<ParticlePool>& pool : pools) pool->cancel(pool->begin(), pool->end());
        for (auto& memories : memories_) {
            for (auto& [index, memory] : memories) memory.has_jumped = true;
        }
    }

    std::vector<QueuedBurst> queued;
    std::vector<std::shared_ptr<ParticlePool>> pools;
    std::vector<std::string> problems;
    /// Simulated seconds that never run backwards.
    double clock = 0;

private:
    /// No rollback goes further back than this.
    static constexpr double rollback_seconds = 1;
    /// An emitter that has moved faster than this has been teleported, and leaves nothing along the way.
    static constexpr double top_speed = 2000;

    struct Memory {
        Entity entity;
        detail::EmitterTrack track;
        std::shared_ptr<ParticlePool> pool = {};
        std::uint64_t seen_in = 0;
        /// Whether the emitter has not come from the end of its track.
        bool has_jumped = false;
    };

    /// The particles of a predicted event.
    struct DoubtfulBurst {
        std::shared_ptr<ParticlePool> pool;
        std::uint64_t first;
        std::uint64_t end;
    };

    bool is_valid(const ParticleEmitter& emitter, vec3 place) {
        const Status valid = emitter.shoal_validate();
        if (!valid) {
            std::string problem = "a ParticleEmitter is left out: " + valid.error().message;
            if (std::ranges::count(problems, problem) == 0) problems.push_back(std::move(problem));
        }
        return valid && std::isfinite(glm::length(place));
    }

    std::shared_ptr<ParticlePool> pool_for(const ParticleEmitter& emitter) {
        const auto found = std::ranges::find_if(pools, [&](const auto& pool) { return pool->suits(emitter); });
        return found != pools.end() ? *found : pools.emplace_back(std::make_shared<ParticlePool>(emitter));
    }

    Memory& memory_of(Entity entity, bool is_local, vec3 position) {
        Memory& memory = memories_[is_local ? 1 : 0][entity.index];
        // The first picture may come late, as a screenshot does, and its streams have run all along.
        if (memory.entity != entity) memory = {entity, {position, frame_ == 1 ? before_ : clock}};
        return memory;
    }

    void run(const ParticleEmitter& emitter, const mat4x3& matrix, Memory& memory) {
        if (!memory.pool || !memory.pool->suits(emitter)) memory.pool = pool_for(emitter);
        detail::Emission emission(emitter, mat3(matrix) * emitter.direction, clock, *memory.pool, random_);
        if (memory.seen_in == 0) {
            emission.burst({.position = matrix[3], .age = static_cast<float>(clock - memory.track.time)});
        } else if (memory.seen_in + 1 != frame_ || memory.has_jumped ||
                   glm::distance(memory.track.position, matrix[3]) > top_speed * std::max(clock - before_, 0.1)) {
            memory.track = {matrix[3], clock};
        }
        emission.advance(memory.track, matrix[3]);
        memory.seen_in = frame_;
        memory.has_jumped = false;
    }

    void let_off(const QueuedBurst& each) {
        const auto& [emitter, burst, cause] = each;
        if (!is_valid(emitter, burst.position)) return;
        const std::shared_ptr<ParticlePool> pool = pool_for(emitter);
        const std::uint64_t first = pool->end();
        detail::Emission(emitter, burst.direction == vec3(0) ? emitter.direction : burst.direction, clock, *pool,
                         random_)
            .burst(burst);
        if (cause != Cause()) doubtful_.insert({cause, {pool, first, pool->end()}});
    }

    void forget_the_past(const World& world) {
        // An entity that is gone may come back by a rollback, and must not burst again. One that waits in a pool must.
        std::erase_if(memories_[0], [&](const auto& each) {
            const Memory& memory = each.second;
            return memory.seen_in != frame_ &&
                   (world.alive(memory.entity) || clock - memory.track.time > rollback_seconds);
        });
        std::erase_if(memories_[1], [&](const auto& each) { return each.second.seen_in != frame_; });
        std::erase_if(doubtful_, [](const auto& each) { return each.second.end <= each.second.pool->begin(); });
        std::erase_if(pools, [](const auto& pool) { return pool->begin() == pool->end() && pool.use_count() == 1; });
    }

    detail::ShownComponents<ParticleEmitter> emitters_;
    /// What is known of the emitters of the simulation and of the local objects, by the entity's index.
    std::array<std::unordered_map<std::uint32_t, Memory>, 2> memories_;
    std::multimap<Cause, DoubtfulBurst> doubtful_;
    Random random_;
    std::uint64_t frame_ = 0;
    /// The clock at the frame before, and the simulation's time at this one.
    double before_ = 0;
    double shown_at_ = 0;
};

Particles::Particles() : state_(std::make_unique<State>()) {}
Particles::Particles(Particles&& other) noexcept = default;
Particles& Particles::operator=(Particles&& other) noexcept = default;
Particles::~Particles() = default;

void Particles::queue(const ParticleEmitter& emitter, const Burst& burst, Cause cause) {
    state_->queued.push_back({emitter, burst, cause});
}

void Particles::cancel(Cause cause) { state_->cancel(cause); }

void Particles::clear() {
    state_->queued.clear();
    state_->clear();
}

void Particles::update(const World& world, float lag) { state_->update(world, lag); }

std::span<const std::shared_ptr<ParticlePool>> Particles::pools() const { return state_->pools; }

std::uint32_t Particles::now() const { return detail::to_steps(state_->clock); }

std::span<const std::string> Particles::problems() const { return state_->problems; }

}  // namespace shoal
