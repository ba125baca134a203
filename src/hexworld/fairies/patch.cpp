#include "hexworld/fairies/patch.hpp"

#include <cstring>

namespace shoal::detail::hex {
namespace {

/// A section's columns, whether or not it is uniform.
class Columns {
public:
    Columns(const Sections* chunk, int section) {
        const bool exists = chunk && section >= 0 && section < std::ssize(*chunk);
        const Block* const own = exists ? (*chunk)[section].blocks() : nullptr;
        if (!own) uniform_.fill(exists ? (*chunk)[section][0] : wall);
        first_ = own ? own : uniform_.data();
        stride_ = own ? Section::side : 0;
    }

    const Block* at(int x, int z) const {
        return first_ + std::ptrdiff_t{(z & 15) * Section::side + (x & 15)} * stride_;
    }

private:
    std::array<Block, Section::side> uniform_;
    const Block* first_;
    int stride_;
};

int highest_unclear(const Block* column, KindSet clear) {
    int y = Section::side - 1;
    while (y >= 0 && clear.has(column[y].kind())) --y;
    return y;
}

}  // namespace

void Patch::gather(const std::array<const Sections*, 9>& chunks, int section, ivec2 reach) {
    const int ends[] = {-reach.x, 0, Section::side, Section::side + reach.x};
    for (int i = 0; i < 9; ++i) {
        if (i != 4 && reach.x == 0) continue;
        const auto copy = [&]<int layers>(const Columns& from, int first, int to) {
            for (int z = ends[i / 3]; z < ends[i / 3 + 1]; ++z) {
                for (int x = ends[i % 3]; x < ends[i % 3 + 1]; ++x)
                    std::memcpy(&bits[index(x, to, z)], from.at(x, z) + first, layers * sizeof(Block));
            }
        };
        copy.operator()<Section::side>({chunks[i], section}, 0, 0);
        // With a reach of 1, no rule looks both sideways and up or down.
        if (reach.y == 0 || (i != 4 && reach.y == 1)) continue;
        copy.operator()<margin>({chunks[i], section - 1}, Section::side - margin, -margin);
        copy.operator()<margin>({chunks[i], section + 1}, 0, Section::side);
    }
}

void Patch::look_up(std::span<const Section* const> overhead, KindSet clear) {
    for (int column = 0; column < std::ssize(sky); ++column) {
        const auto shades = [&](const Section* over) {
            return !over->blocks() ||
                   highest_unclear(over->blocks() + std::ptrdiff_t{column} * Section::side, clear) >= 0;
        };
        int& y = sky[column];
        y = Section::side;
        if (std::ranges::any_of(overhead, shades)) continue;
        const int foot = index(column % Section::side, 0, column / Section::side);
        for (--y; y >= 0 && clear.has((*this)[foot + y].kind());) --y;
    }
}

}  // namespace shoal::detail::hex
