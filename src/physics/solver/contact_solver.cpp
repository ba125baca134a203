#include "physics/solver/contact_solver.hpp"

// The contact solver: warm start, non-penetration, friction and restitution, with one contact in each SIMD lane.
// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solver/contact_solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/solver/wide_bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

/// One SIMD vector of a block's contacts with their bodies, and the solver's operations on them.
struct WideContacts {
    HWY_INLINE WideContacts(ContactBlock& of, LaneRange range, BodyState* states)
        : block(of), lanes(range), a(of.a, range, states), b(of.b, range, states), normal(range(of.normal)) {}

    HWY_INLINE std::span<ContactBlock::Point> points() const { return {block.points, block.point_count}; }

    /// The relative velocity along the normal at a point. Positive while the surfaces part.
    HWY_INLINE Wide normal_velocity(const ContactBlock::Point& point) const {
        return dot(normal, b.velocity - a.velocity) +
               (dot(lanes(point.lever_b), b.spin) - dot(lanes(point.lever_a), a.spin));
    }

    /// Applies a linear impulse and `angular_b` to the second body, and the opposite impulse and `-angular_a` to the
    /// first.
    HWY_INLINE void apply_impulse(const Wide3& impulse, const Wide3& angular_a, const Wide3& angular_b) {
        a.velocity = a.velocity - impulse * a.inverse_mass();
        b.velocity = b.velocity + impulse * b.inverse_mass();
        a.spin = a.spin - a.apply_inverse_inertia(angular_a);
        b.spin = b.spin + b.apply_inverse_inertia(angular_b);
    }

    /// The separation at a point, after the bodies have shifted along the normal and turned.
    HWY_INLINE Wide distance_now(const ContactBlock::Point& point, Wide shifted, const Wide3& turn_a,
                                 const Wide3& turn_b) const {
        return lanes(point.distance) + shifted +
               (dot(lanes(point.lever_b), turn_b) - dot(lanes(point.lever_a), turn_a));
    }

    /// Adds to an accumulated normal impulse of a point, which is clamped so that it never pulls, and applies the
    /// actual change to the bodies.
    HWY_INLINE void add_normal_impulse(const ContactBlock::Point& point, ContactBlock::Scalars& accumulated,
                                       Wide change) {
        const Wide before = lanes(accumulated);
        const Wide after = wide_max(before + change, Wide{});
        lanes.put(accumulated, after);
        change = after - before;
        a.velocity = a.velocity - normal * (a.inverse_mass() * change);
        b.velocity = b.velocity + normal * (b.inverse_mass() * change);
        a.spin = a.spin - a.apply_inverse_inertia(lanes(point.lever_a)) * change;
        b.spin = b.spin + b.apply_inverse_inertia(lanes(point.lever_b)) * change;
    }

    /// The warm start: applies the normal and friction impulses that the last substep ended with.
    HWY_INLINE void warm_start() {
        const Wide3 drag = lanes(block.friction_impulse), tangent = lanes(block.tangent);
        Wide3 impulse = tangent * drag.x + cross(normal, tangent) * drag.y;
        Wide3 angular_a = cross(lanes(block.a.anchor), impulse) + normal * drag.z;
        Wide3 angular_b = cross(lanes(block.b.anchor), impulse) + normal * drag.z;
        for (const ContactBlock::Point& point : points()) {
            const Wide amount = lanes(point.impulse);
            impulse = impulse + normal * amount;
            angular_a = angular_a + lanes(point.lever_a) * amount;
            angular_b = angular_b + lanes(point.lever_b) * amount;
        }
        apply_impulse(impulse, angular_a, angular_b);
    }

