#include "hexworld/fairies/stencil.hpp"

#include <bit>

namespace shoal::detail::hex {

const Section& Stencil::boundary() {
    static const Section section(boundary_block);
    return section;
}

GroupSet Stencil::groups_under_liquid() const {
    return chunk.summaries[number].liquid | chunk.summary_of(number + 1).liquid;
}

GroupSet Stencil::groups_beside_liquid() const {
    const auto summary = [&](int neighbor) {
        return chunk.around[neighbor] ? chunk.around[neighbor]->summaries[number] : SectionSummary();
    };
    // A dilation by one column, first along the rows and then across them.
    const auto widened = [&](int neighbor) {
        const SectionSummary own = summary(neighbor);
        return own.liquid | (own.liquid_in_east & ~eastmost_groups) << 1 |
               (own.liquid_in_west & ~westmost_groups) >> 1 |
               (summary(neighbor - 1).liquid_in_east & eastmost_groups) >> 3 |
               (summary(neighbor + 1).liquid_in_west & westmost_groups) << 3;
    };
    const GroupSet rows = widened(middle);
    constexpr int last_row = (Section::side - 1) * groups_per_row;
    return rows | rows << groups_per_row | rows >> groups_per_row | widened(middle - 3) >> last_row |
           widened(middle + 3) << last_row;
}

GroupSet Stencil::find_daylight(SimdTarget simd, KindSet clear,
                                std::span<std::uint8_t, columns_per_section> depths) const {
    KindSet shading;
    shading.bits = ~clear.bits;
    ColumnMasks masks;
    mask_kinds(simd, section(middle, 0), shading, masks);
    for (int column = 0; column < columns_per_section; ++column)
        depths[column] = static_cast<std::uint8_t>(std::countl_zero(masks[column]) + 1);

    GroupSet lit = all_groups;
    for (int higher = number + 1; higher < section_count && lit != 0; ++higher) {
        if ((chunk.summaries[higher].kinds.bits & shading.bits) == 0) continue;
        mask_kinds(simd, section(middle, higher - number), shading, masks);
        lit = 0;
        for (int column = 0; column < columns_per_section; ++column) {
            if (masks[column] != 0) depths[column] = 0;
            lit |= depths[column] != 0 ? group_of(column * Section::side) : 0;
        }
    }
    return lit;
}

}  // namespace shoal::detail::hex
