#include <shoal/math.hpp>

#include <fmt/core.h>

#include <cstring>

#include "measure.hpp"

namespace bench {
namespace {

using namespace shoal;

constexpr std::size_t instance_count = 1'000'000;
constexpr int turns = 41;

void drift(Query<Position, const Velocity> all, const Time& time) {
    all.par_each([&](Position& position, const Velocity& velocity) { position.value += velocity.value * time.dt; });
}

/// One `memcpy` for each thread, from matrices that have just been written, as those of the world have.
class PlainCopy {
public:
    void measure(JobSystem& jobs, Times& times) {
        const std::size_t share = instance_count / jobs.thread_count() + 1;
        for (LocalToWorld& matrix : from_) matrix.value[3].x += 1;
        times.measure([&] {
            jobs.parallel_for(instance_count, share, [&](std::size_t begin, std::size_t end) {
                std::memcpy(&to_[begin], &from_[begin], (end - begin) * sizeof(LocalToWorld));
            });
        });
        SHOAL_REQUIRE(to_.back().value == from_.back().value, "the copy is wrong");
    }

private:
    std::vector<LocalToWorld> from_{instance_count};
    std::vector<LocalToWorld> to_{instance_count};
};

}  // namespace

void measure_instances(int threads, QualityTier tier) {
    App app({.threads = threads});
    app.add_plugin(VisualPlugin{});
    app.add_system("drift", drift);
    World& world = app.world();
    const Entity prefab =
        world.spawn(Prefab{}, Look{.model = "sphere"}, Position{}, Rotation{}, Velocity{}, LocalToWorld{});
    world.instantiate(prefab, instance_count);
    // At random, so that no chunk can be culled as a whole.
    Random random(1);
    world.query<Position, Rotation, Velocity>().each([&](Position& position, Rotation& rotation, Velocity& velocity) {
        position.value = random.in_box(vec3(-100), vec3(100));
        velocity.value = 5.0F * random.direction();
        rotation.value = math::look_rotation(velocity.value);
    });

    fmt::print("\n1,000,000 spheres with four levels of detail and {} cascade(s), {} thread(s)\n",
               TierFeatures::of(tier).cascades, threads);
    Batching batching(tier);
    PlainCopy plain;
    const auto contest = [&](std::string_view name, Camera camera, float turn) {
        Times ours;
        Times transfers;
        Times copies;
        std::size_t sent = 0;
        for (int i = 0; i < turns; ++i) {
            app.tick();
            camera.turn(turn, 0);
            ours.measure([&] { sent = batching.frame(world, camera); });
            transfers.measure([&] { batching.transfer(); });
            plain.measure(world.jobs(), copies);
        }
        fmt::print(
            "{:<38} {:>7} seen {:>6.2f} ms, {:.2f}x a copy ({:.2f} ms), {:>8} bytes sent; the driver's transfer "
            "{:.2f}x\n",
            name, batching.seen(), ours.median(), ours.median() / copies.median(), copies.median(), sent,
            transfers.median() / copies.median());
    };
    const Camera outside{.distance = 470};
    const Camera within{.distance = 60};
    contest("moving, seen from outside", outside, 0.01F);
    contest("moving, seen from within", within, 0.01F);
    app.schedule().set_enabled("drift", false);
    contest("still, and so is the camera", within, 0);
    contest("still, while the camera turns", within, 0.01F);

    world.singleton<Assets>().add("dot", Texture{1, 1, {255, 255, 255, 255}}, SpriteSheet());
    world.add(world.query<const Velocity>(), Look{.model = "dot"});
    world.query<Position, Velocity>().each(
        [](Position& position, Velocity& velocity) { position.value.z = velocity.value.z = 0; });
    app.schedule().set_enabled("drift", true);
    contest("moving, as sprites in a flat game", Camera::flat(180), 0);
}

}  // namespace bench
