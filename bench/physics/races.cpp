// The scenes that each engine steps, with its errors beside its times.

#include <numeric>
#include <set>

#include "contest.hpp"
#include "scenes.hpp"

namespace bench {
namespace {

/// Some lengths in metres, or angles in radians.
struct Errors {
    std::string_view thousandth = "mm";
    std::vector<double> all = {};

    void add(float error) { all.push_back(static_cast<double>(error)); }
    std::string text() const {
        if (all.empty()) return "none";
        const double mean = std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
        return fmt::format("{1:.2f} {0} mean, {2:.1f} {0} at 99%, {3:.1f} {0} most", thousandth, 1000 * mean,
                           1000 * percentile(all, 99), 1000 * percentile(all, 100));
    }
};

std::vector<Piece> pieces_now(const Scene& scene, const Engine& engine) {
    std::vector<Piece> pieces = scene.pieces;
    engine.read_poses(pieces);
    return pieces;
}

/// How deep the bodies are in whatever they overlap and are not jointed to, by one yardstick for all engines.
Errors penetration(const Scene& scene, std::span<const Piece> pieces) {
    World world;
    std::vector<Entity> entities;
    for (const Piece& piece : pieces) {
        entities.push_back(world.spawn(piece.collider, Position{piece.position}, Rotation{piece.rotation}));
        if (piece.collider.shape == Shape::mesh) world.add(entities.back(), scene.mesh);
        if (piece.collider.shape == Shape::hull) world.add(entities.back(), scene.hulls[piece.hull]);
    }
    std::vector<ConvexHull> hulls;
    for (const CollisionMesh& points : scene.hulls) hulls.push_back(*ConvexHull::of(points.vertices));
    std::set<std::pair<std::uint32_t, std::uint32_t>> jointed;
    for (const Link& link : scene.joints) jointed.insert(std::minmax(entities[link.a].index, entities[link.b].index));
    const Space space(world);
    Errors errors;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (pieces[i].mass == 0) continue;
        const auto add = [&](const Hit& hit) {
            if (!jointed.contains(std::minmax(entities[i].index, hit.entity.index))) errors.add(0 - hit.distance);
        };
        const auto measure = [&](const auto& shape) {
            space.overlap(shape, pieces[i].position, pieces[i].rotation, add, {.except = entities[i]});
        };
        pieces[i].collider.shape == Shape::hull ? measure(hulls[pieces[i].hull]) : measure(pieces[i].collider);
    }
    return errors;
}

/// How far apart the anchors of the joints are.
Errors joint_error(const Scene& scene, std::span<const Piece> pieces) {
    const auto anchor = [&](std::size_t end, vec3 local) {
        return pieces[end].position + pieces[end].rotation * local;
    };
    Errors errors;
    for (const Link& joint : scene.joints)
        errors.add(glm::distance(anchor(joint.a, joint.anchor_a), anchor(joint.b, joint.anchor_b)));
    return errors;
}

/// How far each joint's swing or twist is past its limit. A hinge may not swing at all.
Errors limit_error(const Scene& scene, std::span<const Piece> pieces) {
    const auto turned = [&](std::size_t end) {
        return pieces[end].rotation * glm::conjugate(scene.pieces[end].rotation);
    };
    Errors errors{"mrad"};
    for (const Link& link : scene.joints) {
        quat turn = glm::conjugate(turned(link.b)) * turned(link.a);
        if (turn.w < 0) turn = -turn;
        const vec3 axis = turn * link.axis;
        const float swing = math::atan2(glm::length(glm::cross(axis, link.axis)), glm::dot(axis, link.axis));
        const float twist = 2 * math::atan2(glm::dot(vec3(turn.x, turn.y, turn.z), link.axis), turn.w);
        errors.add(std::max({0.0F, swing - link.cone, link.range.x - twist, twist - link.range.y}));
    }
    return errors;
}

/// Ticks until only the bodies that may not sleep are awake, and a little longer.
void settle(const Scene& scene, Engine& engine) {
    const auto restless = static_cast<std::size_t>(std::ranges::count(scene.pieces, false, &Piece::may_sleep));
    for (int tick = 0; tick == 0 || engine.awake_count() > restless; ++tick) {
        SHOAL_REQUIRE(tick < 600, "the bodies do not fall asleep");
        engine.tick();
    }
    for (int tick = 0; tick < 10; ++tick) engine.tick();
}

/// The mean time of a tick in each engine. They take turns, so that a slow spell of the machine falls on all alike.
std::vector<double> mean_ticks(std::span<const Entrant> entrants, int ticks) {
    const int turn = std::max(ticks / 30, 10);
    std::vector<double> means(entrants.size());
    for (int done = 0; done < ticks; done += turn) {
        for (std::size_t i = 0; i < entrants.size(); ++i) {
            for (int tick = 0; tick < turn; ++tick)
                means[i] += milliseconds([&] { entrants[i].engine->tick(); }) / ticks;
        }
    }
    return means;
}

void race(std::string_view title, const Scene& scene, int ticks, bool also_on_two_threads = false) {
    fmt::print("\n{} (mean of {} ticks, how many times as fast Shoal is, and the {} after them)\n", title, ticks,
               scene.joints.empty() ? "penetration" : "joint error");
    std::vector<Entrant> entrants = entrants_for(scene);
    if (also_on_two_threads) entrants.push_back({"2 threads", on_shoal(scene, 2, Parenting::none)});
    for (const Entrant& entrant : entrants) {
        if (scene.sleep) settle(scene, *entrant.engine);
    }
    const std::vector<double> means = mean_ticks(entrants, ticks);
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        const std::vector<Piece> pieces = pieces_now(scene, *entrants[i].engine);
        const Errors errors = scene.joints.empty() ? penetration(scene, pieces) : joint_error(scene, pieces);
        fmt::print("  {:10}{:8.3f} ms {:6.2f}x  {}\n", entrants[i].name, means[i], means[i] / means[0], errors.text());
        if (scene.limbs == 0) continue;
        fmt::print("  {:>29}  {}\n", "past the limits", limit_error(scene, pieces).text());
        fmt::print("  {:>29}  {}\n", "penetration", penetration(scene, pieces).text());
    }
    if (also_on_two_threads) fmt::print("  Two threads are {:.2f}x as fast as one.\n", means.front() / means.back());
}

