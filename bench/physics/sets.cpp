#include "contest.hpp"
#include "physics/broad_phase/bvh_kernels.hpp"

namespace bench {

struct Few {};
SHOAL_REFLECT(Few);
struct Many {};
SHOAL_REFLECT(Many);

namespace {

constexpr int many = 100'000;

double tick_with(std::size_t few, SimdTarget simd) {
    App app({.threads = 1});
    app.world().set_singleton(simd);
    add_collisions<Few, Many>(app, "hits");
    Random random(5);
    const auto anywhere = [&] { return Position{random.in_box(vec3(0), vec3(200))}; };
    for (std::size_t i = 0; i < few; ++i) app.world().spawn(Few{}, Collider{}, anywhere());
    for (int i = 0; i < many; ++i) app.world().spawn(Many{}, Collider{.radius = 0.1F}, anywhere());
    std::vector<double> times(21);
    for (double& time : times) time = milliseconds([&] { app.tick(); });
    return median(times);
}

}  // namespace

void few_against_many() {
    fmt::print("\nadd_collisions: a few against {} spheres, on one thread (median tick)\n", many);
    for (const SimdTarget simd : SimdTarget::available()) {
        const std::size_t most = detail::brute_force_limit(simd);
        fmt::print("  {:7} all pairs: 1 in {:.2f} ms, 16 in {:.2f}, {} in {:.2f}; tree: {} in {:.2f}, 4096 in {:.2f}\n",
                   simd.name(), tick_with(1, simd), tick_with(16, simd), most, tick_with(most, simd), most + 1,
                   tick_with(most + 1, simd), tick_with(4096, simd));
    }
}

}  // namespace bench