    /// Solves the non-penetration constraints. A point that is still apart is speculative: it lets the surfaces close
    /// just that gap. A point that overlaps pushes back as a soft constraint, or while relaxing, only stops the
    /// approach.
    template <bool relaxing>
    HWY_INLINE void solve_normal(const SolverParameters& parameters) {
        const Wide shifted =
            dot(normal, b.read(offsetof(BodyState, delta_position)) - a.read(offsetof(BodyState, delta_position)));
        const Wide3 turn_a = a.read(offsetof(BodyState, delta_rotation)),
                    turn_b = b.read(offsetof(BodyState, delta_rotation));
        const Wide rate = splat(parameters.soft.bias_rate), soft_impulse_scale = splat(parameters.soft.impulse_scale);
        const float inverse_substep = 1 / parameters.substep;
        for (ContactBlock::Point& point : points()) {
            const Wide distance = distance_now(point, shifted, turn_a, turn_b);
            if constexpr (relaxing) {
                __builtin_prefetch(&point.twist_arm);  // For friction. No other pass reads its cache line.
                add_normal_impulse(
                    point, point.impulse,
                    -lanes(point.mass) * (normal_velocity(point) + wide_max(distance, Wide{}) * inverse_substep));
                lanes.put(point.total_impulse, lanes(point.total_impulse) + lanes(point.impulse));
            } else {
                const Wide allowed =
                    distance > 0 ? distance * inverse_substep : wide_max(distance * rate, splat(-max_push_out_speed));
                const Wide impulse_scale = distance > 0 ? Wide{} : soft_impulse_scale;
                const Wide mass = lanes(point.mass) * (impulse_scale - 1), speed = normal_velocity(point);
                // The spring may bear any load, but adds no more once the surfaces part at the contact's own limit.
                add_normal_impulse(point, point.impulse,
                                   wide_min(mass * (speed + allowed) - impulse_scale * lanes(point.impulse),
                                            mass * (speed - lanes(block.push_out_speed))));
            }
        }
    }

    /// Solves friction once for the whole manifold: an impulse at the friction anchor, within Coulomb's circle, and a
    /// twist about the normal.
    HWY_INLINE void solve_friction() {
        Wide pressure{}, leverage{};
        for (const ContactBlock::Point& point : points()) {
            pressure += lanes(point.impulse);
            leverage += lanes(point.impulse) * lanes(point.twist_arm);
        }
        const Wide3 before = lanes(block.friction_impulse), mass = lanes(block.tangent_mass);
        const Wide max_twist = leverage * lanes(block.friction), max_friction = pressure * lanes(block.friction);
        Wide twist{};
        if (block.point_count > 1) {
            twist = wide_min(wide_max(before.z - lanes(block.twist_mass) * dot(normal, b.spin - a.spin), -max_twist),
                             max_twist);
            a.spin = a.spin - a.apply_inverse_inertia(normal) * (twist - before.z);
            b.spin = b.spin + b.apply_inverse_inertia(normal) * (twist - before.z);
        }

        const Wide3 anchor_a = lanes(block.a.anchor), anchor_b = lanes(block.b.anchor);
        const Wide3 tangent = lanes(block.tangent), bitangent = cross(normal, tangent);
        const Wide3 slip = (b.velocity + cross(b.spin, anchor_b)) - (a.velocity + cross(a.spin, anchor_a));
        const Wide u = dot(slip, tangent), v = dot(slip, bitangent);
        Wide x = before.x - (mass.x * u + mass.z * v), y = before.y - (mass.z * u + mass.y * v);
        const Wide wanted = wide_sqrt(x * x + y * y);
        const Wide share = wanted > max_friction ? max_friction / wanted : splat(1);
        x *= share;
        y *= share;
        lanes.put(block.friction_impulse, {x, y, twist});
        const Wide3 impulse = tangent * (x - before.x) + bitangent * (y - before.y);
        apply_impulse(impulse, cross(anchor_a, impulse), cross(anchor_b, impulse));
    }

    /// What gravity and forces have added to the normal velocity by the time of an impact. It is worked out from the
    /// energy of the shift, so that all points and contacts of a body agree on it, whichever substep they first pushed
    /// in.
    HWY_INLINE Wide speed_from_fall(Wide shifted, float substep) const {
        // Semi-implicit Euler conserves the energy of a velocity that is half a substep ahead, before and after the
        // bounce.
        const Wide gain = lanes(block.approach_gain);
        const Wide before = lanes(block.linear_approach) + 0.5F * gain;
        const Wide speed = wide_sqrt(wide_max(before * before + gain * shifted * (2 / substep), Wide{}));
        return (before > 0 ? speed : -speed) - before + gain;
    }

