#include "scene/authoring/baked_scene.hpp"

#include "scene/authoring/scene_baker.hpp"

namespace shoal::detail {

BakedScene::BakedScene(const SceneFile& file, const SceneSections& sections, App& app, std::uint64_t chosen_seed,
                       std::size_t max_entities, PrefabVersions* versions)
    : seed(chosen_seed),
      parsed(sections, registry),
      files(app, file, registry, versions),
      expanded(parsed, files, max_entities),
      world(app.world().jobs()) {
    SceneBaker(*this, file, app, max_entities).bake();
}

Entity BakedScene::proxy_for(Entity outside) {
    if (!outside) return {};
    proxied_entities.push_back(outside);
    return {static_cast<std::uint32_t>(Entity::max_count + proxied_entities.size() - 1), 1};
}

}  // namespace shoal::detail
