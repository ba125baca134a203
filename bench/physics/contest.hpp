#pragma once

#include <shoal/physics.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "engine.hpp"
#include "percentile.hpp"

namespace bench {

void pile();
void hulls();
void pyramid();
void hills();
void net();
void ragdolls();
void level();
void level_with_rays();
void level_growth();
void loads();
void searches();
void pairs();
void few_against_many();

inline double milliseconds(FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct Entrant {
    std::string_view name;
    std::unique_ptr<Engine> engine;
};

/// The scene in Shoal, and then in each peer that is installed.
inline std::vector<Entrant> entrants_for(const Scene& scene) {
    std::vector<Entrant> all;
    all.push_back({"Shoal", on_shoal(scene, 1, Parenting::none)});
#if HAVE_JOLT
    all.push_back({"Jolt", on_jolt(scene)});
#endif
#if HAVE_BOX3D
    all.push_back({"Box3D", on_box3d(scene)});
#endif
    return all;
}

}  // namespace bench