    /// Decides which points bounce: those that touch, of a contact that has struck fast enough. The others lose their
    /// mass. A bounce happens once, so it leaves no impulse for the warm start.
    HWY_INLINE void choose_bounces(const SolverParameters& parameters) {
        constexpr float touching = 1e-3F;
        const Wide shifted =
            dot(normal, b.read(offsetof(BodyState, delta_position)) - a.read(offsetof(BodyState, delta_position)));
        const Wide3 turn_a = a.read(offsetof(BodyState, delta_rotation)),
                    turn_b = b.read(offsetof(BodyState, delta_rotation));
        const Wide fall = speed_from_fall(shifted, parameters.substep);
        Wide fastest{};
        for (ContactBlock::Point& point : points()) {
            lanes.put(point.approach_velocity, lanes(point.approach_velocity) + fall);
            const auto touches =
                (lanes(point.total_impulse) > 0) | (distance_now(point, shifted, turn_a, turn_b) < touching);
            lanes.put(point.mass, touches ? lanes(point.mass) : Wide{});
            fastest = wide_max(fastest, touches ? -lanes(point.approach_velocity) : Wide{});
        }
        const auto bounces = (fastest > parameters.restitution_threshold) & (lanes(block.restitution) > 0);
        for (ContactBlock::Point& point : points()) {
            lanes.put(point.mass, bounces ? lanes(point.mass) : Wide{});
            lanes.put(point.impulse, bounces ? Wide{} : lanes(point.impulse));
        }
    }

    /// One round of Newton's impact law: each point leaves at its speed of approach times the restitution. What is
    /// clamped is the impulse of the whole tick, so a point that others lift gives back what it has pushed. That is
    /// what keeps a bounce on several points from adding energy.
    HWY_INLINE void bounce() {
        for (std::uint32_t round = 0; round < block.point_count; ++round) {
            for (ContactBlock::Point& point : points()) {
                const Wide excess = normal_velocity(point) + lanes(block.restitution) * lanes(point.approach_velocity);
                add_normal_impulse(point, point.total_impulse, -lanes(point.mass) * excess);
            }
        }
    }

    ContactBlock& block;
    LaneRange lanes;
    WideBodies a;
    WideBodies b;
    Wide3 normal;
};

/// Warm starts or solves rolling resistance: an angular impulse across the normal, which the normal impulse bounds. Few
/// blocks have any, so it stays out of the loop's registers.
HWY_NOINLINE void resist_rolling(ContactBlock& block, LaneRange lanes, BodyState* states, SolverPass pass) {
    WideContacts batch(block, lanes, states);
    Wide3 change = lanes(block.rolling_impulse);
    if (pass == SolverPass::relax) {
        Wide pressure{};
        for (const ContactBlock::Point& point : batch.points()) pressure += lanes(point.impulse);
        const Wide3 before = change, spin = batch.b.spin - batch.a.spin;
        const Wide3 wanted = before - (spin - batch.normal * dot(batch.normal, spin)) * lanes(block.rolling_mass);
        const Wide size = wide_sqrt(dot(wanted, wanted)), most = pressure * lanes(block.rolling_lever);
        const Wide3 after = wanted * (size > most ? most / size : splat(1));
        lanes.put(block.rolling_impulse, after);
        change = after - before;
    }
    batch.apply_impulse(Wide3{splat(0), splat(0), splat(0)}, change, change);
    batch.a.store();
    batch.b.store();
}

