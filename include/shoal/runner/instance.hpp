#pragma once

#include <shoal/runner/program.hpp>
#include <shoal/simd/target.hpp>

namespace shoal {

/// What a GameInstance is built from. Two that are built from the same have the same state.
struct InstanceRecipe {
    /// The games. A user's own is the `main_game`.
    std::shared_ptr<const cli::Program> program;
    /// The path of a scene file, or the name of a sample. Empty means the main game's own scene.
    std::string scene = {};
    /// If set, the scene to use in place of reading `scene`.
    std::optional<Scene> parsed_scene = {};
    /// These two win over the scene's, as `--seed` and `--set` do.
    std::optional<std::uint64_t> seed = {};
    std::vector<Assignment> settings = {};
};

/// How a GameInstance runs. None of this changes its state, but for `load`.
struct InstanceOptions {
    /// The instance's job system, which must outlive it. With none, it makes its own.
    JobSystem* jobs = nullptr;
    SimdTarget simd = {};
    /// Whether plugins are kept from writing files, as in a replay.
    bool read_only = false;
    /// The path of a save to go on from, whose seed and settings win over the recipe's.
    std::optional<std::string> load = {};
    /// The size of an off-screen window with the games' views, for `draw`. Use such an instance on one thread only.
    std::optional<ivec2> picture = {};
};

/// A game in an App, built as a run builds it, for a host that ticks it by hand. It has no command line, loop or
/// outputs, and prints nothing but warnings.
class GameInstance {
public:
    static Result<GameInstance> create(InstanceRecipe recipe, const InstanceOptions& options = {});

    GameInstance(GameInstance&& other) noexcept;
    GameInstance& operator=(GameInstance&& other) noexcept;
    ~GameInstance();

    App& app() const;
    /// The recipe, with its scene parsed, and with the seed and settings of any save.
    const InstanceRecipe& recipe() const;
    /// What the games' `stats` say now.
    std::vector<Stat> stats() const;

    /// Writes a save, as `--save` does. It refuses to replace the scene, or a file that a plugin holds open.
    Status save(const std::string& path) const;
    /// Draws the world, if the instance has a `picture`: rows from the top, three bytes a pixel.
    std::vector<std::uint8_t> draw();

private:
    struct State;

    explicit GameInstance(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace shoal
