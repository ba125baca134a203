#include "scene/authoring/prefab_files.hpp"

#include <shoal/core/path.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/core/warning.hpp>

#include <algorithm>
#include <filesystem>

namespace shoal::detail {

PrefabLibrary& PrefabLibrary::of(App& app) {
    World& world = app.world();
    return world.has_singleton<PrefabLibrary>() ? world.singleton<PrefabLibrary>()
                                                : world.set_singleton(PrefabLibrary());
}

std::string prefab_file_name(std::string_view written) {
    std::string portable(written);
    std::ranges::replace(portable, '\\', '/');
    const std::u8string normal = native_path(portable).lexically_normal().generic_u8string();
    return {normal.begin(), normal.end()};
}

PrefabFiles::Used::Used(std::string its_name, LoadedPrefab its_file, bool was_read, SourceLocation location,
                        const TypeRegistry& registry)
    : name(std::move(its_name)),
      loaded(std::move(its_file)),
      is_new(was_read),
      declaration(*loaded.file, name, location, registry) {}

PrefabFiles::Used* PrefabFiles::find(const TomlNode& written) {
    if (const auto known = known_.find(written.text); known != known_.end()) return known->second;
    const auto* const library = app_.world().try_singleton<const PrefabLibrary>();
    if (!library) return nullptr;
    const std::string name = prefab_file_name(written.text);
    if (const auto same = std::ranges::find(used, name, &Used::name); same != used.end())
        return known_[written.text] = &*same;

    const LoadedPrefab* loaded = library->files.contains(name) ? &library->files.at(name) : nullptr;
    if (versions_ && versions_->pinned.contains(name)) loaded = &versions_->pinned.at(name);
    if (loaded && !loaded->inputs.empty()) {
        const std::string& earlier = loaded->inputs.front().path;
        const std::string path = scene_.path_of(name);
        if (std::error_code ignored;
            earlier != path && !std::filesystem::equivalent(native_path(earlier), native_path(path), ignored))
            refuse_at(written.location, {"'", name, "' already stands for the file '", earlier, "' of another scene"});
    }
    if (loaded && !(versions_ && versions_->stale.contains(name)))
        return known_[written.text] = &used.emplace_back(name, *loaded, false, written.location, registry_);

    const auto reader = library->readers.find(normalize_name(path_text(native_path(name).extension())));
    if (reader == library->readers.end()) return nullptr;
    return known_[written.text] = &used.emplace_back(name, read(name, reader->second, written.location), true,
                                                     written.location, registry_);
}

LoadedPrefab PrefabFiles::read(const std::string& name, const PrefabReader& reader, SourceLocation location) const {
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
        refuse_at(location, {"a name has a control character. In double quotes, write / or \\\\ between folders"});
    std::vector<InputFile> inputs;
    Result<PrefabFile> file = reader(name, scene_.path_of(name), [&](const std::string& path) {
        return inputs.emplace_back(InputFile{name, path}).read();
    });
    if (versions_) versions_->read_log.insert(versions_->read_log.end(), inputs.begin(), inputs.end());
    return {std::make_shared<const PrefabFile>(insist_at(location, std::move(file))), std::move(inputs)};
}

void PrefabFiles::commit() {
    for (Used& each : used) {
        if (!std::exchange(each.loaded.is_announced, true)) {
            for (const std::string& note : each.declaration.notes()) warn(note);
            for (const std::string& prefab : each.missing_prefabs)
                warn(concat({each.name, ": the scene has no prefab '", prefab, "', so its nodes do without"}));
        }
        PrefabLibrary::of(app_).files[each.name] = each.loaded;
    }
}

}  // namespace shoal::detail
