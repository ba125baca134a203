#pragma once

#include <shoal/menus/menu_options.hpp>

#include "menus/options_format.hpp"

namespace shoal::detail::menus {

inline constexpr std::string_view quality_names[] = {"Automatic", "Low", "Medium", "High"};

/// The options that are the engine's own. The pages change these, and `OptionsFile::apply` passes them on.
struct Preferences {
    /// The window's size in points, or 0 for the game's own.
    int width = 0;
    int height = 0;
    bool full_screen = false;
    std::string quality = {};
    std::string language = {};
    /// The last fields of the online page, less its secret.
    std::string name = {};
    std::string address = {};
};

/// Keeps the user's options in a file. Only what differs from the last reading or writing is put in, so a value from
/// the command line lasts for one run, and the buses, settings and actions of other versions of the game stay.
class OptionsFile {
public:
    /// With an empty `path` nothing is read or written.
    OptionsFile(App& app, const MenuOptions& menu, std::string path);
    OptionsFile(const OptionsFile&) = delete;
    OptionsFile& operator=(const OptionsFile&) = delete;

    /// Applies the file, if there is one. A damaged file is renamed, and the error says so; its sound entries still
    /// apply.
    Status load();
    Status save();
    /// Takes the present values for those that need not be written.
    void forget_changes() { known_ = present(); }

    /// Each passes one part of the preferences on to the engine.
    void apply_window_size();
    void apply_quality();
    void apply_language();
    void reset_controls();

    Preferences preferences;

private:
    StoredOptions present() const;
    /// A file that is not there is empty.
    Result<StoredOptions> read() const;
    Status write(const StoredOptions& options) const;
    /// Returns the error of the first.
    Status drop_wrong_entries(StoredOptions& options);
    void apply(const StoredOptions& options);
    /// Whether the command line or a scene has given a setting.
    bool is_given(std::string_view setting) const;
    Error set_aside(const Error& cause, std::string_view outcome);

    App& app_;
    const MenuOptions& menu_;
    std::string path_;
    /// These parse and check the texts of the sections "general" and "volumes".
    Settings general_;
    Settings volumes_;
    std::map<std::string, float> read_volumes_;

    StoredOptions defaults_;
    /// The values of the running game when the file was last read or written.
    StoredOptions known_;
};

}  // namespace shoal::detail::menus
