#pragma once

#include <shoal/app/app.hpp>
#include <shoal/physics/detail/sets.hpp>

namespace shoal {

/// Whether two colliders have begun to touch, still do, or have stopped.
enum class CollisionPhase : std::uint8_t { enter, stay, exit };
SHOAL_REFLECT_ENUM(CollisionPhase, enter, stay, exit);

/// An event: two colliders have begun to touch, still do, or have stopped. There is one a tick for each pair, in the
/// order of the keys of `a` and then of `b`.
struct Collision {
    /// The two entities. At an exit, either may be dead.
    Entity a;
    Entity b;
    CollisionPhase phase = CollisionPhase::enter;
    /// Where the colliders touch, or last did. The normal leads from `a` into `b`.
    vec3 point{0};
    vec3 normal{0};
    /// The penetration depth.
    float depth = 0;
    /// The normal impulse with which the step has pushed the colliders apart, in newton seconds.
    float impulse = 0;
    /// Identifies the `add_collisions` system that found the pair. 0 stands for the PhysicsPlugin.
    std::uint64_t sets = 0;

    /// A copy of this event with `own`, which is one of its two entities, as `a`, and the normal to match.
    Collision from(Entity own) const {
        return own == a ? *this : Collision{b, a, phase, point, -normal, depth, impulse, sets};
    }

    /// Whether this event comes from `add_collisions<A, B>`. Then `a` has the A, and `b` the B.
    template <Reflected A, Reflected B>
    bool between() const {
        return sets == detail::sets_id<A, B>();
    }
};
SHOAL_REFLECT(Collision, a, b, phase, point, normal, depth, impulse, sets);

/// Adds a system that sends a Collision for each collider with an A that touches one with a B. It needs no plugin, and
/// heeds no layers, masks or `events`. A few against very many cost little more than reading their positions.
template <Reflected A, Reflected B>
Placement add_collisions(App& app, std::string_view name) {
    return app.add_system(
        name, [](detail::SetsOf<A, B>& sets, EventWriter<Collision>& events) { sets.report_collisions(events); });
}

}  // namespace shoal
