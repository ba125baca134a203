#pragma once

#include <shoal/physics/collider.hpp>

#include <memory>

namespace bench {

using namespace shoal;

inline constexpr float tick_seconds = 1.0F / 60;
inline constexpr float walker_radius = 0.3F;
inline constexpr float walker_height = 1.8F;
inline constexpr float step_height = 0.4F;
inline constexpr float max_slope = 0.8F;

struct Block {
    vec3 center;
    vec3 size;
    quat rotation;
};

struct Walker {
    /// The centre of the capsule.
    vec3 start;
    vec3 velocity;
};

/// Stairs and slopes, as boxes or as one mesh, and those who walk over them.
struct Course {
    std::vector<Block> blocks;
    CollisionMesh mesh;
    std::vector<Walker> walkers;
};

/// One engine's characters on a Course.
class Crowd {
public:
    virtual ~Crowd() = default;

    virtual void tick() = 0;
    virtual vec3 position(std::size_t walker) const = 0;
    virtual bool is_grounded(std::size_t walker) const = 0;
};

std::unique_ptr<Crowd> on_jolt(const Course& course);

}  // namespace bench
