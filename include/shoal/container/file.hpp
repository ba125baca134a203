#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>

/// The container format of saves, replays and baked assets: a versioned header with checksums, and then the contents,
/// compressed as one zstd frame. docs/formats.md has the layout.
namespace shoal::container {

/// A kind of file that the container can hold.
struct Format {
    /// The four-letter code (FourCC) that identifies the kind in the header.
    std::string_view tag;
    /// The word for the kind in error messages, such as "save".
    std::string_view noun;
    /// The format version that is written. All earlier versions are read too.
    std::uint32_t version;
};

/// The format of `save_world`.
inline constexpr Format save_format{"SAVE", "save", 3};
/// The format of `Recorder::write`.
inline constexpr Format replay_format{"RPLY", "replay", 2};
/// The format of `shoal bake`.
inline constexpr Format model_format{"MODL", "baked model", 2};
/// The format of `NavMesh::write`.
inline constexpr Format nav_mesh_format{"NAVM", "navigation mesh", 1};

/// A file that has passed its checksums, and has been decompressed.
struct Unpacked {
    /// The file's kind: the address of one of the formats above.
    const Format* format;
    /// The format version that the file was written in.
    std::uint32_t version;
    std::string contents;
    /// The size of the compressed file, with its header.
    std::uint64_t file_bytes;
};

/// Whether a file that begins with `start` has the container's magic number.
bool is_shoal_file(std::string_view start);

/// Compresses `contents` and puts a header in front. Returns the bytes of the file.
Result<std::string> pack(const Format& format, std::string_view contents);

/// Verifies and decompresses the bytes of a file. `wanted` is the address of one of the formats, or null to
/// accept any of them. `max_bytes` limits the unpacked size.
Result<Unpacked> unpack(std::string_view file, const Format* wanted, std::uint64_t max_bytes);

/// Packs `contents`, and atomically replaces the file at `path` with the result. The error names the file.
Status write(std::string_view path, const Format& format, std::string_view contents);

/// Reads the file at `path`, and unpacks it as `unpack` does. `max_bytes` also limits the file's own size. The error
/// names the file.
Result<Unpacked> read(std::string_view path, const Format* wanted, std::uint64_t max_bytes);

}  // namespace shoal::container
