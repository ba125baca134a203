#include "whales/seabed.hpp"

#include <shoal/flock.hpp>
#include <shoal/physics.hpp>
#include <shoal/visual.hpp>

namespace whales {
namespace {

using namespace shoal;

constexpr float visibility = 130;
constexpr int rocks_per_tile = 14;

/// The collision mesh of one tile of the sea bed, centred on the origin.
CollisionMesh bed_tile() {
    CollisionMesh mesh;
    constexpr std::uint32_t row = tile_squares + 1;
    for (std::uint32_t z = 0; z < row; ++z) {
        for (std::uint32_t x = 0; x < row; ++x) {
            const vec2 point = (vec2(x, z) / float{tile_squares} - 0.5F) * tile_size;
            mesh.vertices.emplace_back(point.x, bed_height(point), point.y);
            if (x == tile_squares || z == tile_squares) continue;
            const std::uint32_t i = z * row + x;
            mesh.indices.insert(mesh.indices.end(), {i, i + row, i + row + 1, i, i + row + 1, i + 1});
        }
    }
    return mesh;
}

void spawn_rock(World& world, vec2 tile, float extent, Random& random) {
    const vec2 place = tile + tile_size * vec2{random.uniform(-0.5F, 0.5F), random.uniform(-0.5F, 0.5F)};
    const float radius = random.uniform(1.5F, 4);
    const Entity rock =
        world.spawn(Seabed{}, Position{{place.x, bed_height(place) + radius / 4, place.y}},
                    Rotation{math::look_rotation(random.direction())}, Scale{vec3(2 * radius)}, LocalToWorld{},
                    Collider{.friction = 0}, Look{.model = "whales.rock", .shader = "whales.bed"});
    if (std::max(std::abs(place.x), std::abs(place.y)) < extent) world.add(rock, Obstacle{.radius = radius});
}

}  // namespace

float bed_height(vec2 point) {
    const auto swell = [&](float x, float z) {
        return math::sin(glm::dot(point, vec2(x, z)) * (2 * math::pi / tile_size) + x);
    };
    return highest_bed - 4.4F + 2.2F * swell(1, 2) * swell(2, -1) + 1.4F * swell(3, 2) + 0.8F * swell(-4, 7);
}

void spawn_seabed(World& world, float extent) {
    Random random(1);
    const CollisionMesh mesh = bed_tile();
    const auto reach = static_cast<int>(std::lround((extent + visibility) / tile_size));
    for (int z = -reach; z <= reach; ++z) {
        for (int x = -reach; x <= reach; ++x) {
            const vec2 middle = vec2(x, z) * tile_size;
            world.spawn(Seabed{}, Position{{middle.x, 0, middle.y}}, LocalToWorld{},
                        Collider{.shape = Shape::mesh, .friction = 0}, mesh,
                        Look{.model = "whales.bed", .shader = "whales.bed", .shine = 0, .casts_shadow = false});
            for (int rock = 0; rock < rocks_per_tile; ++rock) spawn_rock(world, middle, extent, random);
        }
    }
}

}  // namespace whales