template <SolverPass pass>
void solve_blocks(std::span<ContactBlock> blocks, BodyState* states, const SolverParameters& shared) {
    const SolverParameters parameters = shared;  // A copy, which no store below can change.
    for (ContactBlock& block : blocks) {
        if (pass >= SolverPass::choose_bounces && !block.has_restitution) continue;
        for (std::size_t first = 0; first < ContactBlock::width && block.sources[first] != ContactBlock::none;
             first += wide_lanes) {
            if ((pass == SolverPass::warm_start || pass == SolverPass::relax) && block.resists_rolling)
                resist_rolling(block, {first}, states, pass);
            WideContacts batch(block, {first}, states);
            if constexpr (pass == SolverPass::warm_start) batch.warm_start();
            if constexpr (pass == SolverPass::solve || pass == SolverPass::relax)
                batch.solve_normal<pass == SolverPass::relax>(parameters);
            if constexpr (pass == SolverPass::relax) batch.solve_friction();
            if constexpr (pass == SolverPass::choose_bounces) batch.choose_bounces(parameters);
            if constexpr (pass == SolverPass::bounce) batch.bounce();
            batch.a.store();
            batch.b.store();
        }
        if constexpr (pass == SolverPass::choose_bounces) {
            block.has_restitution = false;
            for (std::size_t lane = 0; lane < ContactBlock::width && block.sources[lane] != ContactBlock::none;
                 ++lane) {
                for (std::size_t i = 0; i < block.point_count; ++i)
                    block.has_restitution |= block.points[i].mass.lanes[lane] > 0;
            }
        }
    }
}

/// Some unit vector at right angles to the unit vector `n`.
HWY_INLINE Wide3 tangent_to(const Wide3& n) {
    const auto upright = n.z * n.z > 0.5F;
    const Wide3 any{upright ? Wide{} : -n.y, upright ? -n.z : n.x, upright ? n.y : Wide{}};
    return any * reciprocal(wide_sqrt(dot(any, any)));
}

/// Sets up the constraints of one SIMD vector of a block's contacts.
HWY_INLINE void prepare_lanes(ContactBlock& block, LaneRange lanes, const Records& contacts, const SolverBodies& bodies,
                              float impulse_scale) {
    prepare_side(block.a, lanes, bodies);
    prepare_side(block.b, lanes, bodies);
    const Wide3 normal = gather(contacts, offsetof(Contact, normal)).xyz;
    const Wide3 apart = gather(contacts, offsetof(Contact, apart)).xyz;
    lanes.put(block.normal, normal);
    const WideContacts batch(block, lanes, bodies.states());
    const WideBodies& a = batch.a;
    const WideBodies& b = batch.b;
    const Wide inverse_mass = a.inverse_mass() + b.inverse_mass();

    Wide3 arms[Manifold::max_points];
    Wide nearest = splat(large_float);
    for (std::size_t i = 0; i < block.point_count; ++i) {
        static_assert(offsetof(ContactPoint, distance) == 12 && offsetof(ContactPoint, impulse) == 16);
        const std::size_t offset = offsetof(Contact, points) + i * sizeof(ContactPoint);
        const auto [arm, distance] = gather(contacts, offset);
        const Wide3 lever_a = cross(arm, normal), lever_b = cross(arm - apart, normal);
        ContactBlock::Point& point = block.points[i];
        arms[i] = arm;
        nearest = wide_min(nearest, distance);
        lanes.put(point.lever_a, lever_a);
        lanes.put(point.lever_b, lever_b);
        lanes.put(point.distance, distance);
        lanes.put(point.mass, reciprocal(inverse_mass + dot(lever_a, a.apply_inverse_inertia(lever_a)) +
                                         dot(lever_b, b.apply_inverse_inertia(lever_b))));
        lanes.put(point.impulse, gather(contacts, offset + sizeof(float)).w * impulse_scale);
        lanes.put(point.total_impulse, Wide{});
        lanes.put(point.approach_velocity, batch.normal_velocity(point));
    }

    // The friction anchor belongs where the manifold presses, so a point with more separation counts for less.
    Wide3 anchor_a{};
    Wide weights{};
    for (std::size_t i = 0; i < block.point_count; ++i) {
        const Wide weight = wide_max(1 - (lanes(block.points[i].distance) - nearest) * 50, Wide{});
        anchor_a = anchor_a + arms[i] * weight;
        weights += weight;
    }
    anchor_a = anchor_a * (1 / weights);
    const Wide3 anchor_b = anchor_a - apart;
    for (std::size_t i = 0; i < block.point_count; ++i) {
        lanes.put(block.points[i].twist_arm, wide_sqrt(dot(arms[i] - anchor_a, arms[i] - anchor_a)));
    }
    lanes.put(block.a.anchor, anchor_a);
    lanes.put(block.b.anchor, anchor_b);

    const Wide3 tangent = tangent_to(normal), bitangent = cross(normal, tangent);
    const Wide3 ua = cross(anchor_a, tangent), ub = cross(anchor_b, tangent), va = cross(anchor_a, bitangent),
                vb = cross(anchor_b, bitangent);
    const Wide mass = reciprocal(inverse_mass);
    const Wide uu = 1 + (dot(ua, a.apply_inverse_inertia(ua)) + dot(ub, b.apply_inverse_inertia(ub))) * mass;
    const Wide vv = 1 + (dot(va, a.apply_inverse_inertia(va)) + dot(vb, b.apply_inverse_inertia(vb))) * mass;
    const Wide uv = (dot(ua, a.apply_inverse_inertia(va)) + dot(ub, b.apply_inverse_inertia(vb))) * mass;
    lanes.put(block.tangent, tangent);
    lanes.put(block.tangent_mass, Wide3{vv, uu, -uv} * (mass * reciprocal(uu * vv - uv * uv)));
    lanes.put(block.twist_mass,
              reciprocal(dot(normal, a.apply_inverse_inertia(normal) + b.apply_inverse_inertia(normal))));
    const auto [drag, twist] = gather(contacts, offsetof(Contact, drag));
    lanes.put(
        block.friction_impulse,
        Wide3{dot(drag, tangent), dot(drag, bitangent), block.point_count > 1 ? twist : Wide{}} * splat(impulse_scale));
    if (!block.has_restitution) return;
    const auto gain = [&](const ContactBlock::Side& side) HWY_ATTR {
        return gather(records_at(&bodies.velocity_update(0), side.slots + lanes.first), offsetof(VelocityUpdate, gain))
            .xyz;
    };
    lanes.put(block.approach_gain, dot(normal, gain(block.b) - gain(block.a)));
    lanes.put(block.linear_approach, dot(normal, b.velocity - a.velocity));
}

