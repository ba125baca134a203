#include <shoal/core/float_mode.hpp>
#include <shoal/hexworld/probes.hpp>

#include <cmath>

namespace shoal {
namespace {

// The character controller's tuning, in metres and seconds. A jump clears one layer.
constexpr float walker_gravity = 26;
constexpr float jump_speed = 8.4F;
constexpr float terminal_speed = 60;
constexpr float waist = 0.6F;

/// Exponential smoothing from `from` towards `to`, with a time constant of `seconds`.
vec3 smoothed(vec3 from, vec3 to, float seconds, float dt) { return from + (to - from) * std::min(dt / seconds, 1.0F); }

/// One substep of `walk_body`. Returns the body's new position.
vec3 walk_substep(const HexWorld& world, const UprightBody& body, Walker& walker, vec3 position, vec3 wish, float dt) {
    const vec3 horizontal(wish.x, 0, wish.z);
    vec3& velocity = walker.velocity;
    walker.swims = under_water(world, position + vec3(0, waist, 0));
    if (walker.swims) {
        velocity = smoothed(velocity, 0.6F * horizontal + vec3(0, 4 * wish.y - 0.8F, 0), 0.25F, dt);
    } else {
        const float fall = walker.on_ground && wish.y > 0.5F ? jump_speed : velocity.y - walker_gravity * dt;
        velocity = smoothed(velocity, horizontal, walker.on_ground ? 0.07F : 0.2F, dt);
        velocity.y = std::max(fall, -terminal_speed);
    }

    const Slide slid = slide_body(world, body, position, velocity * dt);
    walker.on_ground = slid.floor;
    if (slid.floor || slid.ceiling) velocity.y = 0;

    // Auto-jump: the land is all steps, so the body hops up any that it walks into, and out of the water.
    const float speed = glm::length(horizontal);
    if (!slid.wall || !(slid.floor || walker.swims) || speed == 0) return slid.position;
    const auto is_clear = [&](float lift) {
        const Slide lifted = slide_body(world, body, slid.position, {0, lift, 0});
        return !slide_body(world, body, lifted.position, horizontal * (0.3F / speed)).wall;
    };
    if (!is_clear(0) && is_clear(walker.swims ? 1.9F : 1.1F)) velocity.y = jump_speed;
    return slid.position;
}

}  // namespace

bool under_water(const HexWorld& world, vec3 point) {
    const DefaultFloatMode float_mode;
    const ivec3 cell = world.grid().cell_at(point);
    const Block block = world.block(cell);
    if (block.kind() != BlockKind::water) return false;
    return (point.y - std::floor(point.y)) * Block::max_amount < static_cast<float>(block.amount()) ||
           world.block(cell + ivec3(0, 1, 0)).kind() == BlockKind::water;
}

vec3 walk_body(const HexWorld& world, const UprightBody& body, Walker& walker, vec3 position, vec3 wish, float dt) {
    const DefaultFloatMode float_mode;
    // In a longer substep a jump would clear two layers.
    constexpr float longest_substep = 0.101F;
    const int substeps = dt > longest_substep ? 1 + static_cast<int>(std::min(dt, 100.0F) / longest_substep) : 1;
    for (int i = 0; i < substeps; ++i)
        position = walk_substep(world, body, walker, position, wish, dt / static_cast<float>(substeps));
    return position;
}

}  // namespace shoal
