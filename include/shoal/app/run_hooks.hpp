#pragma once

#include <shoal/ecs/world.hpp>

#include <string>

namespace shoal {

/// How to get at state that lies outside the world and belongs in its saves. T is any reflected type with a default
/// value.
template <class T>
struct ExternalState {
    /// Returns the present state, for a save. Leave the function empty for a type that only older saves have.
    Function<T()> save = {};
    /// Takes the state from a save, just before the world itself is replaced. An error refuses the whole load, and must
    /// change nothing.
    Function<Status(const T&)> load = {};
    /// While this returns true, `save_world` leaves the state out. `--save` and recordings never do.
    Function<bool()> has_own_file = {};
};

/// Names an asset on which the simulation depends, with a hash of all of it that matters there.
struct AssetDigest {
    /// A phrase for a message, such as "the model hero".
    std::string name;
    std::uint64_t hash = 0;
    /// Whether a peer may lack the asset, because it may be only for show or be listed only later.
    bool may_be_absent = false;
};

/// What plugins need from the run that they are part of. `run_game` and `shoal run` honour all of it, and a program
/// that owns its loop calls the second half of this class itself.
class RunHooks {
public:
    explicit RunHooks(World& world) : world_(world) {}

    /// Keeps every output of the run from overwriting this file. A file that `read_file` reads needs no such call.
    void protect(std::string_view path);

    /// Adds state outside the world to saves and recordings from now on. Loading one gives the state back.
    template <class T>
    void add_state(ExternalState<T> state) {
        static_assert(Reflected<T> && std::is_copy_constructible_v<T> && std::is_default_constructible_v<T> &&
                          !detail::is_transient<T>,
                      "External state must be a copyable type with a default value, named by SHOAL_REFLECT");
        SHOAL_REQUIRE(state.load, "the external state ", type_info<T>.name, " needs a function to load it");
        detail::ExternalStateEntry entry{&type_info<T>, {}, {}, std::move(state.has_own_file)};
        if (state.save)
            entry.save = [save = std::move(state.save)](void* value) mutable { *static_cast<T*>(value) = save(); };
        entry.load = [load = std::move(state.load)](const void* value) mutable {
            return load(*static_cast<const T*>(value));
        };
        add_entry(std::move(entry));
    }

    /// Has `list` called for the assets that the simulation reads and no save holds. Rollback peers compare them.
    void add_assets(Function<std::vector<AssetDigest>()> list) { asset_lists_.push_back(std::move(list)); }

    /// Has `stop_writing` called when a replay starts, or at once if one has. From then on the plugin must write no
    /// file.
    void on_read_only(Function<void()> stop_writing);
    bool is_read_only() const { return is_read_only_; }

    /// Has `undo` called if the run is refused before its first tick. The plugin then removes any file that it has
    /// made.
    void on_cancel(Function<void()> undo) { cancel_steps_.push_back(std::move(undo)); }

    /// Has `finish` called after the last tick. An error is printed, and the run ends with status 1.
    void on_close(Function<Status()> finish) { close_steps_.push_back(std::move(finish)); }

    // The members below are for the code that runs the app. Each function that a plugin has added is called once at
    // most.

    /// The files that `protect` was given, as absolute paths.
    std::span<const std::string> protected_files() const { return files_; }
    /// What the functions of `add_assets` list now. Unlike the others, they are called each time.
    std::vector<AssetDigest> assets();
    /// Calls the functions of `on_read_only`. A Replay does this itself.
    void make_read_only();
    /// Calls the functions of `on_cancel`, the newest first.
    void cancel();
    /// Calls the functions of `on_close`, the newest first, and returns the errors of all that fail.
    Status close();

private:
    void add_entry(detail::ExternalStateEntry entry);

    World& world_;
    std::vector<std::string> files_;
    std::vector<Function<std::vector<AssetDigest>()>> asset_lists_;
    std::vector<Function<void()>> read_only_steps_;
    std::vector<Function<void()>> cancel_steps_;
    std::vector<Function<Status()>> close_steps_;
    bool is_read_only_ = false;
};

}  // namespace shoal
