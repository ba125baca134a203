#include <shoal/scene/prefab_file.hpp>

#include <shoal/core/suggest.hpp>

#include "scene/authoring/scene_loading.hpp"

namespace shoal {
namespace {

Result<Entity> add_file(App& app, std::string_view path, const PrefabOptions& options, bool as_prefab) {
    // The name of a file that the program has added is not cut into a folder and the rest.
    const auto& files = detail::PrefabLibrary::of(app).files;
    const auto known = files.find(detail::prefab_file_name(path));
    const bool is_added = known != files.end() && known->second.inputs.empty();
    const std::string folder = options.folder.empty() && is_added ? "." : options.folder;
    return detail::add_scene(detail::SceneFile::placing(path, options.name, folder, as_prefab), app, {});
}

}  // namespace

Result<Entity> place_prefab(App& app, std::string_view path, const PrefabOptions& options) {
    return add_file(app, path, options, false);
}

Result<Entity> load_prefab(App& app, std::string_view path, const PrefabOptions& options) {
    return add_file(app, path, options, true);
}

Result<Entity> find_node(World& world, Entity top, std::string_view name) {
    const std::uint64_t hash = detail::hash_of_node_name(normalize_name(name));
    for (const Entity member :
         world.alive(top) && hash != 0 ? world.group_of(top).subspan(1) : std::span<const Entity>()) {
        if (const auto* const node = world.try_get<const PrefabNode>(member); node && node->name == hash) return member;
    }
    return Error{
        detail::concat({"entity ", top.index, ":", top.generation, " has no node '", name.substr(0, 100), "'"})};
}

void add_prefab_format(App& app, std::string_view extension, PrefabReader reader) {
    SHOAL_REQUIRE(extension.starts_with('.') && reader,
                  "a prefab format needs a reader, and an extension with its dot");
    detail::PrefabLibrary::of(app).readers[normalize_name(extension)] = std::move(reader);
}

void add_prefab_file(App& app, std::string_view name, PrefabFile file) {
    detail::PrefabLibrary::of(app).files[detail::prefab_file_name(name)] = {
        std::make_shared<const PrefabFile>(std::move(file))};
}

}  // namespace shoal
