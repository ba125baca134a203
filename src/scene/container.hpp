#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>

// What every binary file of Shoal has around its contents: a header, then one zstd frame. docs/formats.md has the
// layout. A fault is thrown as a Refusal.
namespace shoal::detail {

struct Format {
    /// Four letters.
    std::string_view tag;
    std::string_view noun;
    /// The one that is written. All earlier ones are read.
    std::uint32_t version;
};

inline constexpr Format save_format{"SAVE", "save", 2};
inline constexpr Format replay_format{"RPLY", "replay", 2};
inline constexpr Format model_format{"MODL", "baked model", 1};

inline constexpr std::string_view file_magic = "\x89SHOAL\r\n";

struct Unpacked {
    const Format* format;
    std::uint32_t version;
    std::string contents;
    std::uint64_t file_bytes;
};

std::string pack(const Format& format, std::string_view contents);

/// `wanted` is null if any format will do.
Unpacked unpack(std::string_view file, const Format* wanted, std::uint64_t max_bytes);

/// These name the file in their errors.
Status write_packed(std::string_view path, const Format& format, std::string_view contents);
Result<Unpacked> read_packed(std::string_view path, const Format* wanted, std::uint64_t max_bytes);

}  // namespace shoal::detail
