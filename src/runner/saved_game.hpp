#pragma once

#include <shoal/app/app.hpp>
#include <shoal/scene/save.hpp>
#include <shoal/scene/scene.hpp>

namespace shoal::detail::runner {

/// The file of `--load`. It is read once, before the world is built, so that the world can be built as it was then.
class SavedGame {
public:
    /// Reads the file, and finds its seed and settings. `app` must have its plugins already.
    static Result<SavedGame> read(const std::string& path, const App& app);

    std::optional<std::uint64_t> seed() const { return seed_; }
    /// Adds the save's seed to the options of a scene, and its settings unless they clash with the scene's `own` and
    /// those of the options.
    void add_overrides_to(SceneOptions& options, std::span<const Assignment> own, App& app) const;

    /// Replaces the world, and warns of types that have changed, or of a label other than this run's `label`.
    Status load_into(App& app, std::string_view label) const;

private:
    SavedGame(std::string path, SaveFile file) : path_(std::move(path)), file_(std::move(file)) {}

    std::string path_;
    SaveFile file_;
    std::optional<std::uint64_t> seed_;
    /// Every setting whose variable is part of a singleton that the save has.
    std::vector<Assignment> settings_;
};

}  // namespace shoal::detail::runner
