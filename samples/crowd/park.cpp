#include "crowd/park.hpp"

#include <shoal/scene.hpp>

#include <algorithm>

#include "crowd/crowd.hpp"

namespace crowd {
namespace {

using namespace shoal;

constexpr std::string_view meadow_glsl =
#include "meadow.glsl.inc"
    ;

/// From the edge of the field to the first trees, in metres.
constexpr float clearing = 9;
/// Trees stand as if the field had at least this radius, to leave room for the camera round a small crowd.
constexpr float smallest_field = 15;

/// The mesh of a fir tree of height 1.
Mesh tree_mesh(int sides, int tiers) {
    Mesh tree;
    const auto add = [&](const Mesh& piece, float width, float bottom, float top) {
        for (const std::uint32_t index : piece.indices)
            tree.indices.push_back(static_cast<std::uint32_t>(tree.vertices.size()) + index);
        const vec3 size(width, top - bottom, width);
        for (Vertex vertex : piece.vertices) {
            vertex.position = vertex.position * size + vec3(0, (bottom + top) / 2, 0);
            vertex.normal = glm::normalize(vertex.normal / size);
            tree.vertices.push_back(vertex);
        }
    };
    add(Mesh::cone({0.4F, 0.28F, 0.2F}, std::max(sides / 2, 3)), 0.07F, 0, 0.6F);
    for (int tier = 0; tier < tiers; ++tier) {
        const float up = static_cast<float>(tier) / static_cast<float>(tiers);
        const float top = tier + 1 == tiers ? 1 : 0.6F + 0.6F * up;
        add(Mesh::cone({0.22F, 0.45F, 0.27F}, sides), 0.5F - 0.33F * up, 0.13F + 0.72F * up, top);
    }
    return tree;
}

Status bake_tree(const Tree& tree, Baking& baking) {
    if (!baking.entity()) return Error{"it belongs on an entity or a spawner"};
    if (!(tree.depth >= 0 && tree.depth <= 10'000)) return Error{"its depth must be from 0 to 10000"};
    baking.add(Look{.model = "crowd.tree", .shine = 0});
    baking.add(Tint{});
    baking.add(LocalToWorld{});
    baking.when_made([tree](World& world, std::span<const Entity> trees) {
        const float edge = std::max(world.singleton<const Crowd>().radius(), smallest_field) + clearing;
        for (const Entity entity : trees) {
            Random random(world.singleton<const Seed>().value, entity.index);
            const quat bearing = math::angle_axis(random.uniform(0, 2 * math::pi), {0, 1, 0});
            const float away = edge + random.uniform(0, tree.depth);
            const float height = random.uniform(5, 12);
            world.get<LocalToWorld>(entity) = LocalToWorld::from(bearing * vec3(0, 0, away), bearing, vec3(height));
            world.get<Tint>(entity).color = vec4(random.in_box({0.7F, 0.8F, 0.7F}, vec3(1)), 1);
        }
    });
    return {};
}

}  // namespace

void add_park(App& app) {
    auto& assets = app.world().singleton<Assets>();
    assets.add("crowd.meadow", Shader{std::string(meadow_glsl)});
    assets.add("crowd.tree", tree_mesh(12, 4), {{tree_mesh(6, 3), 140}, {tree_mesh(5, 1), 30}});
    add_baker<Tree>(app, bake_tree);
}

}  // namespace crowd
