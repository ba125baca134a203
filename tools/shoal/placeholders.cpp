#include "placeholders.hpp"

#include <shoal/flock.hpp>
#include <shoal/physics.hpp>
#include <shoal/render.hpp>
#include <shoal/scene/prefab_file.hpp>

#include <algorithm>

#include "collider_models.hpp"

namespace tool {
namespace {

using namespace shoal;

/// Draws a cube for each entity that has nothing else to show. A parent with no Scale is only a pivot, and gets none.
/// Nor do lights, emitters, or the markers and bones of a level.
void draw_cubes(Query<const LocalToWorld, Without<Look, Boid, Collider, Children, PrefabNode>,
                      Without<PointLight, SpotLight, DirectionalLight, ParticleEmitter>>
                    things,
                Query<const LocalToWorld, With<Children, Scale>, Without<Look, Boid, Collider, PrefabNode>> parents,
                Canvas& canvas) {
    const Look look{.color = {0.85F, 0.55F, 0.35F, 1}};
    const auto draw = [&](std::span<const LocalToWorld> matrices) { canvas.draw(look, matrices); };
    things.each_chunk(draw);
    parents.each_chunk(draw);
}

/// A system that draws each collider without a Look as its shape. Those of a level are meant to be unseen, and
/// so is that of a character with children, which are its model.
class DrawColliders {
public:
    void update(Query<const Collider, const LocalToWorld, Without<Look, PrefabNode>, Optional<const CollisionMesh>,
                      Optional<const Body>, Optional<const Tint>>
                    colliders,
                const World& world, Assets& assets, Canvas& canvas) {
        models_.drop_expired(assets);
        colliders.each_chunk([&](Chunk chunk, const Collider& collider, std::span<const LocalToWorld> matrices,
                                 const CollisionMesh* mesh, std::span<const Body> bodies, std::span<const Tint> tints) {
            if (world.has<CharacterController>(chunk.entities[0]) && world.has<Children>(chunk.entities[0])) return;
            Look look{.color = bodies.empty() ? vec4(0.55F, 0.57F, 0.6F, 1) : vec4(0.85F, 0.55F, 0.35F, 1)};
            if (!tints.empty()) look.color = vec4(1);
            if (collider.trigger) look.color = {1, 0.9F, 0.2F, 0.25F};
            const auto draw = [&](const char* model, FunctionRef<Part(vec3 scale)> part) {
                look.model = model;
                canvas.draw(look, fitted(matrices, part), tints);
            };
            switch (collider.shape) {
                case Shape::sphere:
                    return draw("sphere",
                                [&](vec3 s) { return Part{vec3(2 * collider.radius * std::max({s.x, s.y, s.z}))}; });
                case Shape::capsule:
                    draw("cylinder", [&](vec3 s) { return capsule_part(collider, s, 0); });
                    draw("sphere", [&](vec3 s) { return capsule_part(collider, s, 1); });
                    return draw("sphere", [&](vec3 s) { return capsule_part(collider, s, -1); });
                case Shape::box: return draw("cube", [&](vec3 s) { return Part{collider.size * s}; });
                case Shape::plane: return draw("plane", [](vec3 /*scale*/) { return Part{{1000, 1, 1000}}; });
                case Shape::cylinder:
                    return draw("cylinder", [&](vec3 s) {
                        const float width = 2 * collider.radius * std::max(s.x, s.z);
                        return Part{{width, collider.height * s.y, width}};
                    });
                case Shape::hull:
                case Shape::height_field:
                    look.model = models_.name_for(world, chunk.entities.front(), collider.shape, assets);
                    if (!look.model.empty()) canvas.draw(look, matrices, tints);
                    return;
                case Shape::terrain: return;
                case Shape::mesh:
                    if (mesh) draw_edges(*mesh, matrices, canvas);
            }
        });
    }

private:
    /// A built-in model at a size in the world, moved along the entity's y.
    struct Part {
        vec3 size;
        float lift = 0;
    };

    /// A capsule's cylinder for an `end` of 0, and its upper or lower cap for 1 or -1.
    static Part capsule_part(const Collider& collider, vec3 scale, float end) {
        const float width = 2 * collider.radius * std::max(scale.x, scale.z);
        const float tube = std::max(collider.height * scale.y - width, 1e-3F * width);
        return {{width, end == 0 ? tube : width, width}, end * tube / 2};
    }

    static void draw_edges(const CollisionMesh& mesh, std::span<const LocalToWorld> matrices, Canvas& canvas) {
        if (mesh.indices.size() > DebugDraw::max_lines || !mesh.shoal_validate()) return;
        for (const LocalToWorld& matrix : matrices) {
            const auto corner = [&](std::size_t i) { return matrix.value * vec4(mesh.vertices[mesh.indices[i]], 1); };
            for (std::size_t i = 0; i < mesh.indices.size(); ++i)
                canvas.line(corner(i), corner(i % 3 == 2 ? i - 2 : i + 1), {0.2F, 0.2F, 0.25F, 1});
        }
    }

    /// The matrices that draw a unit model as the Part that `part_for` gives for each entity's scale.
    std::span<const LocalToWorld> fitted(std::span<const LocalToWorld> matrices,
                                         FunctionRef<Part(vec3 scale)> part_for) {
        fitted_.clear();
        for (const auto& [m] : matrices) {
            const vec3 scale = glm::max(vec3(glm::length(m[0]), glm::length(m[1]), glm::length(m[2])), 1e-9F);
            const Part part = part_for(scale);
            const vec3 stretch = part.size / scale;
            fitted_.push_back(
                {{m[0] * stretch.x, m[1] * stretch.y, m[2] * stretch.z, m[3] + m[1] * (part.lift / scale.y)}});
        }
        return fitted_;
    }

    std::vector<LocalToWorld> fitted_;
    ColliderModels models_;
};

}  // namespace

void add_placeholders(App& app, Bounds& bounds) {
    app.add_system("shoal.cubes", draw_cubes).in(groups::presentation);
    app.add_system("shoal.colliders", DrawColliders{}).in(groups::presentation);
    app.world().query<const Collider, const LocalToWorld, Without<Look, PrefabNode>>().each(
        [&](const Collider& collider, const LocalToWorld& matrix) {
            if (!is_convex(collider.shape)) return;
            vec3 half = collider.shape == Shape::box ? collider.size / 2.0F : vec3(collider.radius);
            if (collider.shape == Shape::capsule || collider.shape == Shape::cylinder) half.y = collider.height / 2;
            const mat4x3& m = matrix.value;
            const vec3 reach = glm::abs(m[0]) * half.x + glm::abs(m[1]) * half.y + glm::abs(m[2]) * half.z;
            bounds.include(m[3] - reach);
            bounds.include(m[3] + reach);
        });
}

}  // namespace tool
