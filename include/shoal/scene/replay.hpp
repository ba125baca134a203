#pragma once

#include <shoal/app/app.hpp>
#include <shoal/scene/save.hpp>

namespace shoal {

namespace detail {
struct ReplayContents;
}

/// What a Recorder writes.
struct RecordOptions {
    /// Any text, such as the name of the scene.
    std::string label = {};
    /// Ticks from one set of hashes to the next. With 1, a replay can name the very tick in which it differs.
    int hash_every = 1;
    /// Start with a save, for a world that does not follow from the seed and the settings. One that is past its first
    /// tick, has been loaded, or has external state always does.
    bool include_world = false;
    /// Of your program, so that a replay in another release of it can say so.
    std::string version = {};
};

/// Notes a run from now on: its seed and settings, the input of each tick, changes of settings, and a hash of each type
/// of component and singleton. It warns of each type that the simulation writes and that has no hash, as it is not
/// reflected. After `App::note_edit` it takes in a save. Make one with `app.observe<Recorder>()`.
class Recorder final : public AppObserver {
public:
    ~Recorder() override;

    /// Writes all that it has so far, whole or not at all, and goes on recording. After a tick that threw, the
    /// recording ends with that tick.
    Status write(std::string_view path);

    /// Why it has stopped, if it has: the world could not be saved, or the recording is at the limit of size. What came
    /// before can still be written.
    const Status& status() const;

private:
    friend class App;
    struct State;

    explicit Recorder(App& app, const RecordOptions& options = {});

    void before_tick() override;
    void after_input() override;
    void after_tick(double seconds) override;
    void after_setting(const Settings::Entry& changed) override;
    void after_edit() override;
    void after_external_edit() override;

    std::unique_ptr<State> state_;
};

/// The contents of a replay file. Build the app with its seed and settings, and then give it to a Replay.
class Recording {
public:
    static Result<Recording> read(std::string_view path, std::uint64_t max_bytes = default_max_file_bytes);

    const std::string& label() const;
    std::uint64_t seed() const;
    /// Every setting, as it was at the start.
    std::span<const Assignment> settings() const;
    std::uint64_t ticks() const;
    /// The types that the simulation wrote and that are not reflected. A replay cannot tell whether their values
    /// differ.
    std::span<const std::string> unhashed_types() const;
    /// A sentence if another release of Shoal, or of a program that now has this version, made it. Otherwise empty.
    std::string other_release(std::string_view program_version = {}) const;

private:
    friend class Replay;
    friend struct detail::ReplayContents;

    explicit Recording(std::shared_ptr<const detail::ReplayContents> contents) : contents_(std::move(contents)) {}

    std::shared_ptr<const detail::ReplayContents> contents_;
};

/// Gives an app the recorded input as it ticks, and compares its world with the recorded hashes. It follows a Rewinder,
/// and ends at any other jump in time. After the last tick the app's own sources of input take over. It makes the app
/// read-only for good: see RunHooks. Make one with `app.observe<Replay>(recording[, program_version])`.
class Replay final : public AppObserver {
public:
    ~Replay() override;

    /// Whether it has no tick left to play.
    bool finished() const;

    /// The first difference, with its tick and the types that differ, or why it has ended early. The input goes on
    /// after a difference.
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
