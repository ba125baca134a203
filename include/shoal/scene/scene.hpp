#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shoal {

/// The newest version of the scene format. All earlier versions are read too.
inline constexpr std::int64_t scene_version = 1;

namespace detail {
class PrefabWatcher;
struct SceneFile;
}  // namespace detail

/// Overrides and limits for `Scene::add_to`.
struct SceneOptions {
    /// A seed to use in place of the scene's own.
    std::optional<std::uint64_t> seed = {};
    /// Settings that override the scene's.
    std::vector<Assignment> settings = {};
    /// The most entities that the scene may make, counting the instances of its spawners.
    std::size_t max_entities = 20'000'000;
};

/// A scene (a level): a TOML file that describes a world's settings, singletons, prefabs and entities. Each error names
/// the file, the line and the column.
class Scene {
public:
    /// The size of the largest scene file that is accepted.
    static constexpr std::size_t max_bytes = std::size_t{8} << 20;

    /// Reads a scene file. Only its TOML syntax is checked; `add_to` checks the rest.
    static Result<Scene> read(std::string_view path);
    /// Parses a scene from text, and checks only its TOML syntax. `name` is the file name in error messages, and paths
    /// in the scene are relative to its folder.
    static Result<Scene> parse(std::string_view text, std::string_view name);

    /// The scene that only places a file of another format, such as a glTF level, as `place_prefab` does.
    static Scene placing(std::string_view path);

    /// The path given to `read` or `placing`, or the name given to `parse`.
    const std::string& name() const;

    /// The names in `known` that the scene's `plugins` key lists, for a program that runs several kinds of scene. A
    /// listed name that is not in `known` is an error.
    Result<std::vector<std::string_view>> plugins(std::span<const std::string_view> known) const;

    /// Loads the scene into an app: sets its settings and its Seed, and adds the singletons, prefabs and entities. Add
    /// the plugins first. On an error the app is unchanged.
    Status add_to(App& app, const SceneOptions& options = {}) const;

    /// The scene's `[settings]`, each checked against the app's setting of that name. Nothing is applied.
    Result<std::vector<Assignment>> settings_for(const App& app) const;

private:
    friend class SceneWatcher;

    explicit Scene(std::shared_ptr<const detail::SceneFile> file) : file_(std::move(file)) {}

    std::shared_ptr<const detail::SceneFile> file_;
};

/// Hot reload for a scene: polls its file four times a second, and applies each setting and singleton that has been
/// edited there. It also applies the edits of the files that the scene uses as prefabs. An edit that breaks any part of
/// the scene changes nothing. Make one with `app.observe<SceneWatcher>(scene, report)`.
class SceneWatcher final : public AppObserver {
public:
    /// A function that is called after each edit, with a sentence on what was reloaded, or with the error.
    using Report = Function<void(const Result<std::string>& outcome)>;

    /// Reads the files now instead of at the next poll, and reloads those that have changed.
    void look();

private:
    friend class App;

    SceneWatcher(App& app, const Scene& scene, Report report);

    void between_ticks() override { poll_if_due(); }
    void before_presentation() override { poll_if_due(); }
    void poll_if_due();
    void look_at_scene();
    void look_at_prefabs();
    Result<std::string> reload(const Scene& edited);

    App& app_;
    Scene scene_;
    Report report_;
    std::shared_ptr<detail::PrefabWatcher> prefabs_;
    /// The value that the file last gave each setting, by the setting's name.
    std::map<std::string, std::string> setting_values_;
    /// The hash of the TOML that the file last gave each reloadable singleton, by the name of its type.
    std::map<std::string_view, std::uint64_t> singleton_hashes_;
    /// The hash of the parts of the original file that cannot be reloaded, such as its entities.
    std::uint64_t start_only_hash_ = 0;
    /// The hash of the file's text at the last read, or zero if that read failed.
    std::uint64_t text_hash_;
    /// The file's modification time and size at the last poll.
    std::pair<std::int64_t, std::uintmax_t> stamp_;
    /// The file's modification time and size when a poll last led to reading it.
    std::pair<std::int64_t, std::uintmax_t> stamp_when_read_;
    std::chrono::steady_clock::time_point next_poll_;
};

}  // namespace shoal
