// bench_character: 1,000 characters walk up and down stairs and slopes on one thread, in Shoal and in Jolt.

#include <shoal/math.hpp>
#include <shoal/physics.hpp>

#include <fmt/core.h>

#include <chrono>

#include "crowd.hpp"
#include "percentile.hpp"

namespace bench {
namespace {

constexpr int ticks_to_land = 40;
constexpr int ticks = 300;
constexpr int ticks_a_turn = 10;

/// The course's height along x: stairs up, a slope down, a steeper slope up and stairs down, again and again.
std::vector<vec2> profile() {
    constexpr float riser = 0.18F;
    constexpr float tread = 0.3F;
    constexpr int steps = 10;
    std::vector<vec2> points{{0, 0}};
    const auto go = [&](float ahead, float up) { points.push_back(points.back() + vec2(ahead, up)); };
    const auto stairs = [&](float rise) {
        go(1, 0);
        for (int step = 0; step < steps; ++step) {
            go(0, rise);
            go(tread, 0);
        }
    };
    while (points.back().x < 110) {
        stairs(riser);
        go(5, -steps * riser);
        go(3, steps * riser);
        stairs(-riser);
    }
    return points;
}

Course make_course(bool as_mesh) {
    constexpr float strip = 4;
    constexpr float thickness = 0.5F;
    Course course;
    const std::vector<vec2> points = profile();
    for (int lane = -2; lane < 17; ++lane) {
        const vec3 across(0, 0, strip);
        for (std::size_t i = 1; i < points.size(); ++i) {
            const vec3 from(points[i - 1], static_cast<float>(lane) * strip);
            const vec3 to(points[i], from.z);
            if (as_mesh) {
                const auto first = static_cast<std::uint32_t>(course.mesh.vertices.size());
                for (const vec3 corner : {from, from + across, to + across, to}) course.mesh.vertices.push_back(corner);
                for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U})
                    course.mesh.indices.push_back(first + corner);
            } else if (to.x > from.x) {
                const quat tilt = math::angle_axis(math::atan2(to.y - from.y, to.x - from.x), {0, 0, 1});
                course.blocks.push_back({(from + to + across) / 2.0F - tilt * vec3(0, thickness / 2, 0),
                                         {glm::distance(from, to), thickness, strip},
                                         tilt});
            }
        }
    }
    // Each lane has one speed and all drift sideways alike, so that nobody is in another's way.
    Random random(1);
    for (int lane = 0; lane < 40; ++lane) {
        const vec3 velocity(random.uniform(2, 5) * (lane % 2 == 0 ? 1.0F : -1.0F), 0, 0.5F);
        for (int place = 0; place < 25; ++place) {
            const float x = 30 + 2 * static_cast<float>(place) + random.uniform(0, 0.5F);
            const auto ahead = std::ranges::upper_bound(points, x, {}, [](vec2 point) { return point.x; });
            const float share = (x - ahead[-1].x) / (ahead->x - ahead[-1].x);
            const float y = glm::mix(ahead[-1].y, ahead->y, share) + walker_height / 2 + 0.25F;
            course.walkers.push_back({{x, y, 1.5F * static_cast<float>(lane)}, velocity});
        }
    }
    return course;
}

/// Shoal's whole tick, in which the characters also look out for each other.
class ShoalCrowd final : public Crowd {
public:
    explicit ShoalCrowd(const Course& course) {
        World& world = app_.add_plugin(PhysicsPlugin{}).world();
        for (const Block& block : course.blocks) {
            world.spawn(Collider{.shape = Shape::box}, Position{block.center}, Rotation{block.rotation},
                        Scale{block.size});
        }
        if (!course.mesh.indices.empty()) world.spawn(Collider{.shape = Shape::mesh}, course.mesh);
        for (const Walker& walker : course.walkers) {
            characters_.push_back(world.spawn(
                CharacterController{.walk = walker.velocity, .step_height = step_height, .max_slope = max_slope},
                Collider{.shape = Shape::capsule, .radius = walker_radius, .height = walker_height},
                Position{walker.start}, Velocity{walker.velocity}));
        }
    }

    void tick() override { app_.tick(); }
    vec3 position(std::size_t walker) const override { return app_.world().get<Position>(characters_[walker]).value; }
    bool is_grounded(std::size_t walker) const override {
        return app_.world().get<CharacterController>(characters_[walker]).grounded();
    }

private:
    App app_{{.threads = 1}};
    std::vector<Entity> characters_;
};

/// An engine, and how its characters have fared.
struct Entrant {
    std::string_view name;
    std::unique_ptr<Crowd> crowd;
    std::vector<double> milliseconds = {};
    double ahead = 0;
    double climbed = 0;
    std::size_t grounded = 0;

    void tick(std::span<const Walker> walkers) {
        std::vector<vec3> before(walkers.size());
        for (std::size_t i = 0; i < walkers.size(); ++i) before[i] = crowd->position(i);
        const auto start = std::chrono::steady_clock::now();
        crowd->tick();
        milliseconds.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        for (std::size_t i = 0; i < walkers.size(); ++i) {
            const vec3 way = crowd->position(i) - before[i];
            ahead += static_cast<double>(glm::dot(way, glm::normalize(walkers[i].velocity)));
            climbed += static_cast<double>(std::max(way.y, 0.0F));
            grounded += crowd->is_grounded(i) ? 1U : 0U;
        }
    }
};

/// Returns whether the engines' characters have travelled alike, without which the times mean nothing.
bool race(bool as_mesh) {
    const Course course = make_course(as_mesh);
    std::vector<Entrant> entrants;
    entrants.push_back({"Shoal", std::make_unique<ShoalCrowd>(course)});
#if HAVE_JOLT
    entrants.push_back({"Jolt", on_jolt(course)});
#endif
    for (int tick = 0; tick < ticks_to_land; ++tick) {
        for (Entrant& entrant : entrants) entrant.crowd->tick();
    }
    // They take turns, so that a slow spell of the machine falls on all alike.
    for (int turn = 0; turn < ticks / ticks_a_turn; ++turn) {
        for (Entrant& entrant : entrants) {
            for (int tick = 0; tick < ticks_a_turn; ++tick) entrant.tick(course.walkers);
        }
    }

    fmt::print("{} characters on {} {}, {} ticks\n", course.walkers.size(),
               as_mesh ? course.mesh.indices.size() / 3 : course.blocks.size(), as_mesh ? "triangles" : "boxes", ticks);
    const auto count = static_cast<double>(course.walkers.size());
    const Entrant& own = entrants.front();
    bool are_alike = true;
    for (const Entrant& entrant : entrants) {
        fmt::print("  {:6}{:6.2f} ms a tick ({:.2f}x); each went {:.2f} m, climbed {:.2f} m, grounded {:.1f}%\n",
                   entrant.name, median(entrant.milliseconds), median(entrant.milliseconds) / median(own.milliseconds),
                   entrant.ahead / count, entrant.climbed / count,
                   100 * static_cast<double>(entrant.grounded) / count / ticks);
        are_alike &=
            std::abs(entrant.ahead / own.ahead - 1) < 0.15 && std::abs(entrant.climbed / own.climbed - 1) < 0.15;
    }
    if (!are_alike) fmt::print("  Their ways differ by over 15%, so the times cannot be compared.\n");
    return are_alike;
}

}  // namespace
}  // namespace bench

int main() {
    const bool on_boxes = bench::race(false);
    const bool on_mesh = bench::race(true);
    return on_boxes && on_mesh ? 0 : 1;
}
