#include "physics/contact_kernels.hpp"

// The contact solver: warm start, non-penetration, friction and restitution, with one contact in each SIMD lane.
// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/contact_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

/// Overlapping bodies are pushed apart no faster than this, in metres a second.
constexpr float fastest_parting = 3;

template <class T>
HWY_INLINE Records records_at(const T* array, const std::uint32_t* indices) {
    Records records;
    for (std::size_t i = 0; i < wide_lanes; ++i) records[i] = reinterpret_cast<const std::byte*>(array + indices[i]);
    return records;
}

/// The bodies on one side of a vector of contacts, with their velocities gathered into lanes.
struct Party {
    HWY_INLINE Party(const ContactBlock::Side& of, LaneRange range, Motion* all)
        : side(of),
          lanes(range),
          motions(all),
          velocity(read(offsetof(Motion, velocity))),
          spin(read(offsetof(Motion, spin))) {}

    HWY_INLINE Wide3 read(std::size_t offset) const {
        return gather(records_at(motions, side.slots + lanes.first), offset).xyz;
    }
    HWY_INLINE Wide inverse_mass() const { return lanes(side.inverse_mass); }

    /// The change of spin that an angular impulse gives.
    HWY_INLINE Wide3 spin_from(const Wide3& angular) const {
        const Wide3 d = lanes(side.diagonal), m = lanes(side.mixed);
        return {d.x * angular.x + m.z * angular.y + m.y * angular.z,
                m.z * angular.x + d.y * angular.y + m.x * angular.z,
                m.y * angular.x + m.x * angular.y + d.z * angular.z};
    }

    /// Scatters the velocities back to the bodies. Other threads read the bodies that are not dynamic, so their lanes
    /// go to a dummy.
    HWY_INLINE void deliver() const {
        Motion bin;
        std::array<std::byte*, wide_lanes> records;
        for (std::size_t i = 0; i < wide_lanes; ++i) {
            const std::array choices{&bin, motions + side.slots[lanes.first + i]};
            records[i] = reinterpret_cast<std::byte*>(
                choices[std::bit_cast<std::uint32_t>(side.inverse_mass.lanes[lanes.first + i]) != 0]);
        }
        scatter(records, offsetof(Motion, velocity), velocity);
        scatter(records, offsetof(Motion, spin), spin);
    }

    const ContactBlock::Side& side;
    LaneRange lanes;
    Motion* motions;
    Wide3 velocity;
    Wide3 spin;
};

/// One SIMD vector of a block's contacts with their bodies, and the solver's operations on them.
struct Meeting {
    HWY_INLINE Meeting(ContactBlock& of, LaneRange range, Motion* motions)
        : block(of), lanes(range), a(of.a, range, motions), b(of.b, range, motions), normal(range(of.normal)) {}

    HWY_INLINE std::span<ContactBlock::Point> points() const { return {block.points, block.point_count}; }

    /// The relative velocity along the normal at a point. Positive while the surfaces part.
    HWY_INLINE Wide parting_at(const ContactBlock::Point& point) const {
        return dot(normal, b.velocity - a.velocity) +
               (dot(lanes(point.lever_b), b.spin) - dot(lanes(point.lever_a), a.spin));
    }

    /// Applies a linear impulse and `angular_b` to the second body, and the opposite impulse and `-angular_a` to the
    /// first.
    HWY_INLINE void push(const Wide3& impulse, const Wide3& angular_a, const Wide3& angular_b) {
        a.velocity = a.velocity - impulse * a.inverse_mass();
        b.velocity = b.velocity + impulse * b.inverse_mass();
        a.spin = a.spin - a.spin_from(angular_a);
        b.spin = b.spin + b.spin_from(angular_b);
    }

