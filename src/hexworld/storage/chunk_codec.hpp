#pragma once

#include <shoal/hexworld/terrain.hpp>

#include <string>

// The compression of chunks: byte planes, and then zstd. docs/formats.md describes the bytes.
namespace shoal::detail::hex {

/// A compressed chunk, with its chunk coordinates.
struct PackedChunk {
    ivec2 place{0};
    std::string bytes = {};
    /// `checksum_of` the chunk's coordinates and its compressed bytes.
    std::uint64_t checksum = 0;
};

/// Hashes a chunk's coordinates with its bytes, so that a chunk stored in the wrong place is noticed too.
std::uint64_t checksum_of(ivec2 place, std::string_view bytes);

PackedChunk pack(ivec2 place, const Sections& sections);
/// Decompresses a chunk. A wrong checksum or malformed bytes give an error.
Result<Sections> unpack(const PackedChunk& packed);

}  // namespace shoal::detail::hex
