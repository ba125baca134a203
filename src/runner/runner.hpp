#pragma once

#include <shoal/scene/replay.hpp>

#include "runner/exit.hpp"
#include "runner/outputs.hpp"
#include "runner/saved_game.hpp"

namespace shoal::detail::runner {

/// One run, from its scene to its outputs. The virtual members are for a program that can go online.
class Runner {
public:
    /// The program must outlive it.
    Runner(const Program& program, RunOptions options, Scene scene, bool from_file);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    /// If the run has not come as far as its first tick, the plugins take back the files that they have made.
    virtual ~Runner();

    Exit run();

protected:
    /// Once the plugins are in.
    virtual Status check_usage() { return {}; }
    /// Once the world is ready, and before any recording starts.
    virtual Status go_online() { return {}; }
    /// The real time so far that belongs to the ticks, and lies between them.
    virtual double seconds_between_ticks() const { return 0; }
    /// Returns false if another run has taken over, and will write the outputs.
    virtual bool simulate();

    // The other steps of `run`, in their order.
    Status prepare();
    Status check_assignments();
    Status build();
    Exit write_outputs();

    Stage& stage() { return stage_; }
    const Stage& stage() const { return stage_; }
    /// Without its folder, which is nobody else's business.
    std::string label() const;
    /// Whether somebody is at the controls.
    bool is_played() const { return visible_ && !replay_; }

private:
    Exit list_settings();
    Status read_recording(const std::string& path);
    Status fill_world();
    Status load(const SavedGame& saved);
    void start_replay(const Recording& recording);
    void add_observers();
    bool is_done();

    RunOptions options_;
    Scene scene_;
    bool from_file_;
    /// Those that win over the scene's, and all of them.
    std::vector<Assignment> overrides_;
    std::vector<Assignment> settings_;
    std::optional<Recording> recording_;

    TickTimes times_;
    Stage stage_;
    App& app_;
    std::optional<Trace> trace_;
    Replay* replay_ = nullptr;
    Recorder* recorder_ = nullptr;
    bool visible_ = false;
    bool has_begun_ = false;
    /// Whether it has paused at the end of a replay, and now runs until the user quits.
    bool held_ = false;
};

}  // namespace shoal::detail::runner
