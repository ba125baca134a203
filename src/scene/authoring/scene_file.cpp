#include "scene/authoring/scene_file.hpp"

#include <shoal/core/path.hpp>

#include <algorithm>
#include <filesystem>

#include "scene/authoring/parsed_scene.hpp"

namespace shoal::detail {

SceneFile SceneFile::placing(std::string_view path, std::string_view name, std::string_view folder, bool as_prefab) {
    const std::filesystem::path file = native_path(path);
    std::string stem = path_text(file.stem()).substr(0, max_name_length);
    std::ranges::replace(stem, ':', '_');

    constexpr SourceLocation nowhere{.line = 0};
    SceneFile scene{.name = folder.empty() ? std::string(path) : path_text(native_path(folder) / file.filename()),
                    .root = {.location = nowhere},
                    .has_text = false};
    TomlNode* node = &scene.root;
    for (const std::string& key : std::initializer_list<std::string>{as_prefab ? "prefabs" : "entities",
                                                                     name.empty() ? stem : std::string(name), "prefab"})
        node = &node->items.emplace_back(TomlNode{.location = nowhere, .key = key, .key_location = nowhere});
    node->kind = TomlNode::Kind::string;
    node->text = folder.empty() ? path_text(file.filename()) : std::string(path);
    return scene;
}

std::string SceneFile::path_of(std::string_view written) const {
    std::string portable(written);
    std::ranges::replace(portable, '\\', '/');
    return path_text((native_path(name).parent_path() / native_path(portable)).lexically_normal());
}

}  // namespace shoal::detail
