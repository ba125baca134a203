#pragma once

#include <shoal/container/file.hpp>
#include <shoal/core/value_array.hpp>
#include <shoal/ecs/world.hpp>

#include <map>
#include <string>

namespace shoal {

/// The most that a save or a replay may come to, unpacked and in memory, unless its reader says otherwise.
inline constexpr std::uint64_t default_max_file_bytes = std::uint64_t{4} << 30;

/// How to write a save.
struct SaveOptions {
    /// Also holds the external state that has a file of its own, as `--save` does, so that the save stands alone.
    bool self_contained = false;
};

/// Writes all that a Snapshot would hold, and the external state that has no file of its own. The file is replaced by a
/// whole one or not at all. `label` is any text, such as the name of the level. The error lists each type that cannot
/// be saved.
Status save_world(World& world, std::string_view path, std::string_view label = {}, const SaveOptions& options = {});

/// Whether `save_world` would take the world as it is now. This is quick: it looks at the types and not the values.
Status check_saveable(World& world);

/// How to read a save from an earlier version of a program.
struct LoadOptions {
    /// Old names and their new ones: {"Hp", "Health"} for a type, {"Hp.now", "points"} for a field, and
    /// {"Item.sword", "blade"} for a value of an enum. One whose new name is empty is left out.
    std::map<std::string, std::string, std::less<>> renamed = {};
    std::uint64_t max_bytes = default_max_file_bytes;
};

/// What `load_world` has found.
struct LoadReport {
    std::string label;
    /// A sentence for each way in which the program differs from the one that saved, such as a field that is gone.
    std::vector<std::string> notes;
};

/// Makes a world what the saved one was, as `Snapshot::restore` does. Add the plugins first. Types, fields and the
/// values of enums are matched by name, and new fields take their defaults. On an error nothing has changed.
Result<LoadReport> load_world(World& world, std::string_view path, const LoadOptions& options = {});

/// A save in memory. It is `load_world` in two steps, for a program that must look into a save before it builds the
/// world to load it into.
class SaveFile {
public:
    static Result<SaveFile> read(std::string_view path, const LoadOptions& options = {});

    /// Copies of those of its singletons that are `wanted` and can be read. Only a malformed file is an error.
    Result<std::vector<ValueArray>> peek_singletons(FunctionRef<bool(const TypeInfo&)> wanted) const;

    Result<LoadReport> load_into(World& world) const;

private:
    SaveFile(std::string_view path, container::Unpacked file, LoadOptions options);

    std::string path_;
    container::Unpacked file_;
    LoadOptions options_;
};

}  // namespace shoal
