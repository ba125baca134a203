#pragma once

#include <shoal/app/app.hpp>
#include <shoal/scene/save.hpp>

namespace shoal::detail::runner {

/// The file of `--load`. It is read once, before the world is built, so that the world can be built as it was then.
class SavedGame {
public:
    /// Reads the file, and finds its seed and settings. `app` must have its plugins already.
    static Result<SavedGame> read(const std::string& path, const App& app);

    std::optional<std::uint64_t> seed() const { return seed_; }
    /// Every setting whose variable is part of a singleton that the save has.
    std::span<const Assignment> settings() const { return settings_; }

    /// Replaces the world, and warns of types that have changed, or of a label other than this run's `label`.
    Status load_into(App& app, std::string_view label) const;

private:
    SavedGame(std::string path, SaveFile file) : path_(std::move(path)), file_(std::move(file)) {}

    std::string path_;
    SaveFile file_;
    std::optional<std::uint64_t> seed_;
    std::vector<Assignment> settings_;
};

}  // namespace shoal::detail::runner
