#include <shoal/hexworld/terrain.hpp>

#include <algorithm>

#include "hexworld/blocks/known_kind.hpp"

namespace shoal {
namespace {

using detail::hex::require_known;
using detail::hex::Section;

bool has_column(int x, int z) { return x >= 0 && x < Section::side && z >= 0 && z < Section::side; }

/// Calls `visit(section, from, to)` for each section that the layers from `low` up to `high` cross, with those layers
/// counted within it.
template <class F>
void each_part(detail::hex::Sections& sections, int low, int high, const F& visit) {
    high = std::min(high, HexGrid::layers);
    for (int y = std::max(low, 0); y < high;) {
        const int base = y / Section::side * Section::side;
        visit(sections[y / Section::side], y - base, std::min(high - base, Section::side));
        y = base + Section::side;
    }
}

/// Fills some layers of one column of a plane. It blends all 16, which the compiler does in one vector.
void fill_layers_of(std::uint8_t* column, int from, int to, std::uint8_t byte) {
    const auto count = static_cast<std::uint8_t>(to - from);
    for (std::uint8_t y = 0; y < Section::side; ++y)
        column[y] = static_cast<std::uint8_t>(y - from) < count ? byte : column[y];
}

}  // namespace

Block NewChunk::block(ivec3 cell) const {
    if (!has_column(cell.x, cell.z) || cell.y < 0 || cell.y >= HexGrid::layers) return Block::of(BlockKind::air);
    return sections_[cell.y / Section::side][Section::index(cell.x, cell.y % Section::side, cell.z)];
}

void NewChunk::fill_column(int x, int z, int low, int high, Block block) {
    require_known(*kinds_, block);
    if (!has_column(x, z)) return;
    each_part(sections_, low, high, [&](Section& section, int from, int to) {
        if (section.is_uniform() && section[0] == block) return;
        section.fill(Section::index(x, from, z), to - from, block);
    });
}

void NewChunk::fill_layers(int low, int high, Block block) {
    require_known(*kinds_, block);
    each_part(sections_, low, high, [&](Section& section, int from, int to) {
        if (to - from == Section::side) {
            section = Section(block);
            return;
        }
        std::uint8_t* const bytes = section.edit();
        for (int column = 0; column < Section::byte_count; column += Section::side)
            fill_layers_of(bytes + column, from, to, Section::byte_of(block, column / Section::volume));
    });
}

detail::hex::Sections detail::hex::finish(NewChunk&& chunk) {
    for (Section& section : chunk.sections_) section.shrink();
    return std::move(chunk.sections_);
}

}  // namespace shoal
