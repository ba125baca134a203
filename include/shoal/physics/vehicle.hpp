#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/buffer.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

class World;

namespace detail {

/// The accumulated impulses that warm start a wheel's next step.
struct WheelMemory {
    float spring = 0;
    float bump_stop = 0;
    /// Of the tyre: forwards, and to the left.
    vec2 tyre{0};
};
SHOAL_DETAIL_DESCRIBE(WheelMemory, spring, bump_stop, tyre);

/// What a vehicle carries from one step to the next.
struct VehicleMemory {
    /// How far the steering has followed `Vehicle::steer`.
    float steering = 0;
    /// A hash of the vehicle's settings and controls and of the grip under its wheels, as the last step saw them.
    std::uint32_t digest = 0;
};
SHOAL_DETAIL_DESCRIBE(VehicleMemory, steering, digest);

}  // namespace detail

/// How the last step has left a Wheel.
struct WheelState {
    /// The collider that the wheel stands on. In the air it is a default handle.
    Entity ground = {};
    /// How far the suspension has let the wheel down from its `position`.
    float extension = 0;
    /// How far the wheel is steered to the left, and how far it has rolled forwards, less whole turns.
    float steer_angle = 0;
    float roll_angle = 0;
    /// How fast the wheel rolls forwards, in radians a second.
    float spin = 0;
    /// The force with which the wheel presses on the ground.
    float load = 0;
    /// How fast the tyre skids over the ground.
    float slip = 0;
};
SHOAL_REFLECT(WheelState, ground, extension, steer_angle, roll_angle, spin, load, slip);

/// One wheel of a Vehicle. It is a ray down the vehicle's y axis, and has no mass or collider.
struct Wheel {
    /// The wheel's centre at the top of its suspension, in the vehicle's space without the Scale.
    vec3 position{0};
    float radius = 0.35F;
    bool steers = false;
    bool drives = true;
    /// Whether the handbrake locks the wheel.
    bool handbrake = false;
    /// The tyre grips with the geometric mean of this and the ground's friction: 1 on a default Collider.
    float friction = 2;
    /// An entity that shows the wheel: a root, or a child of the vehicle. The step writes its Position and Rotation,
    /// with its y axis along the axle, as the built-in cylinder needs.
    Entity model = {};

    WheelState state = {};
    detail::WheelMemory memory = {};

    /// Where the wheel's centre is now, in the vehicle's space without the Scale.
    vec3 center() const { return position - vec3(0, state.extension, 0); }
    /// How the wheel is steered and rolled, in the vehicle's space. Its axle is the x axis.
    quat rotation() const;
};
SHOAL_REFLECT(Wheel, position, radius, steers, drives, handbrake, friction, model, state, memory);

/// A ray-cast vehicle: wheels that carry and drive the entity's dynamic Body. It faces +z, with +y up. Its strengths
/// are accelerations and its springs a frequency, so they suit any mass.
struct Vehicle {
    static constexpr std::size_t max_wheels = 32;

    /// The wheels of a car, at the corners of a rectangle at height `y`. All drive, the front ones steer, and the rear
    /// ones have the handbrake and more grip, so that it understeers. They are in the order front left, front right,
    /// rear left, rear right.
    static Buffer<Wheel, 4> four_wheels(float track, float wheelbase, float y, float radius);

    /// The controls, which are clamped. `throttle` is from -1 (reverse) to 1, `steer` from -1 (left) to 1, and `brake`
    /// from 0 to 1.
    float throttle = 0;
    float steer = 0;
    float brake = 0;
    bool handbrake = false;

    /// The default suits a body that is 1.8 wide, 0.6 high and 4 long.
    Buffer<Wheel, 4> wheels = four_wheels(1.6F, 2.7F, -0.15F, 0.35F);

    /// What full throttle gives from rest, in metres a second squared. It fades with the square of the speed, to
    /// nothing at `top_speed`.
    float acceleration = 5;
    float top_speed = 40;
    /// The deceleration under full brakes, and that of rolling without throttle.
    float braking = 9;
    float coasting = 0.3F;

    /// The steering lock: the angle of a steered wheel on the centre line, in radians.
    float max_steer = 0.6F;
    /// The lock narrows with speed, so that a turn asks for no more sideways acceleration than this. 0 turns that off.
    float cornering = 7;
    /// The seconds in which the steering goes from straight to full lock.
    float steer_time = 0.25F;

    /// How far the suspension lets a wheel down.
    float travel = 0.3F;
    /// How often the body would bounce on its wheels in a second, and how that is damped, where 1 is critical.
    float frequency = 1.5F;
    float damping_ratio = 0.5F;
    /// How much turning, braking and driving tip the body: at 1 the tyres push it at the ground, and at 0 level with
    /// its centre of mass.
    float weight_transfer = 0.4F;

    /// How fast the vehicle went forwards over its ground after the last step. The step writes it.
    float speed = 0;
    detail::VehicleMemory memory = {};

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Vehicle, throttle, steer, brake, handbrake, wheels, acceleration, top_speed, braking, coasting, max_steer,
              cornering, steer_time, travel, frequency, damping_ratio, weight_transfer, speed, memory);

}  // namespace shoal
