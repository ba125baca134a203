// Vehicles against theory.

#include <shoal/math/bounds.hpp>

#include "garage.hpp"

namespace {

using namespace shapes;

class Driving : public Garage {};

TEST_F(Driving, TheSuspensionSagsByGravityOverOmegaSquaredAndCarriesTheWeight) {
    world.spawn(plane);
    for (const auto& [mass, frequency] : {std::pair(1.0F, 1.5F), {30'000.0F, 1.1F}, {1200.0F, 0.5F}}) {
        const Entity car = park({0, 1, 0}, {.frequency = frequency}, mass);
        run(4);
        const float omega = 2 * math::pi * frequency, extension = std::max(0.3F - g / (omega * omega), 0.0F);
        EXPECT_NEAR(place(car).y, 0.15F + extension + 0.35F, 2e-3F);
        for (const Wheel& wheel : vehicle(car).wheels) {
            EXPECT_NEAR(wheel.state.extension, extension, 2e-3F);
            EXPECT_NEAR(wheel.state.load / (mass * g / 4), 1, 0.01F);
        }
        EXPECT_TRUE(body(car).asleep());
        world.destroy(car);
    }
}

TEST_F(Driving, ItGainsSpeedAsTheEngineSaysInEitherDirection) {
    world.spawn(plane);
    for (const float way : {1.0F, -1.0F}) {
        settings().planar = way < 0;
        const Entity car = park({0, ride_height, 0}, {.top_speed = 20});
        turn(car) = math::angle_axis(math::pi / 2, y_axis);
        run(1);
        vehicle(car).throttle = 3 * way;
        vehicle(car).steer = way < 0 ? 1 : 0;
        run(4);
        // With a force that fades as the square of the speed, the speed follows a hyperbolic tangent.
        EXPECT_TRUE(near(speed(car), x_axis * way * 20.0F * std::tanh(5 * 4 / 20.0F), 0.1F));
        EXPECT_NEAR(vehicle(car).speed, speed(car).x, 0.05F);
        EXPECT_NEAR(vehicle(car).wheels[0].state.spin * 0.35F, speed(car).x, 0.05F);
        world.destroy(car);
    }
}

TEST_F(Driving, TheBrakingDistanceIsSetByTheBrakesOrTheGrip) {
    for (const auto& [friction, brake, slowing] :
         {std::tuple(0.5F, 1.0F, 9.0F), {0.5F, 0.5F, 4.5F}, {0.045F, 1.0F, 0.3F * g}, {0.5F, 0.0F, 2.0F}}) {
        const Entity road = world.spawn(with_surface(plane, friction));
        const Entity car = park({0, ride_height, 0}, {.brake = brake, .coasting = 2});
        for (Wheel& wheel : vehicle(car).wheels) wheel.friction = 2;
        speed(car).z = 20;
        run(20 / slowing + 2);
        EXPECT_NEAR(place(car).z / (20 * 20 / (2 * slowing)), 1, 0.02F) << slowing;
        EXPECT_NEAR(place(car).x, 0, 0.05F);
        EXPECT_TRUE(body(car).asleep());
        world.destroy(car);
        world.destroy(road);
    }
}

TEST_F(Driving, TheTurningCircleFollowsFromTheWheelbaseAndTheLock) {
    world.spawn(plane);
    for (const float steer : {1.0F, -0.5F}) {
        const Entity car = park({0, ride_height, 0}, {.throttle = 1, .steer = steer, .top_speed = 2});
        run(2);
        Bounds circle{vec3(1e9F), vec3(-1e9F)};
        for (int tick = 0; tick < 1600; ++tick) {
            app.tick();
            const vec3 rear_axle = place(car) + turn(car) * vec3(0, 0, -1.35F);
            circle = {glm::min(circle.low, rear_axle), glm::max(circle.high, rear_axle)};
        }
        const float radius = 2.7F / std::tan(0.6F) / steer;
        EXPECT_NEAR((circle.high.z - circle.low.z) / 2, std::abs(radius), 0.05F);
        EXPECT_NEAR((circle.high.x + circle.low.x) / 2, -radius, 0.3F) << "its right is -x";
        for (const Wheel& wheel : vehicle(car).wheels) EXPECT_LT(wheel.state.slip, 0.03F);
        world.destroy(car);
    }
}

TEST_F(Driving, NoUseOfThePedalsAndTheSteeringRollsOrSpinsIt) {
    world.spawn(plane);
    Random random(5);
    for (int round = 0; round < 10; ++round) {
        const float start = random.uniform(0, 40);
        const int hold = 10 + static_cast<int>(random.below(80));
        const Entity car = park({0, ride_height, 0});
        speed(car).z = start;
        float worst_tilt = 0, worst_drift = 0;
        for (int tick = 0; tick < 1200; ++tick) {
            if (tick % hold == 0) {
                vehicle(car).steer = random.below(2) == 0 ? 1 : -1;
                vehicle(car).brake = random.below(5) == 0 ? 1 : 0;
                vehicle(car).throttle = 1 - vehicle(car).brake;
            }
            app.tick();
            worst_tilt = std::max(worst_tilt, angle_between(turn(car) * y_axis, y_axis));
            if (glm::length(speed(car)) > 10)
                worst_drift = std::max(worst_drift, angle_between(turn(car) * z_axis, speed(car)));
        }
        EXPECT_LT(worst_tilt, 0.12F) << start;
        EXPECT_LT(worst_drift, 0.3F) << start;
        world.destroy(car);
    }
}

TEST_F(Driving, TheHandbrakeSwingsTheTailOutWithoutRollingIt) {
    world.spawn(plane);
    const Entity car = park({0, ride_height, 0}, {.steer = 1});
    speed(car).z = 20;
    run(0.5F);
    vehicle(car).handbrake = true;
    run(1);
    EXPECT_GT(angle_between(turn(car) * z_axis, speed(car)), 0.6F);
    EXPECT_EQ(vehicle(car).wheels[2].state.spin, 0);
    EXPECT_GT(vehicle(car).wheels[2].state.slip, 5);
    run(1);
    EXPECT_GT((turn(car) * y_axis).y, 0.98F);
}

TEST_F(Driving, ABrakeHoldsItOnASlopeWithoutCreepAndWithoutOneItRolls) {
    const quat tilt = math::angle_axis(0.3F, x_axis);
    world.spawn(plane, Rotation{tilt});
    settings().sleep = false;
    for (const float yaw : {0.0F, 1.0F, math::pi / 2, math::pi}) {
        for (const bool by_hand : {false, true}) {
            const Entity car = park(tilt * y_axis * ride_height, {.brake = by_hand ? 0.0F : 1, .handbrake = by_hand});
            turn(car) = tilt * math::angle_axis(yaw, y_axis);
            run(3);
            const vec3 parked = place(car);
            run(5);
            EXPECT_TRUE(near(place(car), parked, 1e-3F)) << yaw << " " << by_hand;
            std::tie(vehicle(car).brake, vehicle(car).handbrake) = std::pair(0.0F, false);
            run(2);
            const float pull = std::max(g * std::sin(0.3F) * std::abs(std::cos(yaw)) - 0.3F, 0.0F);
            EXPECT_NEAR(glm::length(speed(car)), 2 * pull, 0.1F) << yaw;
            world.destroy(car);
        }
    }
}

TEST_F(Driving, ItPushesBackOnDynamicGround) {
    world.spawn(with_surface(plane, 0));
    const Entity raft = drop(box({6, 1, 40}), {0, 0.5F, 0}, vec3(0), {.mass = 2400});
    const Entity car = park({0, 1 + ride_height, 0});
    run(2);
    ASSERT_TRUE(body(raft).asleep());
    vehicle(car).throttle = 1;
    run(1);
    EXPECT_NEAR(speed(car).z, 5, 0.1F);
    EXPECT_NEAR(speed(raft).z, -speed(car).z / 2, 0.01F);
}

TEST_F(Driving, ItRidesAPlatformThatMovesAndTurns) {
    const Entity ferry = drop(box({20, 1, 20}), {0, -0.5F, 0}, vec3(0), {.kinematic = true});
    const Entity car = park({3, ride_height, 0}, {.brake = 1});
    run(2);
    ASSERT_TRUE(body(car).asleep());
    speed(ferry) = {1, 0.5F, 0.5F};
    body(ferry).spin.y = 0.3F;
    run(2);
    const auto on_deck = [&] { return glm::conjugate(turn(ferry)) * (place(car) - place(ferry)); };
    const vec3 spot = on_deck();
    EXPECT_TRUE(near(spot, {3, 0.5F + ride_height, 0}, 0.3F));
    run(10);
    EXPECT_TRUE(near(on_deck(), spot, 0.05F));
    EXPECT_NEAR(vehicle(car).speed, 0, 0.01F);
}

TEST_F(Driving, ItTakesAKerbAndAFallWithoutBeingThrown) {
    world.spawn(plane);
    world.spawn(box({10, 0.25F, 20}), Position{{0, 0.125F, 30}});
    const Entity car = park({0, 4, 0});
    run(1);
    float highest = 0;
    for (int tick = 0; tick < 360; ++tick) {
        vehicle(car).throttle = tick < 60 ? 0 : 1;
        app.tick();
        highest = std::max(highest, place(car).y);
    }
    EXPECT_LT(highest, ride_height + 0.4F);
    EXPECT_GT(place(car).z, 50);
}

TEST_F(Driving, AWheelThatSticksOutDoesNotClimbAWall) {
    world.spawn(plane);
    world.spawn(box({1, 9, 9}), Position{{1.5F, 0, 0}});
    const Entity car = park({0, ride_height, 0}, {.wheels = Vehicle::four_wheels(2.4F, 2.7F, -0.15F, 0.35F)});
    for (int tick = 0; tick < 60; ++tick) {
        app.tick();
        ASSERT_LT(place(car).y, ride_height + 0.01F);
    }
}

TEST_F(Driving, ACompoundBodyLoadsItsAxlesByItsCentreOfMass) {
    world.spawn(plane);
    const Entity car = park({0, ride_height, 0});
    ASSERT_TRUE(world.set_parent(world.spawn(box({1.8F, 0.6F, 1}), Position{{0, 0.6F, 1.5F}}), car));
    run(3);
    // The cab has a fifth of the volume, which puts the centre of mass 0.3 ahead of the origin.
    const float weight = body(car).total_mass() * g;
    EXPECT_NEAR(2 * vehicle(car).wheels[0].state.load / weight, (1.35F + 0.3F) / 2.7F, 0.01F);
    EXPECT_NEAR(2 * vehicle(car).wheels[2].state.load / weight, (1.35F - 0.3F) / 2.7F, 0.01F);
    vehicle(car).throttle = 1;
    run(1);
    EXPECT_TRUE(near(speed(car), {0, 0, 5}, 0.1F));
}

TEST_F(Driving, AnyNumberOfWheelsSharesTheWork) {
    world.spawn(plane);
    for (const int axles : {3, 16}) {
        Vehicle lorry{.wheels = {}};
        for (int i = 0; i < 2 * axles; ++i) {
            const int axle = i / 2;
            const float z = 4 * static_cast<float>(axle) / static_cast<float>(axles - 1) - 2;
            lorry.wheels.push_back({.position = {i % 2 == 0 ? 0.8F : -0.8F, -0.15F, z}, .drives = i >= 2});
        }
        const Entity car = park({0, ride_height, 0}, lorry);
        run(1);
        vehicle(car).throttle = 0.5F;
        run(2);
        EXPECT_NEAR(place(car).y, ride_height, 2e-3F);
        EXPECT_NEAR(speed(car).z, 5, 0.1F);
        world.destroy(car);
    }
}

}  // namespace
