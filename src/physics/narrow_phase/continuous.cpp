#include "physics/narrow_phase/continuous.hpp"

#include "physics/narrow_phase/distance.hpp"
#include "physics/shapes/triangle_mesh.hpp"

namespace shoal::detail {
namespace {

/// A body may get this share of its inner radius deep into scenery before it is stopped.
constexpr float allowed_depth = 0.3F;

/// A body's motion over one tick: a translation, and a rotation vector.
struct Motion {
    vec3 shift;
    vec3 turn;

    /// How far a point that is `radius` from the origin goes at most.
    float reach(float radius) const { return glm::length(shift) + std::min(glm::length(turn), 2.0F) * radius; }
};

WorldShape shrunk(WorldShape shape, float skin) {
    if (shape.kind == WorldShape::Kind::box) {
        shape.half -= skin;
    } else {
        shape.radius -= skin;
    }
    return shape;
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
float free_share(const WorldShape& shape, const Motion& motion, const WorldShape& piece) {
    constexpr int max_steps = 48;
    const float reach = motion.reach(glm::length(shape.half));
    const float distance = shape_separation(shape, piece, reach).distance;
    if (distance + allowed_depth * shape.inner_radius() > reach) return 1;

    const WorldShape core = core_of(shape, piece, distance < 0);
    // No point of the core is further than this from the axis of the turn, times its angle.
    float sweep = 0;
    for (int axis = 0; axis < 3; ++axis)
        sweep += glm::length(glm::cross(motion.turn, core.axes[axis])) * core.half[axis];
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
            std::min(sweep, glm::length(glm::cross(motion.turn, gap.normal)) * glm::length(core.half));
        if (!(gap.distance < closing * (1 - share))) return 1;
        share += (gap.distance - near_enough / 2) / closing;
        now.center = core.center + motion.shift * share;
        if (sweep > 0) now.axes = glm::mat3_cast(integrate_rotation(no_rotation, motion.turn * share)) * core.axes;
    }
    return share;
}

/// Cuts one body's motion short at the first piece of scenery: of kinematic bodies in motion, or of all the rest.
/// Returns whether there was one.
bool stop_body(const BroadPhase& broad, const SolverBodies& bodies, const Proxy& own, BodyState& state,
               bool at_moving) {
    const WorldShape& shape = own.shape;
    const float swing = Motion{vec3(0), state.delta_rotation}.reach(glm::length(shape.half));
    const Bounds start = own.bounds().padded(swing);
    std::pair<float, std::uint64_t> first(1, 0);
    Motion stopped{};
    broad.each_bystander(own.entry(start.swept(state.delta_position)), [&](const Proxy& other) {
        const Role role = bodies.role_of(other.entity.index);
        if (role == Role::asleep || (role == Role::moving_kinematic) != at_moving || other.trigger ||
            !broad.may_meet(own, other))
            return;
        // The motion counts relative to the scenery's own, and a body that is stopped goes along with that.
        const BodyState& scenery = bodies.states()[bodies.active_slot_of(other.entity.index)];
        const vec3 offset = shape.center - other.shape.center;
        const Motion carried{
            scenery.delta_position + (integrate_rotation(no_rotation, scenery.delta_rotation) * offset - offset),
            scenery.delta_rotation};
        const Motion relative{state.delta_position - carried.shift, state.delta_rotation - carried.turn};
        each_piece(other.shape, start.swept(relative.shift), [&](const WorldShape& piece, std::uint32_t /*part*/) {
            const std::pair hit(free_share(shape, relative, piece), other.key);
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

}  // namespace

void stop_at_scenery(const BroadPhase& broad, const SolverBodies& bodies, std::span<const float> scenery_depths,
                     JobSystem& jobs) {
    jobs.parallel_for(broad.movers().size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto [key, own, slot] = broad.movers()[i];
            BodyState& state = bodies.states()[slot];
            if (bodies[slot].role != Role::awake || own->trigger) continue;
            const float reach = Motion{state.delta_position, state.delta_rotation}.reach(glm::length(own->shape.half));
            if (!within_limit(reach) || reach + scenery_depths[i] <= allowed_depth * own->shape.inner_radius())
                continue;
            // What holds still has the last word over what moves.
            bool is_stopped = bodies.count(Role::moving_kinematic) > 0 && stop_body(broad, bodies, *own, state, true);
            is_stopped |= stop_body(broad, bodies, *own, state, false);
            // A body that was in the scenery already spins too fast for its contact, whose points move in straight
            // lines.
            if (is_stopped && scenery_depths[i] > allowed_depth / 2 * own->shape.inner_radius()) state.spin *= 0.5F;
        }
    });
}

}  // namespace shoal::detail