    /// Adds to a point's accumulated normal impulse, which is clamped so that it never pulls. Applies the actual change
    /// to the bodies, and returns it.
    HWY_INLINE Wide adjust(ContactBlock::Point& point, Wide change) {
        const Wide before = lanes(point.impulse);
        const Wide after = most(before + change, Wide{});
        lanes.put(point.impulse, after);
        change = after - before;
        a.velocity = a.velocity - normal * (a.inverse_mass() * change);
        b.velocity = b.velocity + normal * (b.inverse_mass() * change);
        a.spin = a.spin - a.spin_from(lanes(point.lever_a)) * change;
        b.spin = b.spin + b.spin_from(lanes(point.lever_b)) * change;
        return change;
    }

    /// The warm start: applies the normal and friction impulses that the last substep ended with.
    HWY_INLINE void warm() {
        const Wide3 drag = lanes(block.drag), tangent = lanes(block.tangent);
        Wide3 impulse = tangent * drag.x + cross(normal, tangent) * drag.y;
        Wide3 angular_a = cross(lanes(block.a.grip), impulse) + normal * drag.z;
        Wide3 angular_b = cross(lanes(block.b.grip), impulse) + normal * drag.z;
        for (const ContactBlock::Point& point : points()) {
            const Wide amount = lanes(point.impulse);
            impulse = impulse + normal * amount;
            angular_a = angular_a + lanes(point.lever_a) * amount;
            angular_b = angular_b + lanes(point.lever_b) * amount;
        }
        push(impulse, angular_a, angular_b);
    }

    /// Solves the non-penetration constraints. A point that is still apart is speculative: it lets the surfaces close
    /// just that gap. A point that overlaps pushes back as a soft constraint, or while relaxing, only stops the
    /// approach.
    template <bool relaxing>
    HWY_INLINE void separate(const ContactTuning& tuning) {
        const Wide shifted = dot(normal, b.read(offsetof(Motion, shift)) - a.read(offsetof(Motion, shift)));
        const Wide3 turn_a = a.read(offsetof(Motion, turn)), turn_b = b.read(offsetof(Motion, turn));
        const Wide rate = splat(tuning.soft.rate), yield = splat(tuning.soft.yield);
        const float pace = 1 / tuning.substep;
        for (ContactBlock::Point& point : points()) {
            const Wide distance = lanes(point.distance) + shifted +
                                  (dot(lanes(point.lever_b), turn_b) - dot(lanes(point.lever_a), turn_a));
            if constexpr (relaxing) {
                adjust(point, -lanes(point.mass) * (parting_at(point) + most(distance, Wide{}) * pace));
                const Wide pushed = lanes(point.pushed);
                if (block.bouncy)
                    lanes.put(point.approach, lanes(point.approach) + (pushed > 0 ? Wide{} : lanes(block.fall)));
                lanes.put(point.pushed, pushed + lanes(point.impulse));
            } else {
                const Wide allowed = distance > 0 ? distance * pace : most(distance * rate, splat(-fastest_parting));
                const Wide give = distance > 0 ? Wide{} : yield;
                adjust(point,
                       lanes(point.mass) * (give - 1) * (parting_at(point) + allowed) - give * lanes(point.impulse));
            }
        }
    }

    /// Solves friction once for the whole manifold: an impulse at the friction anchor, within Coulomb's circle, and a
    /// twist about the normal.
    HWY_INLINE void rub() {
        Wide pressure{}, leverage{};
        for (const ContactBlock::Point& point : points()) {
            pressure += lanes(point.impulse);
            leverage += lanes(point.impulse) * lanes(point.spread);
        }
        const Wide3 before = lanes(block.drag), mass = lanes(block.drag_mass);
        const Wide most_twist = leverage * lanes(block.friction), most_drag = pressure * lanes(block.friction);
        Wide twist{};
        if (block.point_count > 1) {
            twist =
                least(most(before.z - lanes(block.twist_mass) * dot(normal, b.spin - a.spin), -most_twist), most_twist);
            a.spin = a.spin - a.spin_from(normal) * (twist - before.z);
            b.spin = b.spin + b.spin_from(normal) * (twist - before.z);
        }

        const Wide3 grip_a = lanes(block.a.grip), grip_b = lanes(block.b.grip);
        const Wide3 tangent = lanes(block.tangent), across = cross(normal, tangent);
        const Wide3 slip = (b.velocity + cross(b.spin, grip_b)) - (a.velocity + cross(a.spin, grip_a));
        const Wide u = dot(slip, tangent), v = dot(slip, across);
        Wide x = before.x - (mass.x * u + mass.z * v), y = before.y - (mass.z * u + mass.y * v);
        const Wide wanted = root(x * x + y * y);
        const Wide share = wanted > most_drag ? most_drag / wanted : splat(1);
        x *= share;
        y *= share;
        lanes.put(block.drag, {x, y, twist});
        const Wide3 impulse = tangent * (x - before.x) + across * (y - before.y);
        push(impulse, cross(grip_a, impulse), cross(grip_b, impulse));
    }

