#pragma once

#include <shoal/ecs/world.hpp>

#include <string>

namespace shoal {

/// How to get at state that lies outside the world and belongs in its saves. T is any reflected type with a default
/// value.
template <class T>
struct ExternalState {
    /// Leave it empty for a type that only older saves have.
    Function<T()> save = {};
    /// It comes just before the world itself is replaced. An error refuses the whole load, and must change nothing.
    Function<Status(const T&)> load = {};
    /// While this returns true, `save_world` leaves the state out. `--save` and recordings never do.
    Function<bool()> has_own_file = {};
};

/// What plugins need from the run that they are part of. `run_game` and `shoal run` honour all of it, and a program
/// that owns its loop calls the second half of this class itself.
class RunHooks {
public:
    explicit RunHooks(World& world) : world_(world) {}

    /// No output of the run may replace this file. One that `read_file` reads needs no mention.
    void protect(std::string_view path);

    /// Saves and recordings hold the state from now on, and loading one gives it back.
    template <class T>
    void add_state(ExternalState<T> state) {
        static_assert(Reflected<T> && std::is_copy_constructible_v<T> && std::is_default_constructible_v<T> &&
                          !detail::is_transient<T>,
                      "External state must be a copyable type with a default value, named by SHOAL_REFLECT");
        SHOAL_REQUIRE(state.load, "the external state ", type_info<T>.name, " needs a function to load it");
        detail::ExternalEntry entry{&type_info<T>, {}, {}, std::move(state.has_own_file)};
        if (state.save)
            entry.save = [save = std::move(state.save)](void* value) mutable { *static_cast<T*>(value) = save(); };
        entry.load = [load = std::move(state.load)](const void* value) mutable {
            return load(*static_cast<const T*>(value));
        };
        add_entry(std::move(entry));
    }

    /// Called when a replay starts, or at once if one has. From then on the plugin must write no file.
    void on_read_only(Function<void()> stop_writing);
    bool is_read_only() const { return is_read_only_; }

    /// Called if the run is refused before its first tick. The plugin removes any file that it has made.
    void on_cancel(Function<void()> undo) { cancel_steps_.push_back(std::move(undo)); }

    /// Called after the last tick. An error is printed, and the run ends with status 1.
    void on_close(Function<Status()> finish) { close_steps_.push_back(std::move(finish)); }

    // For whoever runs the app. Each step is called once at most.

    /// As absolute paths.
    std::span<const std::string> protected_files() const { return files_; }
    /// A Replay calls this itself.
    void make_read_only();
    void cancel();
    /// Calls every step, the newest first, and returns the errors of all that fail.
    Status close();

private:
    void add_entry(detail::ExternalEntry entry);

    World& world_;
    std::vector<std::string> files_;
    std::vector<Function<void()>> read_only_steps_;
    std::vector<Function<void()>> cancel_steps_;
    std::vector<Function<Status()>> close_steps_;
    bool is_read_only_ = false;
};

}  // namespace shoal
