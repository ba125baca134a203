#include "hexworld/storage/chunk_codec.hpp"

#include <shoal/core/hash.hpp>

#include <zstd.h>

#include <cstring>

namespace shoal::detail::hex {
namespace {

constexpr int zstd_level = 3;
constexpr std::size_t max_plain_bytes = std::tuple_size_v<Sections> * (1 + sizeof(Block) * Section::volume);

/// Writes a section's planes as they are in memory, or those of its one block. Such a byte shuffle compresses far
/// better than whole blocks do.
void append_planes(std::string& out, const Section& section) {
    if (section.is_uniform()) {
        for (int plane = 0; plane < Section::planes; ++plane)
            out += static_cast<char>(Section::byte_of(section[0], plane));
    } else {
        out.append(reinterpret_cast<const char*>(section.bytes()), Section::byte_count);
    }
}

Block read_block(const char* bytes) {
    const auto byte = [&](int plane) -> std::uint32_t { return static_cast<unsigned char>(bytes[plane]); };
    return {byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24};
}

}  // namespace

std::uint64_t checksum_of(ivec2 place, std::string_view bytes) {
    return Hasher().add(place.x).add(place.y).add(bytes).value();
}

PackedChunk pack(ivec2 place, const Sections& sections) {
    std::string plain;
    for (Section section : sections) {
        section.shrink();
        plain += section.is_uniform() ? '\0' : '\1';
        append_planes(plain, section);
    }
    std::string room(ZSTD_compressBound(plain.size()), '\0');
    const std::size_t size = ZSTD_compress(room.data(), room.size(), plain.data(), plain.size(), zstd_level);
    SHOAL_REQUIRE(!ZSTD_isError(size), "cannot compress a chunk: ", ZSTD_getErrorName(size));
    const std::string_view bytes(room.data(), size);
    return {place, std::string(bytes), checksum_of(place, bytes)};
}

Result<Sections> unpack(const PackedChunk& packed) {
    if (packed.checksum != checksum_of(packed.place, packed.bytes)) return Error{"its checksum is wrong"};
    const unsigned long long stated = ZSTD_getFrameContentSize(packed.bytes.data(), packed.bytes.size());
    if (stated > max_plain_bytes) return Error{"it is not a compressed chunk"};
    std::string plain(static_cast<std::size_t>(stated), '\0');
    if (ZSTD_decompress(plain.data(), plain.size(), packed.bytes.data(), packed.bytes.size()) != stated)
        return Error{"it cannot be decompressed"};

    Sections sections;
    std::string_view rest = plain;
    for (Section& section : sections) {
        const bool is_uniform = rest.starts_with('\0');
        const std::size_t size = 1 + sizeof(Block) * (is_uniform ? 1 : Section::volume);
        if (rest.size() < size || (!is_uniform && rest[0] != '\1')) return Error{"a section is cut short or unknown"};
        if (is_uniform) {
            section = Section(read_block(&rest[1]));
        } else {
            std::memcpy(section.edit(), &rest[1], Section::byte_count);
        }
        rest.remove_prefix(size);
    }
    if (!rest.empty()) return Error{"it goes on after its last section"};
    return sections;
}

}  // namespace shoal::detail::hex