    /// Makes the points that struck fast enough bounce. A bounce happens once, so its impulse is kept out of the next
    /// tick's warm start.
    HWY_INLINE void bounce(const ContactTuning& tuning) {
        const Wide restitution = lanes(block.restitution);
        Wide steady[Manifold::max_points];
        for (std::size_t i = 0; i < block.point_count; ++i) steady[i] = lanes(block.points[i].impulse);
        const std::uint32_t rounds = block.point_count > 1 ? 8 : 1;
        for (std::uint32_t round = 0; round < rounds; ++round) {
            for (ContactBlock::Point& point : points()) {
                const Wide approach = lanes(point.approach);
                const auto bounces = (approach < -tuning.least_bounce) & (restitution > 0) & (struck() > 0);
                const Wide change = -lanes(point.mass) * (parting_at(point) + restitution * approach);
                const Wide added = adjust(point, bounces ? change : Wide{});
                lanes.put(point.pushed, most(lanes(point.pushed) + added, Wide{}));
            }
        }
        for (std::size_t i = 0; i < block.point_count; ++i) {
            lanes.put(block.points[i].impulse, least(steady[i], lanes(block.points[i].impulse)));
        }
    }

    /// The normal impulse of all points, summed over the substeps.
    HWY_INLINE Wide struck() const {
        Wide sum{};
        for (const ContactBlock::Point& point : points()) sum += lanes(point.pushed);
        return sum;
    }

    ContactBlock& block;
    LaneRange lanes;
    Party a;
    Party b;
    Wide3 normal;
};

template <Sweep sweep>
void sweep_as(std::span<ContactBlock> blocks, Motion* motions, const ContactTuning& shared) {
    const ContactTuning tuning = shared;  // A copy, which no store below can change.
    for (ContactBlock& block : blocks) {
        if (sweep == Sweep::bounce && !block.bouncy) continue;
        for (std::size_t first = 0; first < ContactBlock::width && block.contacts[first] != ContactBlock::none;
             first += wide_lanes) {
            Meeting meeting(block, {first}, motions);
            if constexpr (sweep == Sweep::warm) meeting.warm();
            if constexpr (sweep == Sweep::solve || sweep == Sweep::relax)
                meeting.separate<sweep == Sweep::relax>(tuning);
            if constexpr (sweep == Sweep::relax) meeting.rub();
            if constexpr (sweep == Sweep::bounce) meeting.bounce(tuning);
            meeting.a.deliver();
            meeting.b.deliver();
        }
    }
}

/// Gathers the inverse mass and inertia of one side's bodies into a block.
HWY_INLINE void prepare_side(ContactBlock::Side& side, LaneRange lanes, const Bodies& bodies) {
    static_assert(offsetof(Mover, inverse_inertia) == 0 && offsetof(Mover, inverse_mass) == 9 * sizeof(float));
    const Records movers = records_at(&bodies[0], side.slots + lanes.first);
    const Wide4 low = gather(movers, 0), middle = gather(movers, 4 * sizeof(float)),
                high = gather(movers, 8 * sizeof(float));
    lanes.put(side.diagonal, {low.xyz.x, middle.xyz.x, high.xyz.x});
    lanes.put(side.mixed, {middle.xyz.y, low.xyz.z, low.xyz.y});
    lanes.put(side.inverse_mass, high.xyz.y);
}

