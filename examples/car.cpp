// A car to drive with W, A, S and D. It starts at speed, towards a row of crates.

#include <shoal/physics.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

struct Keys {
    float ahead = 0, right = 0;
};
SHOAL_REFLECT(Keys, ahead, right);

int main(int argc, char** argv) {
    Entity car;
    bool is_driven = false, failed = false;  // Left alone, the car must be through the crates in five seconds.
    const auto drive = [&](Lookup<Vehicle> vehicles, const Keys& keys) {
        vehicles[car].throttle = keys.ahead;
        vehicles[car].steer = keys.right;
        vehicles[car].brake = keys.ahead * vehicles[car].speed < -0.5F ? 1 : 0;  // A key against the motion brakes.
        is_driven |= keys.ahead != 0 || keys.right != 0;
    };
    const auto build = [&](App& app) {
        World& world = app.add_plugin(PhysicsPlugin{}).world();
        world.spawn(Collider{Shape::plane}, Look{"plane", {0.4F, 0.5F, 0.4F, 1}}, Scale{vec3(900)}, LocalToWorld{});
        for (int x = -40; x <= 40; x += 2)
            world.spawn(Collider{Shape::box}, Body{.mass = 20}, Position{{x, 0.5F, 30}}, Look{}, LocalToWorld{});
        Vehicle vehicle;
        for (Wheel& wheel : vehicle.wheels)
            wheel.model = world.spawn(Look{"cylinder", {0, 0, 0, 1}}, Scale{{0.7F, 0.3F, 0.7F}}, LocalToWorld{});
        car = world.spawn(vehicle, Body{.mass = 1200}, Collider{Shape::box}, Scale{{1.8F, 0.6F, 4}},
                          Position{{0, 1, 0}}, Velocity{{0, 0, 15}}, Look{"cube", {1, 0.2F, 0.1F, 1}}, LocalToWorld{});
        Input& in = world.singleton<Input>();
        for (const Status& bound : {in.bind("x", {"d", "-a"}), in.bind("y", {"w", "-s"})}) bound.require();
        app.add_input<Keys>([&](World&) { return Keys{in.tick("y").value, in.tick("x").value}; });
        app.add_system("drive", drive).before("physics.step");
    };
    const auto view = [&](App& app) {
        app.world().set_singleton(Camera{.yaw = math::pi, .control = CameraControl::follow, .follows = car});
    };
    const auto stats = [&](const World& world) -> std::vector<Stat> {
        failed = !is_driven && world.singleton<Time>().tick >= 300 && world.get<Position>(car).value.z < 60;
        return {{"speed", double{world.get<Vehicle>(car).speed}}};
    };
    const int status = run_game(argc, argv, {.name = "car", .build = build, .view = view, .stats = stats});
    return failed ? 1 : status;
}
