// hexworld_editor FILE: edits a world until it is killed, and prints how many edits it holds each time more are saved.

#include <chrono>
#include <cstdio>
#include <thread>

#include "hexworld/edit_plan.hpp"

int main(int count, char** arguments) {
    using namespace edit_plan;
    if (count != 2) return 2;
    JobSystem jobs({.threads = 1});
    std::puts("0");
    std::fflush(stdout);
    Result<HexWorld> opened = HexWorld::open(jobs, options(arguments[1]));
    if (!opened) return 1;
    HexWorld& world = *opened;
    const std::uint64_t before = done(world);
    std::uint64_t reported = 0;
    for (std::uint64_t number = before; number < before + 100'000; ++number) {
        world.set(edit(number).first, edit(number).second);
        world.set_note("done", std::to_string(number + 1));
        world.stream({});
        if (const std::uint64_t saved = world.file_stats().saved; std::exchange(reported, saved) != saved) {
            std::puts(std::to_string(before + saved).c_str());
            std::fflush(stdout);
        }
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
}
