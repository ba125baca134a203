#include "samples.hpp"

#include <fmt/core.h>

#include "boids/boids.hpp"
#include "boids/view.hpp"

namespace tool {
namespace {

class Boids final : public Sample {
public:
    void add_settings(shoal::Settings& settings) override { scene_.add_to(settings); }

    shoal::Status validate() const override { return scene_.flock.validate("boids."); }

    std::string advice() const override {
        if (scene_.crowding() * scene_.count < 1e8 || scene_.crowding() < 200) return {};
        return fmt::format(
            "each fish starts with about {:.0f} others in range, so ticks will be slow; "
            "--set boids.wall_scale={:.0f} would give them room",
            scene_.crowding(), std::ceil(scene_.flock.neighbor_distance * std::cbrt(1.25 * scene_.count) - 1e-6));
    }

    void build(shoal::App& app, std::optional<std::uint64_t> seed) override {
        scene_.seed = seed.value_or(scene_.seed);
        app.add_plugin(scene_);
    }

    void build_view([[maybe_unused]] shoal::App& app) const override {
#if SHOAL_GRAPHICS
        app.add_plugin(boids::View{});
#endif
    }

    std::vector<Stat> stats(const shoal::World& world) const override {
        const boids::Stats school = boids::measure(world);
        return {{"fish", std::uint64_t{school.fish}},
                {"mean_neighbors", school.mean_neighbors},
                {"mean_speed", school.mean_speed},
                {"polarization", school.polarization}};
    }

private:
    boids::Scene scene_;
};

}  // namespace

shoal::Result<std::unique_ptr<Sample>> make_sample(std::string_view name) {
    if (name == "boids") return std::unique_ptr<Sample>(std::make_unique<Boids>());
    constexpr std::string_view known[] = {"boids"};
    return shoal::unknown_name("sample", name, known);
}

}  // namespace tool
