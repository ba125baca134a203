// A vehicle's sleep, models, wrong values, scenes and determinism.

#include "garage.hpp"
#include "replica.hpp"

namespace {

using namespace shapes;

class Parked : public Garage {
protected:
    void TearDown() override {}

    support::Warnings warnings;
};

TEST_F(Parked, ItSleepsUntilItOrItsGroundChanges) {
    const Entity road = world.spawn(box({40, 1, 40}), Position{{0, -0.5F, 0}});
    const Entity car = park({0, ride_height, 0}, {.brake = 1});
    const std::function<void()> changes[] = {[&] { vehicle(car).steer = 1; },
                                             [&] { vehicle(car).handbrake = true; },
                                             [&] { vehicle(car).frequency = 2; },
                                             [&] { vehicle(car).wheels[1].radius = 0.36F; },
                                             [&] { vehicle(car).wheels[3].friction = 1; },
                                             [&] { place(road).y -= 0.01F; },
                                             [&] { world.add(road, with_surface(box({40, 1, 40}), 0.4F)); },
                                             [&] { world.spawn(box({0.5F, 0.1F, 0.5F}), Position{{0.8F, 0, 1.35F}}); },
                                             [&] { vehicle(car).wheels.pop_back(); },
                                             [&] { world.destroy(road); }};
    for (const auto& change : changes) {
        run(4);
        ASSERT_TRUE(body(car).asleep()) << &change - changes;
        change();
        app.tick();
        EXPECT_FALSE(body(car).asleep()) << &change - changes;
    }
}

TEST_F(Parked, ItFallsWhenItsWheelsAreTakenAway) {
    world.spawn(plane);
    for (const bool is_removed : {false, true}) {
        const Entity car = park({0, ride_height, 0});
        run(2);
        ASSERT_TRUE(body(car).asleep());
        if (is_removed) {
            world.remove<Vehicle>(car);
        } else {
            vehicle(car).travel = -1;
        }
        run(1);
        EXPECT_NEAR(place(car).y, 0.3F, 0.01F);
        world.destroy(car);
    }
}

TEST_F(Parked, ItWeighsOnAScaleWhichRisesWhenItGoes) {
    const Entity scale = drop(box({6, 0.2F, 6}), vec3(0), vec3(0), weightless(600));
    tie(scale, {.kind = JointKind::slider, .axis = y_axis, .frequency = 2});
    run(1);
    ASSERT_TRUE(body(scale).asleep());
    const Entity car = park({0, 1, 0}, {.brake = 1});
    run(4);
    EXPECT_NEAR(place(scale).y, -2 * g / (16 * math::pi * math::pi), 3e-3F);
    EXPECT_TRUE(body(scale).asleep() && body(car).asleep());
    world.destroy(car);
    run(2);
    EXPECT_NEAR(place(scale).y, 0, 3e-3F);
}

TEST_F(Parked, ModelsStandOnTheGroundAndRollAlongIt) {
    world.spawn(plane);
    const Entity car = park({5, ride_height, 0}, {.throttle = 0.2F});
    const Entity loose = vehicle(car).wheels[0].model = world.spawn();
    const Entity child = vehicle(car).wheels[1].model = world.spawn();
    vehicle(car).wheels[2].model = car;
    ASSERT_TRUE(world.set_parent(child, car));
    run(1);
    EXPECT_TRUE(near(place(loose), {5.8F, 0.35F, place(car).z + 1.35F}, 5e-3F));
    EXPECT_TRUE(near(place(car) + turn(car) * place(child), place(loose) - 1.6F * x_axis, 1e-3F));
    EXPECT_TRUE(near(turn(loose) * y_axis, x_axis, 1e-3F));
    EXPECT_TRUE(near(turn(loose) * z_axis, math::angle_axis(place(car).z / 0.35F, x_axis) * z_axis, 0.05F));
    vehicle(car).steer = 1;
    world.destroy(child);
    run(0.5F);
    EXPECT_GT((glm::conjugate(turn(car)) * turn(loose) * y_axis).z, 0.4F);

    DebugDraw draw;
    draw.enabled = true;
    draw_contacts(world, draw);
    std::vector<DebugDraw::Line> lines;
    draw.take(lines);
    EXPECT_GT(std::ranges::count_if(lines,
                                    [&](const DebugDraw::Line& line) {
                                        return std::abs(glm::distance(line.to, place(loose)) - 0.35F) < 1e-4F;
                                    }),
              10);
}

TEST_F(Parked, AWrongValueIsNamed) {
    Vehicle centipede;
    centipede.wheels.resize(Vehicle::max_wheels + 1);
    for (const auto& [with, cause] : {std::pair(centipede, "up to 32 wheels, not 33"),
                                      {{.throttle = std::numeric_limits<float>::quiet_NaN()}, "throttle must"},
                                      {{.wheels = {{}, {.radius = 0}}}, "wheels[1].radius must"},
                                      {{.wheels = {{.state = {.load = -1}}}}, "wheels[0].state must"},
                                      {{.top_speed = 0}, "top_speed must"},
                                      {{.max_steer = 2}, "max_steer must"},
                                      {{.frequency = 0}, "frequency must"}}) {
        const Entity car = park(vec3(0), with);
        app.tick();
        EXPECT_TRUE(support::mentions(stats().problem, {"Vehicle: ", cause}));
        EXPECT_TRUE(support::is_error(check_physics(world), {"Vehicle: ", cause}));
        world.destroy(car);
    }
    world.spawn(Vehicle{});
    app.tick();
    EXPECT_TRUE(support::mentions(stats().problem, {"a vehicle needs a Body"}));
}

TEST_F(Parked, TheMostExtremeValuesSpreadNoNaN) {
    world.spawn(plane);
    Random random(6);
    const auto extreme = [&](float least, float most) { return std::array{least, 1.0F, most}[random.below(3)]; };
    for (int i = 0; i < 200; ++i) {
        const Vehicle with{.throttle = extreme(-1e9F, 1e9F),
                           .steer = extreme(0, 1e9F),
                           .handbrake = i % 2 == 0,
                           .wheels = Vehicle::four_wheels(extreme(0, 1e6F), extreme(0, 1e6F), 0, extreme(1e-6F, 1e6F)),
                           .acceleration = extreme(0, 1e6F),
                           .top_speed = extreme(1e-6F, 1e6F),
                           .max_steer = extreme(0, 1.5F),
                           .steer_time = extreme(0, 1e6F),
                           .travel = extreme(1e-6F, 1e6F),
                           .frequency = extreme(1e-3F, 1e3F),
                           .damping_ratio = extreme(0, 1e3F)};
        const Entity car = world.spawn(with, Body{.mass = extreme(1e-9F, 1e9F)}, Position{y_axis});
        body(car).inertia = vec3(extreme(1e-9F, 1e9F));
    }
    world.get<Position>(park(y_axis)).value.y = std::numeric_limits<float>::quiet_NaN();
    run(0.5F);
    world.query<const Vehicle, Without<Collider>>().each([&](Entity entity, const Vehicle& own) {
        for (const Status& status : {own.shoal_validate(world, entity), body(entity).shoal_validate(world, entity)})
            ASSERT_TRUE(status) << entity.index << ": " << status.error().message;
    });
}

TEST_F(Parked, AVehicleAndItsTrailerComeFromAScene) {
    const Result<Scene> scene = Scene::parse(R"(
        [entities]
        road.Collider.shape = "plane"
        car = { Collider = { shape = "box", size = [1.8, 0.6, 4] }, Body.mass = 1200, Position = [0, 0.7, 0], Vehicle.throttle = 1 }
        [entities.trailer]
        Collider = { shape = "box", size = [1.8, 0.6, 2] }
        Body.mass = 300
        Position = [0, 0.7, -4]
        Vehicle = { coasting = 0, wheels = [{ position = [0.8, -0.15, 0] }, { position = [-0.8, -0.15, 0] }] }
        Joint = { a = "trailer", b = "car", anchor_a = [0, 0, 2], anchor_b = [0, 0, -2], cone = 1.2, break_force = 1e5 }
    )",
                                             "a.toml");
    const Status added = scene ? scene->add_to(app) : scene.error();
    ASSERT_TRUE(added) << added.error().message;
    run(1);
    const Entity trailer = *world.singleton<Names>().find("trailer");
    EXPECT_NEAR(speed(trailer).z, 5 * 1200 / 1500.0F, 0.1F);
    EXPECT_NEAR(place(trailer).y, ride_height, 0.05F);
}

