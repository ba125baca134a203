#include "contest.hpp"
#include "physics/broad_phase/broad_phase.hpp"

namespace bench {
namespace {

constexpr std::size_t sphere_count = 100'000;
constexpr float cube_side = 100;

/// Spheres that fly about in a cube. Every entrant is given the same places.
struct Gas {
    explicit Gas(bool mixed) {
        Random random(1);
        for (std::size_t i = 0; i < sphere_count; ++i) {
            positions.push_back(random.in_box(vec3(0), vec3(cube_side)));
            velocities.push_back(random.direction() * 5.0F);
            radii.push_back(mixed ? random.uniform(0.1F, 0.6F) * (i % 200 == 0 ? 10.0F : 1.0F) : 0.5F);
        }
    }

    void move() {
        for (std::size_t i = 0; i < sphere_count; ++i) {
            positions[i] += velocities[i] / 60.0F;
            for (int axis = 0; axis < 3; ++axis) {
                if (positions[i][axis] < 0 || positions[i][axis] > cube_side) velocities[i][axis] *= -1;
            }
        }
    }

    std::vector<vec3> positions;
    std::vector<vec3> velocities;
    std::vector<float> radii;
};

/// Bullet's dynamic BVH, which looks for pairs as each box moves, or when all have.
class BulletGas {
public:
    BulletGas(const Gas& gas, bool deferred) : gas_(gas) {
        parts_.broad_phase.m_deferedcollide = deferred;
        for (std::size_t i = 0; i < sphere_count; ++i) {
            proxies_.push_back(parts_.broad_phase.createProxy(corner(i, -1), corner(i, 1), SPHERE_SHAPE_PROXYTYPE,
                                                              nullptr, 1, -1, &parts_.dispatcher));
        }
    }
    BulletGas(const BulletGas&) = delete;
    BulletGas& operator=(const BulletGas&) = delete;
    ~BulletGas() {
        forget_pairs(parts_);
        for (btBroadphaseProxy* proxy : proxies_) parts_.broad_phase.destroyProxy(proxy, &parts_.dispatcher);
    }

    void find_pairs() {
        for (std::size_t i = 0; i < sphere_count; ++i) {
            parts_.broad_phase.setAabb(proxies_[i], corner(i, -1), corner(i, 1), &parts_.dispatcher);
        }
        parts_.broad_phase.calculateOverlappingPairs(&parts_.dispatcher);
    }

    /// Counts the pairs that overlap. Bullet's own list also has pairs that are near, or lately were.
    std::size_t true_pairs() {
        const btBroadphasePairArray& all = parts_.broad_phase.getOverlappingPairCache()->getOverlappingPairArray();
        std::size_t count = 0;
        for (int i = 0; i < all.size(); ++i) {
            const btBroadphaseProxy& a = *all[i].m_pProxy0;
            const btBroadphaseProxy& b = *all[i].m_pProxy1;
            count += TestAabbAgainstAabb2(a.m_aabbMin, a.m_aabbMax, b.m_aabbMin, b.m_aabbMax) ? 1 : 0;
        }
        return count;
    }

private:
    btVector3 corner(std::size_t i, float side) const { return to_bullet(gas_.positions[i] + side * gas_.radii[i]); }

    const Gas& gas_;
    BulletParts parts_;
    std::vector<btBroadphaseProxy*> proxies_;
};

void race(bool mixed) {
    Gas gas(mixed);
    App app({.threads = 1});
    World& world = app.world();
    app.add_plugin(PhysicsPlugin{});
    std::vector<Entity> entities;
    entities.reserve(sphere_count);
    for (const float radius : gas.radii)
        entities.push_back(world.spawn(Collider{.radius = 1, .events = true}, Position{}, Scale{vec3(radius)}));
    EventReader<Collision> events(world);
    detail::SolverBodies no_bodies;
    no_bodies.gather(world, {}, 1);
    detail::BroadPhase broad_phase(world);
    BulletGas eager(gas, false);
    BulletGas deferred(gas, true);

    std::array<std::vector<double>, 4> times;
    for (int tick = 0; tick < 41; ++tick) {
        gas.move();
        for (std::size_t i = 0; i < sphere_count; ++i) world.get<Position>(entities[i]).value = gas.positions[i];
        times[0].push_back(milliseconds([&] { broad_phase.update(no_bodies, detail::StepContext(world)); }));
        times[1].push_back(milliseconds([&] { app.tick(); }));
        times[2].push_back(milliseconds([&] { eager.find_pairs(); }));
        times[3].push_back(milliseconds([&] { deferred.find_pairs(); }));
        events.read();
    }
    const double bullet = std::min(median(times[2]), median(times[3]));
    fmt::print("{} sizes: {} pairs in Shoal, {} in Bullet\n", mixed ? "Mixed" : "Equal", broad_phase.pairs().size(),
               deferred.true_pairs());
    fmt::print("  Bullet's broad phase     {:7.2f} ms eager, {:.2f} ms deferred\n", median(times[2]), median(times[3]));
    fmt::print("  Shoal's broad phase      {:7.2f} ms  {:.1f}x\n", median(times[0]), bullet / median(times[0]));
    fmt::print("  Shoal's tick with events {:7.2f} ms  {:.1f}x\n", median(times[1]), bullet / median(times[1]));
}

}  // namespace

void pairs() {
    fmt::print("\nThe pairs among {} moving spheres, on one thread (median tick)\n", sphere_count);
    race(false);
    race(true);
}

}  // namespace bench
