// bench_animation: the figures of live poses in docs/performance.md.

#include <shoal/simd.hpp>

#include <fmt/core.h>

#include <chrono>

#include "animation/entrant.hpp"
#include "animation/plain_pose.hpp"
#include "animation/rigs.hpp"
#include "percentile.hpp"

namespace {

using namespace shoal;
using bench::characters;
using bench::Entrant;
using bench::Gait;

constexpr int bones = 60;
constexpr int frames = 300;
constexpr int frames_a_turn = 20;

double milliseconds_of(FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

Animator animator_of(const Gait& gait) {
    return {{{.clips = {{"clip 0", gait.weights[0]}, {"clip 1", gait.weights[1]}, {"clip 2", gait.weights[2]}},
              .phase = gait.phase}}};
}

Entrant on_plain(const Model& model) {
    const auto matrices = std::make_shared<std::vector<std::vector<mat4x3>>>(characters);
    const auto pose = [matrices, poser = plain::Poser(model),
                       layer = plain::Poser::Layer()](std::span<const Gait> gaits) mutable {
        for (std::size_t i = 0; i < characters; ++i) {
            layer.parts = {{0, gaits[i].weights[0]}, {1, gaits[i].weights[1]}, {2, gaits[i].weights[2]}};
            layer.phase = gaits[i].phase;
            poser.pose({&layer, 1}, (*matrices)[i]);
        }
    };
    return {"Plain reference", pose, [matrices, &model](std::size_t bone) {
                return matrices->back()[*model.skeleton.find_bone(detail::concat({"bone ", bone}))][3];
            }};
}

Entrant on_shoal(const Model& model, std::span<const Gait> first, SimdTarget simd) {
    const auto poses = std::make_shared<std::vector<SkeletonPose>>(characters);
    std::vector<Animator> animators;
    for (const Gait& gait : first) animators.push_back(animator_of(gait));
    const auto pose = [poses, animators, &model, simd](std::span<const Gait> gaits) mutable {
        for (std::size_t i = 0; i < characters; ++i) {
            animators[i].layers[0].phase = gaits[i].phase;
            sample_pose(model, {&animators[i]}, (*poses)[i], simd);
        }
    };
    return {fmt::format("Shoal, {}", simd.name()), pose, [poses, &model](std::size_t bone) {
                return poses->back().bones[*model.skeleton.find_bone(detail::concat({"bone ", bone}))][3];
            }};
}

/// The entrants take turns at the same frames, and must agree on the last.
void race(std::span<const Entrant> entrants, std::vector<Gait> gaits) {
    std::vector<std::vector<double>> times(entrants.size());
    for (int turn = 0; turn < frames / frames_a_turn; ++turn) {
        const std::vector<Gait> start = gaits;
        for (std::size_t i = 0; i < entrants.size(); ++i) {
            gaits = start;
            for (int frame = 0; frame < frames_a_turn; ++frame) {
                for (Gait& gait : gaits) gait.phase = glm::fract(gait.phase + 1.0F / 66);
                times[i].push_back(milliseconds_of([&] { entrants[i].pose(gaits); }));
            }
        }
    }
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        for (std::size_t bone = 0; bone < bones; ++bone) {
            const float off = glm::distance(entrants[i].place(bone), entrants[0].place(bone));
            SHOAL_REQUIRE(off < 0.01F, entrants[i].name, " has put a bone ", off, " away from the reference");
        }
        fmt::print("{:<18} {:>6.3f} ms {:>6.2f}x\n", entrants[i].name, bench::median(times[i]),
                   bench::median(times[0]) / bench::median(times[i]));
    }
}

/// Whole ticks, in which a pose is sampled only if something is attached.
void time_ticks(const Model& model, std::span<const Gait> gaits, int threads) {
    App app({.threads = threads});
    app.add_plugin(AnimationPlugin{});
    World& world = app.world();
    world.singleton<Assets>().add("rig", model);
    for (const Gait& gait : gaits) world.spawn(Look{.model = "rig"}, animator_of(gait), Position{}, LocalToWorld{});
    const auto median_tick = [&] {
        std::vector<double> times(frames);
        for (double& time : times) time = milliseconds_of([&] { app.tick(); });
        return bench::median(times);
    };
    const double alone = median_tick();
    for (const Entity entity : world.query<With<Animator>>().entities())
        attach(world, world.spawn(), entity, {"bone 59"}).require();
    fmt::print("A tick on {} thread(s): {:.3f} ms; {:.3f} with an attachment on each\n", threads, alone, median_tick());
}

}  // namespace

int main() {
    const crowd::Rigged rigged = rigs::tree(bones);
    const Model model = rigs::model_of(rigged);
    Random random(1);
    std::vector<Gait> gaits;
    while (gaits.size() < characters) {
        const vec3 weights = random.in_box(vec3(0.1F), vec3(1));
        const vec3 shares = weights / (weights.x + weights.y + weights.z);
        gaits.push_back({{shares.x, shares.y, shares.z}, random.uniform(0, 1)});
    }

    std::vector<Entrant> entrants{on_plain(model)};
#if HAVE_OZZ
    entrants.push_back(bench::on_ozz(rigged));
#endif
    for (const SimdTarget simd : SimdTarget::available()) entrants.push_back(on_shoal(model, gaits, simd));
    fmt::print("{} poses of {} bones, each a blend of three clips, on one thread\n", characters, bones);
    race(entrants, gaits);
    for (const int threads : {1, 2}) time_ticks(model, gaits, threads);
}
