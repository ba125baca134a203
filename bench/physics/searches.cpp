#include "contest.hpp"
#include "scenes.hpp"

namespace bench {
namespace {

constexpr std::size_t search_count = 100'000;
constexpr float probe_radius = 0.5F;

double median_of_three(FunctionRef<void()> work) {
    return median({milliseconds(work), milliseconds(work), milliseconds(work)});
}

void compare_casts(std::string_view title, std::span<const Entrant> entrants, std::span<const Ray> rays, float radius) {
    std::vector<float> ours;
    double our_time = 0;
    for (const Entrant& entrant : entrants) {
        std::vector<float> distances(rays.size());
        const double time = median_of_three([&] { entrant.engine->cast(rays, radius, distances); });
        if (ours.empty()) std::tie(ours, our_time) = std::pair(distances, time);
        std::size_t agree = 0;
        for (std::size_t i = 0; i < rays.size(); ++i) agree += std::abs(distances[i] - ours[i]) < 0.1F ? 1 : 0;
        fmt::print("  {:14}{:6}{:8.1f} ms {:6.2f}x  {} agree within 0.1\n", title, entrant.name, time, time / our_time,
                   agree);
    }
}

void compare_searches(std::string_view title, const Scene& scene, std::span<const Ray> rays,
                      std::span<const Ray> places) {
    fmt::print("\n{} searches of {} (median of 3, and how many times as fast Shoal is)\n", rays.size(), title);
    const std::vector<Entrant> entrants = entrants_for(scene);
    for (const Entrant& entrant : entrants) entrant.engine->tick();
    compare_casts("Rays", entrants, rays, 0);
    compare_casts("Sphere casts", entrants, rays, probe_radius);
    double our_time = 0;
    for (const Entrant& entrant : entrants) {
        std::size_t found = 0;
        const double time = median_of_three([&] { found = entrant.engine->count_overlaps(places, 4 * probe_radius); });
        if (our_time == 0) our_time = time;
        fmt::print("  {:14}{:6}{:8.1f} ms {:6.2f}x  {} found\n", "Overlaps", entrant.name, time, time / our_time,
                   found);
    }
}

}  // namespace

void searches() {
    Random random(3);
    std::vector<Ray> rays(search_count);
    for (Ray& ray : rays) ray = {random.in_box(vec3(0), vec3(100)), random.direction()};
    compare_searches("10,000 shapes", scattered_scene(), rays, rays);

    for (Ray& ray : rays)
        ray = {random.in_box({0, 5, 0}, {256, 20, 256}), glm::normalize(random.direction() - vec3(0, 1, 0))};
    std::vector<Ray> near_ground = rays;
    for (Ray& place : near_ground) place.origin.y = random.uniform(-5, 5);
    compare_searches("131,072 triangles", terrain_scene(), rays, near_ground);
}

}  // namespace bench