/// Some unit vector at right angles to the unit vector `n`.
HWY_INLINE Wide3 tangent_to(const Wide3& n) {
    const auto upright = n.z * n.z > 0.5F;
    const Wide3 any{upright ? Wide{} : -n.y, upright ? -n.z : n.x, upright ? n.y : Wide{}};
    return any * reciprocal(root(dot(any, any)));
}

/// Sets up the constraints of one SIMD vector of a block's contacts.
HWY_INLINE void prepare_lanes(ContactBlock& block, LaneRange lanes, const Records& contacts, const Bodies& bodies) {
    prepare_side(block.a, lanes, bodies);
    prepare_side(block.b, lanes, bodies);
    const Wide3 normal = gather(contacts, offsetof(Contact, normal)).xyz;
    const Wide3 apart = gather(contacts, offsetof(Contact, apart)).xyz;
    lanes.put(block.normal, normal);
    const Meeting meeting(block, lanes, bodies.motions());
    const Party& a = meeting.a;
    const Party& b = meeting.b;
    const Wide inverse_mass = a.inverse_mass() + b.inverse_mass();

    Wide3 arms[Manifold::max_points];
    Wide nearest = splat(endless);
    for (std::size_t i = 0; i < block.point_count; ++i) {
        static_assert(offsetof(ContactPoint, distance) == 12 && offsetof(ContactPoint, impulse) == 16);
        const std::size_t offset = offsetof(Contact, points) + i * sizeof(ContactPoint);
        const auto [arm, distance] = gather(contacts, offset);
        const Wide3 lever_a = cross(arm, normal), lever_b = cross(arm - apart, normal);
        ContactBlock::Point& point = block.points[i];
        arms[i] = arm;
        nearest = least(nearest, distance);
        lanes.put(point.lever_a, lever_a);
        lanes.put(point.lever_b, lever_b);
        lanes.put(point.distance, distance);
        lanes.put(point.mass,
                  reciprocal(inverse_mass + dot(lever_a, a.spin_from(lever_a)) + dot(lever_b, b.spin_from(lever_b))));
        lanes.put(point.impulse, gather(contacts, offset + sizeof(float)).w);
        lanes.put(point.pushed, Wide{});
        lanes.put(point.approach, meeting.parting_at(point));
    }

    // The friction anchor belongs where the manifold presses, so a point with more separation counts for less.
    Wide3 grip_a{};
    Wide weights{};
    for (std::size_t i = 0; i < block.point_count; ++i) {
        const Wide weight = most(1 - (lanes(block.points[i].distance) - nearest) * 50, Wide{});
        grip_a = grip_a + arms[i] * weight;
        weights += weight;
    }
    grip_a = grip_a * (1 / weights);
    const Wide3 grip_b = grip_a - apart;
    for (std::size_t i = 0; i < block.point_count; ++i) {
        lanes.put(block.points[i].spread, root(dot(arms[i] - grip_a, arms[i] - grip_a)));
    }
    lanes.put(block.a.grip, grip_a);
    lanes.put(block.b.grip, grip_b);

    const Wide3 tangent = tangent_to(normal), across = cross(normal, tangent);
    const Wide3 ua = cross(grip_a, tangent), ub = cross(grip_b, tangent), va = cross(grip_a, across),
                vb = cross(grip_b, across);
    const Wide mass = reciprocal(inverse_mass);
    const Wide uu = 1 + (dot(ua, a.spin_from(ua)) + dot(ub, b.spin_from(ub))) * mass;
    const Wide vv = 1 + (dot(va, a.spin_from(va)) + dot(vb, b.spin_from(vb))) * mass;
    const Wide uv = (dot(ua, a.spin_from(va)) + dot(ub, b.spin_from(vb))) * mass;
    lanes.put(block.tangent, tangent);
    lanes.put(block.drag_mass, Wide3{vv, uu, -uv} * (mass * reciprocal(uu * vv - uv * uv)));
    lanes.put(block.twist_mass, reciprocal(dot(normal, a.spin_from(normal) + b.spin_from(normal))));
    const auto [drag, twist] = gather(contacts, offsetof(Contact, drag));
    lanes.put(block.drag, {dot(drag, tangent), dot(drag, across), block.point_count > 1 ? twist : Wide{}});
    if (!block.bouncy) return;
    const auto gain = [&](const ContactBlock::Side& side) HWY_ATTR {
        return gather(records_at(&bodies.drive(0), side.slots + lanes.first), offsetof(Drive, gain)).xyz;
    };
    lanes.put(block.fall, dot(normal, gain(block.b) - gain(block.a)));
}

}  // namespace

