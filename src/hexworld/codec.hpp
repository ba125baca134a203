#pragma once

#include <shoal/hexworld/terrain.hpp>

#include <string>

// A chunk as it is stored. docs/formats.md describes the bytes.
namespace shoal::detail::hex {

struct PackedChunk {
    ivec2 place{0};
    std::string bytes = {};
    /// Of the place and the bytes.
    std::uint64_t checksum = 0;
};

std::uint64_t checksum_of(ivec2 place, std::string_view bytes);

PackedChunk pack(ivec2 place, const Sections& sections);
Result<Sections> unpack(const PackedChunk& packed);

}  // namespace shoal::detail::hex
