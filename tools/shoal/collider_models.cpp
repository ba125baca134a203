#include "collider_models.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/physics/convex_hull.hpp>

namespace tool {
namespace {

using namespace shoal;

Mesh mesh_of(const CollisionMesh& points) {
    const Result<ConvexHull> hull = ConvexHull::of(points.vertices);
    const CollisionMesh surface = hull ? hull->mesh() : CollisionMesh();
    const auto corner = [&](std::size_t i) { return surface.vertices[surface.indices[i]]; };
    Mesh mesh;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3)
        mesh.add_triangle(corner(i), corner(i + 1), corner(i + 2), vec3(1));
    return mesh;
}

/// A large field is shown with up to 256 squares each way.
Mesh mesh_of(const HeightField& field) {
    Mesh mesh;
    if (!field.shoal_validate()) return mesh;
    const ivec2 last(field.columns - 1, field.heights.size() / field.columns - 1);
    const int step = (std::max(last.x, last.y) + 255) / 256;
    const auto at = [&](int x, int z) {
        const ivec2 place = glm::min(ivec2(x, z), last);
        const vec2 flat = vec2(place) - vec2(last) / 2.0F;
        return vec3(flat.x, field.heights[place.y * (last.x + 1) + place.x], flat.y);
    };
    for (int z = 0; z < last.y; z += step) {
        for (int x = 0; x < last.x; x += step) {
            mesh.add_triangle(at(x, z), at(x, z + step), at(x + step, z + step), vec3(1));
            mesh.add_triangle(at(x, z), at(x + step, z + step), at(x + step, z), vec3(1));
        }
    }
    return mesh;
}

}  // namespace

const std::string& ColliderModels::name_for(const World& world, Entity entity, Shape shape, Assets& assets) {
    const bool is_hull = shape == Shape::hull;
    const std::shared_ptr<const void> source =
        untyped::archetype_of(world, entity).shared_value(is_hull ? type_info<CollisionMesh> : type_info<HeightField>);
    const auto [place, is_new] = entries_.try_emplace(source.get(), Entry{source, ""});
    if (is_new && source) {
        const Mesh mesh = is_hull ? mesh_of(world.get<CollisionMesh>(entity)) : mesh_of(world.get<HeightField>(entity));
        if (!mesh.indices.empty())
            assets.add(place->second.name = "shoal.collider." + std::to_string(made_++), mesh, Levels::none);
    }
    return place->second.name;
}

void ColliderModels::drop_expired(Assets& assets) {
    std::erase_if(entries_, [&](const auto& each) {
        const Entry& entry = each.second;
        if (entry.source.expired() && !entry.name.empty()) assets.remove(entry.name);
        return entry.source.expired();
    });
}

}  // namespace tool
