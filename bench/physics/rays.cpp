#include "contest.hpp"

namespace bench {
namespace {

constexpr std::size_t ray_count = 100'000;
constexpr float ray_reach = 100;

/// One scene in both engines.
struct Range {
    void add(const Collider& collider, btCollisionShape& shape, vec3 position, quat rotation) {
        last = world.spawn(collider, Position{position}, Rotation{rotation});
        btCollisionObject& object = objects.emplace_back();
        object.setCollisionShape(&shape);
        object.setWorldTransform(to_bullet(position, rotation));
        bullet.addCollisionObject(&object, btBroadphaseProxy::StaticFilter, ~btBroadphaseProxy::StaticFilter);
    }

    void shoot(std::string_view title, std::span<const Ray> all) {
        parts.broad_phase.optimize();
        const Space space(world);
        std::vector<Hit> hits(all.size());
        std::vector<float> distances(all.size());
        std::array<std::vector<double>, 2> times;
        for (int round = 0; round < 5; ++round) {
            times[0].push_back(milliseconds([&] { space.cast_rays(all, hits, {.reach = ray_reach}); }));
            times[1].push_back(milliseconds([&] {
                for (std::size_t i = 0; i < all.size(); ++i) {
                    btCollisionWorld::ClosestRayResultCallback result(
                        to_bullet(all[i].origin), to_bullet(all[i].origin + all[i].direction * ray_reach));
                    bullet.rayTest(result.m_rayFromWorld, result.m_rayToWorld, result);
                    distances[i] = result.m_closestHitFraction * ray_reach;
                }
            }));
        }
        std::size_t agree = 0;
        for (std::size_t i = 0; i < all.size(); ++i)
            agree += std::abs((hits[i] ? hits[i].distance : ray_reach) - distances[i]) < 0.1F ? 1 : 0;
        fmt::print("  {:24} Bullet {:7.1f} ms, Shoal {:6.1f} ms  {:4.1f}x  ({} hit, {} agree within 0.1)\n", title,
                   median(times[1]), median(times[0]), median(times[1]) / median(times[0]),
                   std::ranges::count_if(hits, [](const Hit& hit) { return static_cast<bool>(hit); }), agree);
    }

    World world;
    Entity last;
    std::deque<btCollisionObject> objects;
    BulletParts parts;
    btCollisionWorld bullet{&parts.dispatcher, &parts.broad_phase, &parts.configuration};
};

void at_shapes() {
    btSphereShape sphere(0.5F);
    btBoxShape box({0.5F, 0.5F, 0.5F});
    btCapsuleShape capsule(0.5F, 1);
    const std::array<btCollisionShape*, 3> shapes{&sphere, &capsule, &box};
    Range range;
    Random random(3);
    for (std::size_t i = 0; i < 10'000; ++i) {
        const vec3 position = random.in_box(vec3(0), vec3(100));
        const vec3 axis = random.direction();
        range.add({static_cast<Shape>(i % 3)}, *shapes[i % 3], position, math::angle_axis(random.uniform(0, 6), axis));
    }
    std::vector<Ray> all(ray_count);
    for (Ray& ray : all) ray = {random.in_box(vec3(0), vec3(100)), random.direction()};
    range.shoot("10,000 shapes", all);
}

void at_terrain() {
    constexpr std::uint32_t side = 257;
    CollisionMesh mesh;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const vec2 at(glm::uvec2(i % side, i / side));
        mesh.vertices.emplace_back(at.x, 4 * math::sin(at.x / 9) * math::cos(at.y / 7), at.y);
        if (i % side == 0 || i < side) continue;
        mesh.indices.insert(mesh.indices.end(), {i, i - side, i - side - 1, i, i - side - 1, i - 1});
    }
    std::vector<int> indices(mesh.indices.begin(), mesh.indices.end());
    btTriangleIndexVertexArray triangles(static_cast<int>(indices.size() / 3), indices.data(), 3 * sizeof(int),
                                         side * side, &mesh.vertices[0].x, sizeof(vec3));
    btBvhTriangleMeshShape shape(&triangles, true);
    Range range;
    range.add({Shape::mesh}, shape, vec3(0), no_rotation);
    range.world.add(range.last, mesh);
    Random random(4);
    std::vector<Ray> all(ray_count);
    for (Ray& ray : all)
        ray = {random.in_box({0, 5, 0}, {256, 20, 256}), glm::normalize(random.direction() - vec3(0, 1, 0))};
    range.shoot("131,072 triangles", all);
}

}  // namespace

void rays() {
    fmt::print("\n{} rays, {} long, on one thread (median of 5)\n", ray_count, ray_reach);
    at_shapes();
    at_terrain();
}

}  // namespace bench
