#include "hexworld/fairies/stencil.hpp"

namespace shoal::detail::hex {

Stencil::Columns::Columns(const Stencil& stencil, int chunk, int rise) {
    const Sections* const sections = stencil.chunks[chunk];
    const int number = stencil.corner.y / Section::side + rise;
    const Section* const section =
        sections && number >= 0 && number < std::ssize(*sections) ? &(*sections)[number] : nullptr;
    const Block* const own = section ? section->blocks() : nullptr;
    if (!own) uniform_.fill(section ? (*section)[0] : boundary_block);
    first_ = own ? own : uniform_.data();
    mask_ = own ? -1 : 0;
}

void Stencil::find_daylight(KindSet clear, std::span<std::uint8_t, columns_per_section> depths) const {
    constexpr std::uint8_t all_the_way = Section::side + 1;
    std::ranges::fill(depths, all_the_way);
    const int own = corner.y / Section::side;
    for (int number = static_cast<int>(kinds.size()) - 1; number >= own; --number) {
        if ((kinds[number].bits & ~clear.bits) == 0) continue;
        const Columns columns(*this, 4, number - own);
        for (int column = 0; column < columns_per_section; ++column) {
            if (depths[column] == 0) continue;
            int y = Section::side - 1;
            while (y >= 0 && clear.has(columns[column][y].kind())) --y;
            if (y >= 0) depths[column] = static_cast<std::uint8_t>(number == own ? Section::side - y : 0);
        }
    }
}

}  // namespace shoal::detail::hex
