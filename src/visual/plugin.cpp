#include <shoal/visual/plugin.hpp>

#include <shoal/transform/plugin.hpp>
#include <shoal/visual/pose_source.hpp>

#include <bit>

#include "visual/animation/playback.hpp"
#include "visual/model_asset.hpp"
#include "visual/scene_bakers.hpp"
#include "visual/smoothing/smoothing.hpp"

namespace shoal {
namespace {

template <class T>
void add_bytes(Hasher& hasher, std::span<const T> values) {
    hasher.add(std::string_view(reinterpret_cast<const char*>(values.data()), values.size_bytes()));
}

/// The simulation knows when a model's clips start and end, and their markers.
std::uint64_t digest_timing(const Model& model) {
    Hasher hasher;
    for (const Clip& clip : model.clips) {
        hasher.add(std::bit_cast<std::uint32_t>(clip.start)).add(std::bit_cast<std::uint32_t>(clip.duration()));
        for (const Clip::Marker& marker : clip.markers)
            hasher.add(marker.name).add(std::bit_cast<std::uint32_t>(marker.time));
    }
    return hasher.value();
}

/// Live poses and attachments read a model's bones and frames, and a ragdoll is fitted to its skin.
std::uint64_t digest_skeleton(const Model& model) {
    Hasher hasher;
    for (const Skeleton::Bone& bone : model.skeleton.bones) hasher.add(bone.name).add(bone.parent);
    add_bytes<mat4x3>(hasher, model.skeleton.rest_pose().bones);
    for (const Skeleton::Socket& socket : model.skeleton.sockets)
        add_bytes<mat4x3>(hasher.add(socket.name).add(socket.bone), {&socket.offset, 1});
    for (const Clip& clip : model.clips) {
        add_bytes<float>(hasher.add(clip.name), clip.times);
        add_bytes<float>(hasher, clip.rows);
    }
    for (const MeshSkin::Vertex& vertex : model.skin.vertices) add_bytes<vec3>(hasher, {&vertex.position, 1});
    add_bytes<MeshSkin::Influence>(hasher, model.skin.influences);
    return hasher.value();
}

std::vector<AssetDigest> digest_models(const World& world) {
    std::vector<AssetDigest> digests;
    for (const auto& [name, asset] : detail::AssetsAccess::models(world.singleton<const Assets>())) {
        const Model& model = asset->model;
        if (!model.clips.empty()) digests.push_back({"the timing of the model " + name, digest_timing(model)});
        if (world.has_singleton<PoseSource>() && (model.has_skin() || !model.skeleton.sockets.empty()))
            digests.push_back({"the skeleton of the model " + name, digest_skeleton(model), true});
    }
    return digests;
}

}  // namespace

void VisualPlugin::build(App& app) {
    app.add_plugin(TransformPlugin{});
    if (!app.world().has_singleton<Assets>()) app.world().set_singleton(Assets());
    detail::add_visual_bakers(app);
    app.schedule().emplace<detail::AdvancePlaybacks>("visual.playback").last().idles_when_empty();
    app.run_hooks().add_assets([&world = app.world()] { return digest_models(world); });
    detail::add_transform_history(app);
    app.schedule().add_group("visual.late").in(groups::presentation).last();
}

}  // namespace shoal
