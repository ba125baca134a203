// 10,000 agents chase a moving goal through a town, on Shoal and on Detour's crowd. The arguments name the rows to run.

#include <shoal/spatial.hpp>

#include <fmt/format.h>

#include <chrono>

#include "navigation/chase.hpp"
#include "navigation/levels.hpp"

namespace bench {
namespace {

constexpr std::size_t agent_count = 10'000;
constexpr int tick_count = 300;
constexpr float town_half = 80;
constexpr float square_radius = 12;

/// The goal runs around the square in the middle of the town, at 4 m a second.
vec3 goal_at(int tick) {
    return math::direction_of(static_cast<float>(tick) * tick_seconds * 4 / square_radius, 0) * square_radius;
}

void build_town(World& world) {
    levels::add_buildings(world, Random(1), 160, town_half - 5, 9);
    std::vector<Entity> in_the_square;
    world.query<const Position>().each([&](Entity entity, const Position& position) {
        if (glm::length(position.value) < square_radius + 8) in_the_square.push_back(entity);
    });
    for (const Entity building : in_the_square) world.destroy(building);
    levels::add_ground(world, town_half);
    set_nav_mesh(world, *bake_nav_mesh(world));
}

/// Points on the ground all over the town.
std::vector<vec3> choose_starts(const NavSpace& space) {
    Random random(2);
    std::vector<vec3> starts;
    while (starts.size() < agent_count) {
        const vec3 point = random.in_box({-town_half, 0, -town_half}, {town_half, 0, town_half});
        if (space.nearest(point) == point) starts.push_back(point);
    }
    return starts;
}

class ShoalChase : public Chase {
public:
    ShoalChase(const NavMesh& mesh, std::span<const vec3> starts, int threads) : app_({.threads = threads}) {
        app_.add_plugin(NavigationPlugin{});
        World& world = app_.world();
        set_nav_mesh(world, mesh);
        goal_ = world.spawn(Position{goal_at(0)});
        const Entity flow = world.spawn(FlowField{{goal_}});
        for (const vec3 start : starts) world.spawn(NavAgent{.flow = flow}, Position{start}, Velocity{});
    }

    void tick(vec3 goal) override {
        app_.world().get<Position>(goal_).value = goal;
        app_.tick();
    }

    std::vector<vec3> positions() const override {
        std::vector<vec3> all;
        app_.world().query<With<NavAgent>, const Position>().each([&](const Position& at) { all.push_back(at.value); });
        return all;
    }

private:
    App app_;
    Entity goal_;
};

/// The mean length of the path to the goal, for every tenth agent.
float mean_distance(const NavSpace& space, std::span<const vec3> positions, vec3 goal) {
    float sum = 0;
    for (std::size_t i = 0; i < positions.size(); i += 10) sum += space.find_path(positions[i], goal).length();
    return 10 * sum / static_cast<float>(positions.size());
}

/// The mean of each agent's deepest overlap with another, as a share of its width.
float mean_overlap(std::span<const vec3> positions, JobSystem& jobs) {
    const float width = 2 * NavAgent().radius;
    NeighborGrid grid;
    grid.build(positions, width, jobs);
    float sum = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        float deepest = 0;
        grid.each_within(positions[i], width, [&](std::uint32_t other) {
            if (other != i) deepest = std::max(deepest, 1 - glm::distance(positions[i], positions[other]) / width);
        });
        sum += deepest;
    }
    return sum / static_cast<float>(positions.size());
}

double milliseconds_of(FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct Row {
    std::string_view name;
    std::string_view meaning;
    /// Shoal's threads, or 0 for Detour.
    int threads;
    DetourOptions options;
};

constexpr Row rows[] = {{"shoal", "one thread", 1, {}},
                        {"shoal2", "two threads", 2, {}},
                        {"detour", "the same mesh, separation only", 0, {false, false}},
                        {"large", "Detour on large polygons, separation only", 0, {true, false}},
                        {"large-avoid", "Detour on large polygons, velocity sampling", 0, {true, true}}};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
    using namespace bench;
    const std::vector<std::string_view> wanted(argv + 1, argv + argc);
    for (const std::string_view name : wanted) {
        if (std::ranges::count(rows, name, &Row::name) > 0) continue;
        fmt::print(stderr, "there is no row '{}'. There are:", name);
        for (const Row& row : rows) fmt::print(stderr, " {}", row.name);
        fmt::print(stderr, "\n");
        return 2;
    }

    World level;
    const double bake = milliseconds_of([&] { build_town(level); });
    const NavMesh& mesh = level.singleton<NavMesh>();
    const NavSpace space(level);
    const std::vector<vec3> starts = choose_starts(space);
    float at_first = 0;
    const double paths = milliseconds_of([&] { at_first = mean_distance(space, starts, goal_at(tick_count)); });
    fmt::print("{} polygons, baked in {:.0f} ms. A path of {:.0f} m takes {:.0f} us.\n", mesh.polygon_count(), bake,
               at_first, 1e4 * paths / agent_count);
    fmt::print("{} agents for {} ticks. Progress is how much nearer to the goal they end, by path.\n", agent_count,
               tick_count);
    fmt::print("{:<13} {:>9} {:>8} {:>11} {:>8}\n", "", "ms a tick", "x shoal", "progress, m", "overlap");

    struct Entrant {
        const Row* row;
        std::unique_ptr<Chase> chase;
        double milliseconds = 0;
    };
    std::vector<Entrant> entrants;
    for (const Row& row : rows) {
        if (!wanted.empty() && row.name != "shoal" && std::ranges::count(wanted, row.name) == 0) continue;
        entrants.push_back({&row, row.threads > 0 ? std::make_unique<ShoalChase>(mesh, starts, row.threads)
                                                  : chase_on_detour(level, starts, goal_at(0), row.options)});
    }
    // They take turns, so that a slow spell of the machine falls on all alike.
    constexpr int turn = 20;
    for (int done = 0; done < tick_count; done += turn) {
        for (Entrant& entrant : entrants) {
            entrant.milliseconds += milliseconds_of([&] {
                for (int tick = done + 1; tick <= done + turn; ++tick) entrant.chase->tick(goal_at(tick));
            });
        }
    }
    for (const auto& [row, chase, milliseconds] : entrants) {
        const std::vector<vec3> ends = chase->positions();
        fmt::print("{:<13} {:>9.2f} {:>8.1f} {:>11.1f} {:>7.1f}%  {}\n", row->name, milliseconds / tick_count,
                   milliseconds / entrants[0].milliseconds, at_first - mean_distance(space, ends, goal_at(tick_count)),
                   100 * mean_overlap(ends, level.jobs()), row->meaning);
    }
}