/// Sets up the rolling resistance of lanes that are prepared but for that.
HWY_NOINLINE void prepare_rolling(ContactBlock& block, LaneRange lanes, const Records& contacts,
                                  const ContactLink* links, BodyState* states, float impulse_scale) {
    for (std::size_t lane = lanes.first; lane < lanes.first + wide_lanes; ++lane) {
        const std::uint32_t index = block.sources[lane];
        block.rolling_lever.lanes[lane] = index == ContactBlock::none ? 0 : links[index].rolling_lever;
    }
    // One mass for both tangents, which is too small for either, keeps the torque opposite to the spin.
    const WideContacts batch(block, lanes, states);
    const auto ease = [&](const Wide3& axis) HWY_ATTR {
        return dot(axis, batch.a.apply_inverse_inertia(axis) + batch.b.apply_inverse_inertia(axis));
    };
    const Wide3 tangent = lanes(block.tangent);
    lanes.put(block.rolling_mass, reciprocal(ease(tangent) + ease(cross(batch.normal, tangent))));
    // A gather reads four floats, and `roll` ends the contact, so it starts one early.
    const Wide4 last = gather(contacts, offsetof(Contact, roll) - sizeof(float));
    const Wide3 roll{last.xyz.y, last.xyz.z, last.w};
    lanes.put(block.rolling_impulse, (roll - batch.normal * dot(batch.normal, roll)) * splat(impulse_scale));
}

}  // namespace

