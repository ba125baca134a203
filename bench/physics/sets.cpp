#include "contest.hpp"

namespace bench {

struct Few {};
SHOAL_REFLECT(Few);
struct Many {};
SHOAL_REFLECT(Many);

void few_against_many() {
    constexpr int many = 100'000;
    fmt::print("\nadd_collisions: a few against {} spheres, on one thread (median tick)\n", many);
    for (const int few : {1, 16, 64, 128, 129, 256, 257, 512, 4096}) {
        App app({.threads = 1});
        add_collisions<Few, Many>(app, "hits");
        Random random(5);
        const auto anywhere = [&] { return Position{random.in_box(vec3(0), vec3(200))}; };
        for (int i = 0; i < few; ++i) app.world().spawn(Few{}, Collider{}, anywhere());
        for (int i = 0; i < many; ++i) app.world().spawn(Many{}, Collider{.radius = 0.1F}, anywhere());
        std::vector<double> times(21);
        for (double& time : times) time = milliseconds([&] { app.tick(); });
        fmt::print("  {:5}  {:6.2f} ms\n", few, median(times));
    }
}

}  // namespace bench