Scene with_rays(Scene scene) {
    Random random(6);
    for (int i = 0; i < 10; ++i)
        scene.rays.push_back(
            {random.in_box({-200, 2, -200}, {200, 10, 200}), glm::normalize(random.direction() - vec3(0, 1, 0))});
    return scene;
}

/// Prints how far the top of a stack has moved after ten seconds in each engine.
void stand(std::string_view title, const Scene& scene) {
    fmt::print("  {:42}", title);
    for (const Entrant& entrant : entrants_for(scene)) {
        for (int tick = 0; tick < 600; ++tick) entrant.engine->tick();
        const vec3 top = pieces_now(scene, *entrant.engine).back().position;
        fmt::print("  {} {:7.1f} mm", entrant.name, 1000 * glm::distance(top, scene.pieces.back().position));
    }
    fmt::print("\n");
}

}  // namespace

void pile() { race("10,000 boxes, spheres and capsules fall into a bin", pile_scene(), 300, true); }
void hulls() { race("5,000 hulls fall into a bin", hull_pile_scene(), 300); }
void pyramid() { race("A flat pyramid of 5,050 cubes", pyramid_scene(), 200); }
void hills() { race("2,000 shapes fall on a mesh of 20,000 triangles", hills_scene(), 300); }
void net() { race("A hanging net of 100 by 100 spheres", net_scene(), 200); }
void ragdolls() { race("200 ragdolls of 12 capsules fall on a mesh", ragdoll_scene(), 300); }
void level() { race("50,000 sleeping, 50,000 static and 100 awake cubes", level_scene(50'000), 600); }
void level_with_rays() { race("That level, with 10 rays a tick", with_rays(level_scene(50'000)), 600); }

void level_growth() {
    fmt::print(
        "\nThat level with its rays in Shoal, and one with ten times the sleepers and scenery (mean of 600 ticks)\n");
    const std::array scenes{with_rays(level_scene(50'000)), with_rays(level_scene(500'000))};
    for (const auto& [name, parenting] : {std::pair("No parents", Parenting::none),
                                          {"One root", Parenting::one_root},
                                          {"A parent each", Parenting::a_parent_each}}) {
        std::vector<Entrant> sizes;
        for (const Scene& scene : scenes)
            settle(scene, *sizes.emplace_back(Entrant{name, on_shoal(scene, 1, parenting)}).engine);
        const std::vector<double> means = mean_ticks(sizes, 600);
        fmt::print("  {:14}{:7.3f} ms and {:.3f} ms  {:.2f}x\n", name, means[0], means[1], means[1] / means[0]);
    }
}

void loads() {
    fmt::print("\nHow far the top of a stack has moved after 10 s, without sleep\n");
    stand("Ten cubes of 2 cm", stack_scene(0.02F, std::vector(10, 0.008F)));
    stand("A cube of 1 m bears 1,000 times its mass", stack_scene(1, std::array{1.0F, 1000.0F}));
}

}  // namespace bench
