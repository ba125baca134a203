#pragma once

#include <shoal/runner/instance.hpp>

namespace shoal {

namespace detail {
class Viewer;
}

/// A GameInstance that can go to any moment of any run of its program, and be drawn without being changed.
///
/// A game's seed and settings also decide what lies outside its world, such as its models. So to restore a snapshot of
/// another run, a simulation builds its instance again, which ends every reference into its app.
class Simulation {
public:
    /// A simulation at one moment. Copies are cheap, and any thread may hold one.
    class Snapshot {
        friend class Simulation;
        struct Contents;

        std::shared_ptr<const Contents> contents_;
    };

    /// A simulation that is yet to be started. `options` hold for each of its instances.
    explicit Simulation(InstanceOptions options = {});
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Builds a new instance, and with a path, loads that save into it. On an error the old instance stays.
    Status start(InstanceRecipe recipe, std::optional<std::string> load = {});
    /// Like `start`, for the bytes of a save that an instance of the same recipe has made.
    Status start_from(InstanceRecipe recipe, std::string_view save);

    /// Fails a check before the first `start` or `restore`.
    GameInstance& instance() const;
    App& app() const { return instance().app(); }
    World& world() const { return app().world(); }

    /// The bytes of a save, with all state outside the world.
    Result<std::string> save() const;
    Result<Snapshot> snapshot() const;
    Status restore(const Snapshot& snapshot);

    /// Draws the world with the games' views, off screen: rows from the top, three bytes a pixel. The views run on a
    /// copy of the world, in a thread of their own.
    Status render(int width, int height, std::span<std::uint8_t> pixels);

private:
    static Status put_back(const Snapshot::Contents& contents, App& app);
    void adopt(GameInstance instance, std::shared_ptr<const InstanceRecipe> recipe);

    InstanceOptions options_;
    /// The instance's recipe, whose address tells one run from another.
    std::shared_ptr<const InstanceRecipe> recipe_;
    std::unique_ptr<GameInstance> instance_;
    /// Made by the first `render`.
    std::unique_ptr<detail::Viewer> viewer_;
};

}  // namespace shoal
