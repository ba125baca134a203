#pragma once

#include <shoal/app/app.hpp>

#include <chrono>
#include <map>
#include <optional>

namespace shoal {

/// The newest version of the scene format. All earlier ones are read.
inline constexpr std::int64_t scene_version = 1;

namespace detail {
struct Draft;
struct SceneFile;
}  // namespace detail

/// What the caller of `Scene::add_to` has to say.
struct SceneOptions {
    /// In place of the scene's own.
    std::optional<std::uint64_t> seed = {};
    /// These win over the scene's.
    std::vector<Assignment> settings = {};
    /// The most that it may make, spawners included.
    std::size_t max_entities = 20'000'000;
};

/// A world, as a TOML file describes it. Each error names the file, the line and the column.
class Scene {
public:
    static constexpr std::size_t max_bytes = std::size_t{8} << 20;

    /// Both check the TOML and nothing more. `name` stands for the file in messages, and says where its paths start.
    static Result<Scene> read(std::string_view path);
    static Result<Scene> parse(std::string_view text, std::string_view name);

    const std::string& name() const;

    /// Which of `known` its `plugins` key lists, for a program that runs several kinds of scene.
    Result<std::vector<std::string_view>> plugins(std::span<const std::string_view> known) const;

    /// Sets the app's settings and its Seed, and adds the singletons, prefabs and entities. Add the plugins first. On
    /// an error nothing has changed.
    Status add_to(App& app, const SceneOptions& options = {}) const;

    /// Its settings alone, each checked against those that the app has.
    Result<std::vector<Assignment>> settings_for(const App& app) const;

private:
    friend class SceneWatcher;

    explicit Scene(std::shared_ptr<const detail::SceneFile> file) : file_(std::move(file)) {}

    /// Makes a draft, and changes nothing itself. If all is well, `use` gets that and the settings that go with it.
    Status bake(App& app, const SceneOptions& options,
                FunctionRef<void(detail::Draft&, std::span<const Assignment>)> use) const;

    std::shared_ptr<const detail::SceneFile> file_;
};

/// Looks at a scene's file four times a second, and takes over each setting and singleton that has been edited there.
/// An edit that breaks the scene anywhere changes nothing. Make one with `app.observe<SceneWatcher>(scene, report)`.
class SceneWatcher final : public AppObserver {
public:
    /// Hears of each edit: a sentence on what it has done, or its error.
    using Report = Function<void(const Result<std::string>& outcome)>;

    /// Looks now.
    void look();

private:
    friend class App;

    SceneWatcher(App& app, const Scene& scene, Report report);

    void between_ticks() override { look_if_due(); }
    void before_presentation() override { look_if_due(); }
    void look_if_due();
    Result<std::string> take_over(const Scene& edited);

    App& app_;
    Scene scene_;
    Report report_;
    /// What the file last said of each setting.
    std::map<std::string, std::string> values_;
    /// The hash of what it last said of each singleton, by the name of the type.
    std::map<std::string_view, std::uint64_t> singletons_;
    /// The hash of what it said at the start of all that is not reloaded.
    std::uint64_t rest_ = 0;
    /// The hash of the text that it last read, or zero if it could not.
    std::uint64_t seen_;
    /// The file's time and size at the last look, and when it was last read.
    std::pair<std::int64_t, std::uintmax_t> stamp_;
    std::pair<std::int64_t, std::uintmax_t> stamp_when_read_;
    std::chrono::steady_clock::time_point next_look_;
};

}  // namespace shoal
