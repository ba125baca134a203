// The processor's side of drawing, against plain baselines in the same run. Name the parts to run, or none for all.

#include <fmt/core.h>

#include "measure.hpp"

int main(int argc, char** argv) {
    const std::vector<std::string_view> asked(argv + 1, argv + argc);
    for (const std::string_view part : asked) {
        if (part == "instances" || part == "crowd" || part == "frames" || part == "lights" || part == "particles")
            continue;
        fmt::print(stderr, "unknown part '{}'. There are instances, crowd, frames, lights and particles.\n", part);
        return 2;
    }
    const auto wants = [&](std::string_view part) { return asked.empty() || std::ranges::count(asked, part) > 0; };
    std::vector<int> thread_counts{1};
    if (shoal::usable_cores() > 1) thread_counts.push_back(shoal::usable_cores());
    for (const int threads : thread_counts) {
        for (const auto tier : {shoal::QualityTier::low, shoal::QualityTier::high}) {
            if (wants("instances")) bench::measure_instances(threads, tier);
        }
        if (wants("crowd")) bench::measure_crowd(threads);
    }
    if (wants("frames")) bench::measure_frames();
    if (wants("lights")) bench::measure_lights();
    if (wants("particles")) bench::measure_particles();
}
