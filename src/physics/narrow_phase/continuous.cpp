#include "physics/narrow_phase/continuous.hpp"

#include "physics/narrow_phase/distance.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

/// A body may get this share of its inner radius deep into scenery before it is stopped.
constexpr float allowed_depth = 0.3F;

/// A body's motion over one tick: a translation, and a rotation vector about its centre of mass.
struct Motion {
    vec3 shift;
    vec3 turn;

    /// How far a point that is `radius` from the centre goes at most.
    float reach(float radius) const { return glm::length(shift) + std::min(glm::length(turn), 2.0F) * radius; }
};

WorldShape shrunk(WorldShape shape, float skin) {
    if (shape.kind == WorldShape::Kind::hull) {
        shape.half *= 1 - skin / shape.inner_radius();
    } else if (shape.kind <= WorldShape::Kind::capsule) {
        shape.radius -= skin;
    } else {
        shape.half -= skin;
    }
    return shape;
}

/// How far a shape's core reaches from the point that it turns about.
float radius_about(const WorldShape& shape, vec3 pivot) {
    return glm::length(shape.center - pivot) + shape.core_radius();
}

/// A bound on how far a point of a core goes as that turns about its center.
float sweep_of(const WorldShape& core, vec3 turn) {
    if (core.kind == WorldShape::Kind::hull) return glm::length(turn) * core.core_radius();
    float sweep = 0;
    for (int axis = 0; axis < 3; ++axis) {
        // A cylinder that spins about its own axis stays where it is.
        if (core.kind == WorldShape::Kind::cylinder && axis != 1) continue;
        const float half = core.kind == WorldShape::Kind::cylinder ? core.core_radius() : core.half[axis];
        sweep += glm::length(glm::cross(turn, core.axes[axis])) * half;
    }
    return sweep;
}

/// The part of a shape that must stay out of a piece. It is clear of the piece now, unless the shape's very center is
/// inside.
WorldShape core_of(const WorldShape& shape, const WorldShape& piece, bool overlaps) {
    const float inner = shape.inner_radius();
    float skin = allowed_depth * inner;
    if (overlaps) skin += std::max(0.05F * inner - shape_separation(shrunk(shape, skin), piece).distance, 0.0F);
    if (skin < 0.9F * inner) return shrunk(shape, skin);
    WorldShape ball = WorldShape::sphere(shape.center, 0, shape.planar);
    ball.radius = std::clamp(0.999F * shape_separation(ball, piece).distance, 0.0F, 0.1F * inner);
    return ball;
}

/// The share of a motion after which a shape gets too deep into a piece, or 1, by conservative advancement.
float free_share(const WorldShape& shape, vec3 pivot, const Motion& motion, const WorldShape& piece) {
    constexpr int max_steps = 48;
    const float reach = motion.reach(radius_about(shape, pivot));
    const float distance = shape_separation(shape, piece, reach).distance;
    if (distance + allowed_depth * shape.inner_radius() > reach) return 1;

    const WorldShape core = core_of(shape, piece, distance < 0);
    const vec3 arm = core.center - pivot;
    const float sweep = sweep_of(core, motion.turn) + glm::length(glm::cross(motion.turn, arm));
    WorldShape now = core;
    float share = 0;
    float near_enough = 0;
    for (int step = 0; step < max_steps; ++step) {
        const DistanceResult gap = shape_separation(now, piece);
        if (step == 0 && !(gap.distance > 0)) return 1;
        if (step == 0) near_enough = 0.2F * std::min(gap.distance, allowed_depth * shape.inner_radius());
        if (gap.distance <= near_enough) break;
        const float closing =
            glm::dot(motion.shift, gap.normal) +
            std::min(sweep, glm::length(glm::cross(motion.turn, gap.normal)) * radius_about(core, pivot));
        if (!(gap.distance < closing * (1 - share))) return 1;
        share += (gap.distance - near_enough / 2) / closing;
        const mat3 turned = sweep > 0 ? glm::mat3_cast(integrate_rotation(no_rotation, motion.turn * share)) : mat3(1);
        now.center = pivot + motion.shift * share + turned * arm;
        now.axes = turned * core.axes;
    }
    return share;
}