/// Cars that drive, park and collide on hills with loose planks.
void spawn_rally(World& world) {
    world.spawn(mesh, terrain(80, [](float x, float z) { return x < 0 ? 0 : hills(x, z) / 4; }));
    Random random(7);
    for (int i = 0; i < 144; ++i) {
        const vec3 place = vec3(i % 12 - 6, 0, i / 12 - 6) * 5.0F;
        const bool has_plank = i % 5 == 0;
        if (has_plank) world.spawn(box({3, 0.2F, 4}), Body{.mass = 200}, Position{place + y_axis / 10.0F});
        const Vehicle with{.throttle = i % 3 == 0 ? 0.0F : 1, .steer = i % 2 == 0 ? 0 : random.uniform(-1, 1)};
        const Entity car = spawn_car(world, place + y_axis * (ride_height + (has_plank ? 0.2F : 0)), with);
        world.get<Vehicle>(car).wheels[0].model = world.spawn();
    }
}

TEST(Determinism, VehiclesHaveOneHashOnAnyThreadsAndTargetAndAcrossASnapshotAndASave) {
    expect_one_hash([](World& world) { spawn_rally(world); }, 45,
                    [](const World& world) {
                        EXPECT_LT(world.singleton<PhysicsStats>().awake, world.singleton<PhysicsStats>().bodies);
                    });
}

}  // namespace
