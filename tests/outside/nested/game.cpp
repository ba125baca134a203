#include <dlfcn.h>

#include "parts.hpp"

int main() {
    void* const library = dlopen(WEATHER, RTLD_NOW | RTLD_LOCAL);
    if (!library) return 2;
    shoal::JobSystem jobs({.threads = 2});
    shoal::World world(jobs);
    world.set_singleton(Wind{3});
    for (int i = 0; i < 10'000; ++i) world.spawn(Leaf{});
    shoal::Schedule schedule(world);
    reinterpret_cast<decltype(&add_weather)>(dlsym(library, "add_weather"))(schedule);
    schedule.run();

    int drift = 0;
    world.query<const Leaf, Fallen>().each([&](const Leaf& leaf) { drift += leaf.drift; });
    return drift == 15'000 ? 0 : 1;
}