/// Cuts a body's motion short where one of its colliders first meets scenery: kinematic bodies in motion, or all the
/// rest. Returns whether there was any.
bool stop_body(const BroadPhase& broad, const SolverBodies& bodies, const BroadPhase::Mover& mover, bool at_moving) {
    const Proxy& own = *mover.proxy;
    const WorldShape& shape = own.shape;
    const vec3 pivot = bodies[mover.slot].center;
    BodyState& state = bodies.states()[mover.slot];
    const Bounds start = own.bounds().padded(Motion{vec3(0), state.delta_rotation}.reach(radius_about(shape, pivot)));
    std::pair<float, std::uint64_t> first(1, 0);
    Motion stopped{};
    broad.each_bystander(own.entry(start.swept(state.delta_position)), [&](const Proxy& other) {
        const Role role = bodies.role_of(other);
        if (role == Role::asleep || (role == Role::moving_kinematic) != at_moving || other.trigger ||
            !broad.may_meet(own, other))
            return;
        // The motion counts relative to the scenery's own, and a body that is stopped goes along with that.
        const std::uint32_t slot = bodies.active_slot_of(other);
        const BodyState& scenery = bodies.states()[slot];
        const vec3 offset = pivot - bodies[slot].center;
        const Motion carried{
            scenery.delta_position + (integrate_rotation(no_rotation, scenery.delta_rotation) * offset - offset),
            scenery.delta_rotation};
        const Motion relative{state.delta_position - carried.shift, state.delta_rotation - carried.turn};
        each_piece(other.shape, start.swept(relative.shift), [&](const WorldShape& piece, std::uint32_t /*part*/) {
            const std::pair hit(free_share(shape, pivot, relative, piece), other.key);
            if (!(hit < first)) return;
            first = hit;
            stopped = {carried.shift + relative.shift * hit.first, carried.turn + relative.turn * hit.first};
        });
    });
    if (first.first == 1) return false;
    state.delta_position = stopped.shift;
    state.delta_rotation = stopped.turn;
    return true;
}

/// Sweeps one mover if it has gone far for its size. Returns whether its body spins too fast for its contacts.
bool sweep_mover(const BroadPhase& broad, const SolverBodies& bodies, const BroadPhase::Mover& mover, float depth) {
    const WorldShape& shape = mover.proxy->shape;
    const BodyState& state = bodies.states()[mover.slot];
    const float reach =
        Motion{state.delta_position, state.delta_rotation}.reach(radius_about(shape, bodies[mover.slot].center));
    if (mover.proxy->trigger || !within_limit(reach) || reach + depth <= allowed_depth * shape.inner_radius())
        return false;
    // What holds still has the last word over what moves.
    bool is_stopped = bodies.count(Role::moving_kinematic) > 0 && stop_body(broad, bodies, mover, true);
    is_stopped |= stop_body(broad, bodies, mover, false);
    // The points of a contact move in straight lines, so a fast spin takes a body ever deeper into scenery.
    return is_stopped && depth > allowed_depth / 2 * shape.inner_radius();
}

}  // namespace

void stop_at_scenery(const BroadPhase& broad, const SolverBodies& bodies, std::span<const float> scenery_depths,
                     JobSystem& jobs) {
    const std::span<const BroadPhase::Mover> movers = broad.movers();
    jobs.parallel_for(movers.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (!movers[i].leads_body || bodies[movers[i].slot].role != Role::awake) continue;
            bool spins_too_fast = false;
            broad.each_mover_of_body(
                i, [&](std::size_t k) { spins_too_fast |= sweep_mover(broad, bodies, movers[k], scenery_depths[k]); });
            if (spins_too_fast) bodies.states()[movers[i].slot].spin *= 0.5F;
        }
    });
}

}  // namespace shoal::detail