void prepare_blocks(std::span<ContactBlock> blocks, const Contact* contacts, const ContactLink* links,
                    const Bodies& bodies) {
    static constexpr Contact no_contact;
    for (ContactBlock& block : blocks) {
        block.bouncy = false;
        std::array<const Contact*, ContactBlock::width> sources;
        for (std::size_t lane = 0; lane < ContactBlock::width; ++lane) {
            const std::uint32_t index = block.contacts[lane];
            const ContactLink link = index == ContactBlock::none ? ContactLink{} : links[index];
            sources[lane] = index == ContactBlock::none ? &no_contact : contacts + index;
            block.a.slots[lane] = link.a;
            block.b.slots[lane] = link.b;
            block.friction.lanes[lane] = link.friction;
            block.restitution.lanes[lane] = link.restitution;
            block.bouncy |= link.restitution > 0;
        }
        for (std::size_t first = 0; first < ContactBlock::width; first += wide_lanes) {
            Records records;
            for (std::size_t i = 0; i < wide_lanes; ++i)
                records[i] = reinterpret_cast<const std::byte*>(sources[first + i]);
            prepare_lanes(block, {first}, records, bodies);
        }
    }
}

void sweep_blocks(std::span<ContactBlock> blocks, Motion* motions, Sweep sweep, const ContactTuning& tuning) {
    constexpr std::array sweeps{sweep_as<Sweep::warm>, sweep_as<Sweep::solve>, sweep_as<Sweep::relax>,
                                sweep_as<Sweep::bounce>};
    sweeps[static_cast<std::size_t>(sweep)](blocks, motions, tuning);
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(prepare_blocks);
HWY_EXPORT(sweep_blocks);

void prepare_blocks(SimdTarget simd, std::span<ContactBlock> blocks, const Contact* contacts, const ContactLink* links,
                    const Bodies& bodies) {
    SHOAL_SIMD_DISPATCH(simd, prepare_blocks)(blocks, contacts, links, bodies);
}

void sweep_blocks(SimdTarget simd, std::span<ContactBlock> blocks, Motion* motions, Sweep sweep,
                  const ContactTuning& tuning) {
    SHOAL_SIMD_DISPATCH(simd, sweep_blocks)(blocks, motions, sweep, tuning);
}

void store_blocks(std::span<const ContactBlock> blocks, Contact* contacts, ContactLink* links) {
    for (const ContactBlock& block : blocks) {
        for (std::size_t lane = 0; lane < ContactBlock::width && block.contacts[lane] != ContactBlock::none; ++lane) {
            // An impulse that has overflowed is dropped, as the bodies' motion is.
            const auto scalar = [&](const ContactBlock::Scalars& from) {
                return std::abs(from.lanes[lane]) < endless ? from.lanes[lane] : 0;
            };
            const auto vector = [&](const ContactBlock::Vectors& from) {
                return vec3(from.x.lanes[lane], from.y.lanes[lane], from.z.lanes[lane]);
            };
            Contact& contact = contacts[block.contacts[lane]];
            const vec3 tangent = vector(block.tangent);
            contact.drag = tangent * scalar(block.drag.x) + glm::cross(contact.normal, tangent) * scalar(block.drag.y);
            contact.twist = scalar(block.drag.z);
            float pushed = 0;
            for (std::size_t i = 0; i < block.point_count; ++i) {
                contact.points[i].impulse = scalar(block.points[i].impulse);
                pushed += scalar(block.points[i].pushed);
            }
            links[block.contacts[lane]].pushed = pushed;
        }
    }
}

}  // namespace shoal::detail
#endif
