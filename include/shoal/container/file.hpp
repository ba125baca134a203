#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>

/// What every binary file of Shoal has around its contents: a header with checksums, then one zstd frame.
/// docs/formats.md has the layout.
namespace shoal::container {

/// A kind of file.
struct Format {
    /// The four letters by which the header names it.
    std::string_view tag;
    /// What messages call it.
    std::string_view noun;
    /// The version that is written. All earlier ones are read.
    std::uint32_t version;
};

inline constexpr Format save_format{"SAVE", "save", 2};
inline constexpr Format replay_format{"RPLY", "replay", 2};
inline constexpr Format model_format{"MODL", "baked model", 1};

/// A file that has passed its checksums, and is decompressed.
struct Unpacked {
    const Format* format;
    std::uint32_t version;
    std::string contents;
    std::uint64_t file_bytes;
};

/// Whether these first bytes of a file are those of a save, a replay or a baked model.
bool is_shoal_file(std::string_view start);

/// The bytes of a file with these contents.
Result<std::string> pack(const Format& format, std::string_view contents);

/// The contents of a file's bytes. `wanted` is null if any format will do. `max_bytes` limits the unpacked size.
Result<Unpacked> unpack(std::string_view file, const Format* wanted, std::uint64_t max_bytes);

/// Packs, and replaces the file at `path` whole or not at all. The error names the file.
Status write(std::string_view path, const Format& format, std::string_view contents);

/// Reads and unpacks the file at `path`. The error names the file.
Result<Unpacked> read(std::string_view path, const Format* wanted, std::uint64_t max_bytes);

}  // namespace shoal::container
