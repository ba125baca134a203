#include <shoal/visual/plugin.hpp>

#include <shoal/transform/plugin.hpp>

#include <bit>

#include "visual/animation/playback.hpp"
#include "visual/model_asset.hpp"
#include "visual/scene_bakers.hpp"
#include "visual/smoothing/smoothing.hpp"

namespace shoal {
namespace {

/// The simulation knows of a model only when its clips start and end.
std::vector<AssetDigest> digest_clips(const Assets& assets) {
    std::vector<AssetDigest> digests;
    for (const auto& [name, asset] : detail::AssetsAccess::models(assets)) {
        Hasher hasher;
        for (const Clip& clip : asset->model.clips)
            hasher.add(std::bit_cast<std::uint32_t>(clip.start)).add(std::bit_cast<std::uint32_t>(clip.duration()));
        if (!asset->model.clips.empty()) digests.push_back({"the timing of the model " + name, hasher.value()});
    }
    return digests;
}

}  // namespace

void VisualPlugin::build(App& app) {
    app.add_plugin(TransformPlugin{});
    if (!app.world().has_singleton<Assets>()) app.world().set_singleton(Assets());
    detail::add_visual_bakers(app);
    app.schedule().emplace<detail::AdvancePlaybacks>("visual.playback").last().idles_when_empty();
    app.run_hooks().add_assets([&world = app.world()] { return digest_clips(world.singleton<const Assets>()); });
    detail::add_transform_history(app);
    app.schedule().add_group("visual.late").in(groups::presentation).last();
}

}  // namespace shoal
