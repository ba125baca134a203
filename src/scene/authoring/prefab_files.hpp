#pragma once

#include <map>
#include <memory>
#include <set>

#include "scene/authoring/file_declaration.hpp"
#include "scene/authoring/input_file.hpp"
#include "scene/authoring/scene_file.hpp"

namespace shoal::detail {

/// A prefab file that has been read.
struct LoadedPrefab {
    std::shared_ptr<const PrefabFile> file;
    /// The files that it was read from, its own first. There are none for one from `add_prefab_file`.
    std::vector<InputFile> inputs = {};
    /// Whether the user has had its notes.
    bool is_announced = false;
};

/// Singleton: an app's formats by their extensions, and the prefab files that its scenes have read, by their names.
struct PrefabLibrary {
    static constexpr bool shoal_transient = true;

    PrefabLibrary() = default;
    PrefabLibrary(PrefabLibrary&&) = default;

    /// The library of an app, which gets one if it has none.
    static PrefabLibrary& of(App& app);

    std::map<std::string, PrefabReader> readers;
    std::map<std::string, LoadedPrefab> files;
};

/// For hot reload: which versions of the prefab files a bake uses, in place of the library's.
struct PrefabVersions {
    std::map<std::string, LoadedPrefab> pinned;
    /// The names of those that are to be read again.
    std::set<std::string> stale = {};
    /// All that the bake has read or tried to, also if it has failed.
    std::vector<InputFile> read_log = {};
};

/// A prefab file's name as a scene writes it, in the one form that saves hold.
std::string prefab_file_name(std::string_view written);

/// The prefab files that one bake of a scene uses. It leaves the app as it is until `commit`.
class PrefabFiles {
public:
    struct Used {
        Used(std::string its_name, LoadedPrefab its_file, bool was_read, SourceLocation location,
             const TypeRegistry& registry);

        std::string name;
        LoadedPrefab loaded;
        /// Whether this bake has read the file.
        bool is_new;
        FileDeclaration declaration;
        /// The prefabs that its nodes name and the scene lacks.
        std::set<std::string> missing_prefabs;
    };

    /// `versions` may be null.
    PrefabFiles(App& app, const SceneFile& scene, const TypeRegistry& registry, PrefabVersions* versions)
        : app_(app), scene_(scene), registry_(registry), versions_(versions) {}

    /// The file that the value of a `prefab` keyword names, or null if that is no file of a known format. A file that
    /// cannot be read is thrown as a Refusal.
    Used* find(const TomlNode& written);

    /// Keeps the files for the app's later scenes, and warns of what they leave out.
    void commit();

    /// In the order in which the scene came to them.
    std::deque<Used> used;

private:
    LoadedPrefab read(const std::string& name, const PrefabReader& reader, SourceLocation location) const;

    App& app_;
    const SceneFile& scene_;
    const TypeRegistry& registry_;
    PrefabVersions* versions_;
    /// By the text that the scene has written.
    std::map<std::string, Used*> known_;
};

}  // namespace shoal::detail
