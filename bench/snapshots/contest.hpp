#pragma once

#include <shoal/transform/components.hpp>

#include <chrono>
#include <functional>
#include <memory>

namespace bench {

inline constexpr std::size_t entity_count = 100'000;

/// Every entity has a Position and a Velocity. A fish has what a boid does. In a mixed world, each has its own choice
/// of the other four components, which makes 16 archetypes.
enum class Workload : std::uint8_t { movers, fish, mixed };

/// Which of Acceleration, Rotation, Scale and LocalToWorld an entity has, as bits.
inline unsigned extras_of(Workload workload, std::size_t index) {
    return workload == Workload::movers ? 0 : workload == Workload::fish ? 15 : shoal::mix_bits(index) % 16;
}

/// A world of one workload, and somewhere to keep a copy of it.
class Entrant {
public:
    virtual ~Entrant() = default;
    virtual void capture() = 0;
    virtual void restore() = 0;
    /// Moves every entity, destroys one in a hundred, and makes as many, as the ticks before a rollback would.
    virtual void play() = 0;
    /// A checksum of the ids and positions, to show that a restore has undone `play`.
    virtual std::uint64_t checksum() = 0;
};

inline std::uint64_t checksum_term(std::uint64_t id, const shoal::Position& position) {
    return shoal::mix_bits(id << 32 ^ static_cast<std::uint64_t>(position.value.x));
}

inline double seconds_for(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::unique_ptr<Entrant> make_entt(Workload workload);

void measure_debugger();

}  // namespace bench
