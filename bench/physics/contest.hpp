#pragma once

#include <shoal/math.hpp>
#include <shoal/physics.hpp>

#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <deque>

#include "percentile.hpp"

namespace bench {

using namespace shoal;

void pairs();
void pile();
void rays();
void few_against_many();

inline btVector3 to_bullet(vec3 v) { return {v.x, v.y, v.z}; }
inline btTransform to_bullet(vec3 position, quat rotation) {
    return btTransform({rotation.x, rotation.y, rotation.z, rotation.w}, to_bullet(position));
}

inline double milliseconds(FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// What every Bullet world is made of.
struct BulletParts {
    btDefaultCollisionConfiguration configuration{[] {
        btDefaultCollisionConstructionInfo pools;
        pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize = 200'000;
        return pools;
    }()};
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
};

/// Bullet looks through all pairs for each object that leaves a world, which would take minutes at the end.
inline void forget_pairs(BulletParts& parts) {
    struct All : btOverlapCallback {
        bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
    } all;
    parts.broad_phase.getOverlappingPairCache()->processAllOverlappingPairs(&all, &parts.dispatcher);
}

}  // namespace bench
