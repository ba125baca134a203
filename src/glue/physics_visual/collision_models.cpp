#include <shoal/core/hash.hpp>
#include <shoal/visual/assets.hpp>

#include <bit>
#include <set>

#include "glue/physics_visual/seams.hpp"

namespace shoal::detail {
namespace {

std::uint64_t revision_of_models(const World& world) {
    const auto* const assets = world.try_singleton<Assets>();
    return assets ? assets->models_revision() : 0;
}

Result<std::shared_ptr<const void>> find_model(const World& world, std::string_view name) {
    const Result<std::shared_ptr<const Model>> model = world.singleton<Assets>().shared_model(name);
    if (!model) return model.error();
    return std::shared_ptr<const void>(*model);
}

CollisionMesh triangles_of(const void* model) {
    const Mesh& mesh = static_cast<const Model*>(model)->mesh;
    CollisionMesh triangles{.indices = mesh.indices};
    triangles.vertices.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) triangles.vertices.push_back(vertex.position);
    return triangles;
}

void hash_triangles(Hasher& hasher, const Mesh& mesh) {
    hasher.add(mesh.vertices.size()).add(mesh.indices.size());
    for (const Vertex& vertex : mesh.vertices) {
        for (int axis = 0; axis < 3; ++axis) hasher.add(std::bit_cast<std::uint32_t>(vertex.position[axis]));
    }
    for (const std::uint32_t index : mesh.indices) hasher.add(index);
}

}  // namespace

void attach_collision_models(ModelSource& source) {
    source = {singleton_use<const Assets>(), revision_of_models, find_model, triangles_of};
}

std::vector<AssetDigest> digest_collision_models(const World& world) {
    // A level's models count as one asset. The list then stays short, and the same when a wall has been destroyed.
    std::set<std::string> subjects;
    world.query<const CollisionModel, Including<Prefab>, Including<Disabled>>().each_chunk(
        [&](const CollisionModel& model) {
            const std::size_t mark = model.name.find('#');
            subjects.insert(mark == std::string::npos ? model.name : model.name.substr(0, mark + 1));
        });

    const auto& assets = world.singleton<Assets>();
    std::vector<AssetDigest> digests;
    for (const std::string& subject : subjects) {
        const bool is_level = subject.ends_with('#');
        Hasher hasher;
        for (const std::string_view name : assets.model_names(subject)) {
            if (is_level || name == subject) hash_triangles(hasher.add(name), (*assets.model(name))->mesh);
        }
        digests.push_back({"the collision of " + subject.substr(0, subject.find('#')), hasher.value(), true});
    }
    return digests;
}

}  // namespace shoal::detail
