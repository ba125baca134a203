#include "hexworld/storage/chunk_codec.hpp"

#include <shoal/core/hash.hpp>

#include <zstd.h>

namespace shoal::detail::hex {
namespace {

constexpr int zstd_level = 3;
constexpr std::size_t max_plain_bytes = std::tuple_size_v<Sections> * (1 + sizeof(Block) * Section::volume);

/// A byte shuffle: writes the lowest byte of every block, then the second, and so on. Each such plane compresses far
/// better than whole blocks do.
void append_planes(std::string& out, const Block* blocks, std::size_t count) {
    std::size_t at = out.size();
    out.resize(at + sizeof(Block) * count);
    for (int shift = 0; shift < 32; shift += 8) {
        for (std::size_t i = 0; i < count; ++i) out[at++] = static_cast<char>(blocks[i].bits >> shift);
    }
}

void read_planes(const char* bytes, Block* blocks, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const auto byte = [&](std::size_t plane) -> std::uint32_t {
            return static_cast<unsigned char>(bytes[plane * count + i]);
        };
        blocks[i].bits = byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24;
    }
}

}  // namespace

std::uint64_t checksum_of(ivec2 place, std::string_view bytes) {
    return Hasher().add(place.x).add(place.y).add(bytes).value();
}

PackedChunk pack(ivec2 place, const Sections& sections) {
    std::string plain;
    for (Section section : sections) {
        section.shrink();
        const Block first = section[0];
        plain += section.blocks() ? '\1' : '\0';
        section.blocks() ? append_planes(plain, section.blocks(), Section::volume) : append_planes(plain, &first, 1);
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
    std::string plain(stated, '\0');
    if (ZSTD_decompress(plain.data(), plain.size(), packed.bytes.data(), packed.bytes.size()) != stated)
        return Error{"it cannot be decompressed"};

    Sections sections;
    std::string_view rest = plain;
    for (Section& section : sections) {
        const bool is_uniform = rest.starts_with('\0');
        const std::size_t size = 1 + sizeof(Block) * (is_uniform ? 1 : Section::volume);
        if (rest.size() < size || (!is_uniform && rest[0] != '\1')) return Error{"a section is cut short or unknown"};
        Block all;
        is_uniform ? read_planes(&rest[1], &all, 1) : read_planes(&rest[1], section.edit(), Section::volume);
        if (is_uniform) section = Section(all);
        rest.remove_prefix(size);
    }
    if (!rest.empty()) return Error{"it goes on after its last section"};
    return sections;
}

}  // namespace shoal::detail::hex