void prepare_contacts(std::span<ContactBlock> blocks, const Contact* contacts, const ContactLink* links,
                      const SolverBodies& bodies, const SolverParameters& parameters) {
    static constexpr Contact no_contact;
    for (ContactBlock& block : blocks) {
        if (&block != &blocks.back()) (&block + 1)->prefetch_sources(contacts, links);
        block.has_restitution = block.resists_rolling = false;
        std::array<const Contact*, ContactBlock::width> sources;
        for (std::size_t lane = 0; lane < ContactBlock::width; ++lane) {
            const std::uint32_t index = block.sources[lane];
            const ContactLink link = index == ContactBlock::none ? ContactLink{} : links[index];
            sources[lane] = index == ContactBlock::none ? &no_contact : contacts + index;
            block.a.slots[lane] = link.a;
            block.b.slots[lane] = link.b;
            block.friction.lanes[lane] = link.friction;
            block.restitution.lanes[lane] = link.restitution;
            block.push_out_speed.lanes[lane] = link.push_out_speed;
            block.has_restitution |= link.restitution > 0;
            block.resists_rolling |= link.rolling_lever > 0;
        }
        for (std::size_t first = 0; first < ContactBlock::width; first += wide_lanes) {
            Records records;
            for (std::size_t i = 0; i < wide_lanes; ++i)
                records[i] = reinterpret_cast<const std::byte*>(sources[first + i]);
            prepare_lanes(block, {first}, records, bodies, 1 / parameters.refinement_factor);
            if (block.resists_rolling)
                prepare_rolling(block, {first}, records, links, bodies.states(), 1 / parameters.refinement_factor);
        }
    }
}

void solve_contacts(std::span<ContactBlock> blocks, BodyState* states, SolverPass pass,
                    const SolverParameters& parameters) {
    constexpr std::array passes{solve_blocks<SolverPass::warm_start>, solve_blocks<SolverPass::solve>,
                                solve_blocks<SolverPass::relax>, solve_blocks<SolverPass::choose_bounces>,
                                solve_blocks<SolverPass::bounce>};
    passes[static_cast<std::size_t>(pass)](blocks, states, parameters);
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(prepare_contacts);
HWY_EXPORT(solve_contacts);

void prepare_contacts(SimdTarget simd, std::span<ContactBlock> blocks, const Contact* contacts,
                      const ContactLink* links, const SolverBodies& bodies, const SolverParameters& parameters) {
    SHOAL_SIMD_DISPATCH(simd, prepare_contacts)(blocks, contacts, links, bodies, parameters);
}

void solve_contacts(SimdTarget simd, std::span<ContactBlock> blocks, BodyState* states, SolverPass pass,
                    const SolverParameters& parameters) {
    SHOAL_SIMD_DISPATCH(simd, solve_contacts)(blocks, states, pass, parameters);
}

void store_impulses(std::span<const ContactBlock> blocks, Contact* contacts, ContactLink* links,
                    const SolverParameters& parameters) {
    for (const ContactBlock& block : blocks) {
        if (&block != &blocks.back()) (&block + 1)->prefetch_sources(contacts, links);
        for (std::size_t lane = 0; lane < ContactBlock::width && block.sources[lane] != ContactBlock::none; ++lane) {
            const auto scalar = [&](const ContactBlock::Scalars& from) {
                return kept_impulse(from.lanes[lane], parameters.refinement_factor);
            };
            Contact& contact = contacts[block.sources[lane]];
            const vec3 tangent = block.tangent.at(lane);
            contact.drag = tangent * scalar(block.friction_impulse.x) +
                           glm::cross(contact.normal, tangent) * scalar(block.friction_impulse.y);
            contact.twist = scalar(block.friction_impulse.z);
            const ContactBlock::Vectors& roll = block.rolling_impulse;
            contact.roll = block.resists_rolling ? vec3(scalar(roll.x), scalar(roll.y), scalar(roll.z)) : vec3(0);
            float total_impulse = 0;
            for (std::size_t i = 0; i < block.point_count; ++i) {
                contact.points[i].impulse = scalar(block.points[i].impulse);
                total_impulse += kept_impulse(block.points[i].total_impulse.lanes[lane], 1);
            }
            links[block.sources[lane]].total_impulse = total_impulse;
        }
    }
}

}  // namespace shoal::detail
#endif
