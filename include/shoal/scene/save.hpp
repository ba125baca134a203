#pragma once

#include <shoal/container/file.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>
#include <shoal/core/value_array.hpp>
#include <shoal/ecs/world.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// The default limit on the size of a save or a replay. It applies to the file, to its unpacked contents, and to the
/// memory that reading it takes.
inline constexpr std::uint64_t default_max_file_bytes = std::uint64_t{4} << 30;

/// How to write a save.
struct SaveOptions {
    /// Whether to include the external state that has a file of its own, such as a block world's, so that the save can
    /// be loaded without that file. `--save` sets this.
    bool self_contained = false;
};

/// Serializes a world to a file: all that a Snapshot would hold, and the plugins' external state that has no file of
/// its own. The file is replaced atomically. `label` is any text, such as the name of the level. The error lists each
/// type that cannot be saved.
Status save_world(World& world, std::string_view path, std::string_view label = {}, const SaveOptions& options = {});

/// The bytes of the file that `save_world` would write.
Result<std::string> save_to_memory(World& world, std::string_view label = {}, const SaveOptions& options = {});

/// Checks that the world's types can be saved, and returns the error that `save_world` would give for them. It is
/// quick, since it does not look at the values.
Status check_saveable(World& world);

/// How to read a save, and how to migrate one from an earlier version of the program.
struct LoadOptions {
    /// Old names and their new ones: {"Hp", "Health"} for a type, {"Hp.now", "points"} for a field, and {"Item.sword",
    /// "blade"} for a value of an enum. An empty new name drops the type, field or value.
    std::map<std::string, std::string, std::less<>> renamed = {};
    /// The limit on the file's size, on its unpacked size, and on the memory that loading takes.
    std::uint64_t max_bytes = default_max_file_bytes;
};

/// What a successful load has to tell.
struct LoadReport {
    /// The label that was given to `save_world`.
    std::string label;
    /// A sentence for each way in which the program differs from the one that saved, such as a field that is gone.
    std::vector<std::string> notes;
};

/// Replaces a world's state with that of a save, as `Snapshot::restore` does. Add the plugins first. Types, fields and
/// the values of enums are matched by name, and new fields take their defaults. On an error the world is unchanged.
Result<LoadReport> load_world(World& world, std::string_view path, const LoadOptions& options = {});

/// A save that has been read into memory. It splits `load_world` in two steps, for a program that must look into a save
/// before it builds the world to load it into.
class SaveFile {
public:
    /// Reads and decompresses a save, and verifies its checksums. `options` apply to the two calls below.
    static Result<SaveFile> read(std::string_view path, const LoadOptions& options = {});
    /// Like `read`, for the bytes of a save. `name` stands for its path in errors.
    static Result<SaveFile> parse(std::string_view bytes, std::string_view name, const LoadOptions& options = {});

    /// Returns the save's singletons whose types are `wanted`, with one value in each array. A singleton that this
    /// program cannot read is skipped; only a malformed file is an error.
    Result<std::vector<ValueArray>> peek_singletons(FunctionRef<bool(const TypeInfo&)> wanted) const;

    /// Loads the save into a world, as `load_world` does.
    Result<LoadReport> load_into(World& world) const;

private:
    SaveFile(std::string_view path, container::Unpacked file, LoadOptions options);

    std::string path_;
    container::Unpacked file_;
    LoadOptions options_;
};

}  // namespace shoal
