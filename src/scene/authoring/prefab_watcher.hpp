#pragma once

#include "scene/authoring/prefab_files.hpp"

namespace shoal::detail {

/// Hot reload of the prefab files that one scene uses. It bakes the scene with the files as they were and as they are,
/// and applies the difference to the app's world.
class PrefabWatcher {
public:
    /// The scene must have been added to the app.
    PrefabWatcher(App& app, std::shared_ptr<const SceneFile> scene);

    /// Whether a file has another stamp than when it was read, and all have the same as at the last call. An exporter
    /// writes in steps, and a level may have several files.
    bool poll();
    /// Reads the files, and returns whether any has changed since it was last read.
    bool find_changes();
    /// Applies all changes that have been found, and returns a sentence on them. On an error nothing has changed.
    Result<std::string> reload();

private:
    /// Takes these files as those that the world is made of.
    void pin(const PrefabFiles& files);

    App& app_;
    std::shared_ptr<const SceneFile> scene_;
    std::map<std::string, LoadedPrefab> pinned_;
    /// The names of the prefab files that have changed since they were pinned.
    std::set<std::string> stale_;
    std::vector<InputFile> inputs_;
    /// The stamps of the `inputs_` at the last poll.
    std::vector<FileStamp> stamps_;
};

}  // namespace shoal::detail
