#include "hexworld/blocks/section_patch.hpp"

#include <cstring>

namespace shoal::detail::hex {

void SectionPatch::set(const Section& section, int index, Block block) {
    if ((groups & group_of(index)) == 0) {
        groups |= group_of(index);
        for (int plane = 0; plane < Section::planes; ++plane) {
            const int first = plane * Section::volume + index / group_size * group_size;
            section.is_uniform() ? std::memset(bytes + first, Section::byte_of(section[0], plane), group_size)
                                 : std::memcpy(bytes + first, section.bytes() + first, group_size);
        }
    }
    Section::write(bytes, index, block);
}

}  // namespace shoal::detail::hex
