#include <shoal/jobs/timeline.hpp>
#include <shoal/math.hpp>
#include <shoal/render.hpp>
#include <shoal/scene.hpp>
#include <shoal/visual.hpp>

#include <epoxy/gl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "microworld/microworld.hpp"
#include "microworld/player.hpp"
#include "microworld/view.hpp"
#include "parts.hpp"
#include "percentile.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;
using Clock = std::chrono::steady_clock;

constexpr int radius = 16;
constexpr std::chrono::seconds flight_time{60};
constexpr std::chrono::nanoseconds frame_time{16'666'667};

/// The processor time that the cores have worked so far, and the steal time for which a virtual machine's host has kept
/// them waiting.
std::pair<double, double> worked_and_stolen() {
    std::ifstream file("/proc/stat");
    file.ignore(3);
    std::array<double, 8> times{};
    for (double& time : times) file >> time;
    return {times[0] + times[1] + times[2], times[7]};
}

/// The sample's flight at 50 m/s in real time, with its fairies, a world file, and an edit under the observer ten times
/// a second.
class Flight {
public:
    /// Without `draws`, a narrow view of the sky leaves a software driver with the uploads alone, and frames come as
    /// they would from a graphics card.
    explicit Flight(bool draws) : draws_(draws) {
        app_.add_plugin(microworld::Plugin{});
        const std::vector<Assignment> settings{{"microworld.view_radius", std::to_string(radius)},
                                               {"microworld.heading", "60"},
                                               {"microworld.path", folder_.path("flight.world")}};
        Scene::parse(microworld::scene_text(), "microworld.toml")->add_to(app_, {.settings = settings}).require();
        microworld::open(app_).require();
        app_.add_plugin(
            RenderPlugin{*Window::open({.width = draws ? 1280 : 64, .height = draws ? 720 : 36, .offscreen = true})});
        app_.add_plugin(microworld::View{});
        world_.singleton<Streaming>().waits = false;
        world_.singleton<Quality>().tier = QualityTier::low;
        app_.add_system(
            "edit", [](Query<const Position, With<microworld::Player>> players, HexWorld& blocks, const Time& time) {
                players.each([&](const Position& position) {
                    if (time.tick % 6 == 0)
                        blocks.set(blocks.grid().cell_at(position.value) * ivec3(1, 0, 1) + ivec3(0, 70, 0),
                                   Block::of(BlockKind::brick));
                });
            });
        if (draws) return;
        const auto look_up = [](Camera& camera) {
            camera.pitch = -math::pi / 2;
            camera.field_of_view = 0.01F;
        };
        app_.add_system("look_up", look_up).in(groups::presentation).after("microworld.eyes");
    }

    void run() {
        const Clock::time_point start = Clock::now();
        // The land is there before the flight starts, as it is after a loading screen.
        app_.set_paused(true);
        do frame();
        while (world_.singleton<RenderStats>().block_radius < radius);
        const double loading = std::chrono::duration<double>(Clock::now() - start).count();
        app_.set_paused(false);

        const std::uint64_t stalls = world_.singleton<HexWorld>().stats().stalls;
        const auto [worked_before, stolen_before] = worked_and_stolen();
        std::vector<double> costs;
        float whole = radius;
        std::size_t bytes = 0;
        for (const Clock::time_point end = Clock::now() + flight_time; Clock::now() < end;) {
            costs.push_back(frame());
            whole = std::min(whole, world_.singleton<RenderStats>().block_radius);
            bytes = std::max(bytes, world_.singleton<HexWorld>().stats().bytes);
        }
        const StreamStats stats = world_.singleton<HexWorld>().stats();
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        fmt::print("{}: {:.0f} m in {} frames, after {:.1f} s of loading\n",
                   draws_ ? "Drawing 1280 x 720" : "Uploads alone", 50 * world_.singleton<Time>().elapsed(),
                   costs.size(), loading);
        fmt::print("  streaming on the main thread: median {:.3f} ms, 99th percentile {:.3f}, worst {:.3f}\n",
                   bench::median(costs), bench::percentile(costs, 99), bench::percentile(costs, 100));
        const auto [worked, stolen] = worked_and_stolen();
        fmt::print("  the host kept the cores waiting for {:.0f}% as long as they worked\n",
                   100 * (stolen - stolen_before) / (worked - worked_before));
        fmt::print("  no holes within {:.1f} chunks; {} stalls; {} of {} edits saved\n", whole, stats.stalls - stalls,
                   world_.singleton<HexWorld>().file_stats().saved, world_.singleton<HexWorld>().file_stats().edits);
        fmt::print("  at most {} MB of chunks, and {} MB in the whole process\n ", bytes / 1'000'000,
                   usage.ru_maxrss * 1024 / 1'000'000);
        for (const StageTime& stage : stats.stages) {
            if (stage.runs > 0)
                fmt::print(" {} {:.2f}/{:.2f}", stage.name.substr(9), stage.total_ms / static_cast<double>(stage.runs),
                           stage.worst_ms);
        }
        fmt::print(" (mean/worst ms)\n");
    }

private:
    /// Runs one frame, and returns the milliseconds that streaming took of it: its systems, any stalls, and the
    /// uploads.
    double frame() {
        const Clock::time_point now = Clock::now();
        app_.frame(std::chrono::duration<double>(now - std::exchange(last_frame_, now)).count());
        glFinish();  // As showing it would. Off screen, a driver lets dozens of frames pile up.
        double total = 0;
        for (const SystemReport& system : app_.schedule().report()) {
            if (system.name.starts_with("hexworld."))
                total += std::chrono::duration<double, std::milli>(system.total_time).count();
        }
        for (const StageTime& stage : world_.singleton<HexWorld>().stats().stages)
            total += stage.name == "hexworld.stall" ? stage.total_ms : 0;
        std::this_thread::sleep_until(now + frame_time);
        return total - std::exchange(total_ms_, total) + world_.singleton<RenderStats>().block_upload_ms;
    }

    bool draws_;
    support::TempFolder folder_;
    /// Slow frames do not slow the flight.
    App app_{{.max_ticks_per_frame = 60}};
    World& world_ = app_.world();
    Clock::time_point last_frame_ = Clock::now();
    double total_ms_ = 0;
};

}  // namespace

void time_flights() {
    fmt::print("Flying at 50 m/s with a radius of {} chunks\n", radius);
    // Each flight has a process of its own, since it reports that process's peak memory.
    for (const bool draws : {false, true}) {
        std::fflush(stdout);
        const pid_t child = fork();
        if (child == 0) {
            Flight(draws).run();
            std::fflush(stdout);
            std::_Exit(0);
        }
        int status = 1;
        SHOAL_REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the flight has failed");
    }
}
