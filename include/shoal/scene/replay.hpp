#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/result.hpp>
#include <shoal/scene/save.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace shoal {

namespace detail {
struct ReplayContents;
}

/// What a Recorder writes.
struct RecordOptions {
    /// Any text to store with the recording, such as the name of the scene.
    std::string label = {};
    /// The number of ticks from one set of hashes to the next. With 1, a replay can name the exact tick of a desync.
    int hash_every = 1;
    /// Whether to start with a save, for a world that does not follow from the seed and the settings. A recording
    /// always starts with one if the world is past its first tick, has been loaded, or has external state.
    bool include_world = false;
    /// Your program's version, so that a replay that differs can say that another release recorded it.
    std::string version = {};
};

/// Records a run for deterministic replay: its seed and settings, the input of each tick, changes of settings, and a
/// hash (checksum) of each type of component and singleton. It warns of each unreflected type that the simulation
/// writes, since that has no hash. After `App::note_edit` it stores a whole save as a keyframe. Make one with
/// `app.observe<Recorder>()`.
class Recorder final : public AppObserver {
public:
    ~Recorder() override;

    /// Writes the recording so far, replacing the file atomically, and goes on recording. After a tick that threw, the
    /// recording ends with that tick.
    Status write(std::string_view path);

    /// The error that has stopped the recording, if any: the world could not be saved, or the recording has reached its
    /// size limit. The ticks before the error can still be written.
    const Status& status() const;

    /// Resimulates some ticks from the world's present state, and returns the bytes of a replay file of them.
    /// `set_inputs` is called before each tick. Use it inside `App::roll_back`, to record what has happened already.
    static Result<std::string> record_resimulation(App& app, std::uint64_t ticks, FunctionRef<void()> set_inputs,
                                                   const RecordOptions& options = {});

private:
    friend class App;
    struct State;

    std::string encode();

    explicit Recorder(App& app, const RecordOptions& options = {});

    void before_tick() override;
    void after_input() override;
    void after_tick(double seconds) override;
    void after_setting(const Settings::Entry& changed) override;
    void after_edit() override;
    void after_external_edit() override;

    std::unique_ptr<State> state_;
};

/// The contents of a replay file. Build an app with the recording's seed and settings, and then pass the recording to a
/// Replay.
class Recording {
public:
    /// Reads and checks a replay file. `max_bytes` limits its size, its unpacked size, and the memory that it takes.
    static Result<Recording> read(std::string_view path, std::uint64_t max_bytes = default_max_file_bytes);

    /// The `RecordOptions::label` that it was recorded with.
    const std::string& label() const;
    /// The value of the Seed singleton when the recording began.
    std::uint64_t seed() const;
    /// The value of every setting when the recording began.
    std::span<const Assignment> settings() const;
    /// The number of recorded ticks.
    std::uint64_t ticks() const;
    /// The names of the unreflected types that the simulation wrote. A replay cannot tell whether their values differ.
    std::span<const std::string> unhashed_types() const;
    /// A sentence that names both releases, if the recording was made by another release of Shoal, or by a version of
    /// your program other than `program_version`. Otherwise empty.
    std::string other_release(std::string_view program_version = {}) const;

private:
    friend class Replay;
    friend struct detail::ReplayContents;

    explicit Recording(std::shared_ptr<const detail::ReplayContents> contents) : contents_(std::move(contents)) {}

    std::shared_ptr<const detail::ReplayContents> contents_;
};

/// Plays a Recording back: gives an app the recorded input as it ticks, and detects a desync by comparing its world
/// with the recorded hashes. Playback follows a Rewinder, and ends at any other jump in time. After the last tick the
/// app's own sources of input take over. A Replay makes its app read-only for good: see RunHooks. Make one with
/// `app.observe<Replay>(recording[, program_version])`.
class Replay final : public AppObserver {
public:
    ~Replay() override;

    /// Whether the replay has no tick left to play.
    bool finished() const;

    /// The first desync, with its tick and the types that differ, or the reason why playback has ended early. The
    /// recorded input goes on after a desync.
    const Status& status() const;

private:
    friend class App;
    struct State;

    Replay(App& app, const Recording& recording, std::string_view program_version = {});

    bool supply_input() override;
    void after_tick(double seconds) override;
    void between_ticks() override;
    void after_edit() override;
    void after_rewind() override;

    std::unique_ptr<State> state_;
};

}  // namespace shoal
