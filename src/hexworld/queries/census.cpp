#include <shoal/hexworld/nature.hpp>

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/state.hpp"

namespace shoal {

Census& Census::add(const HexWorld& world, ivec2 chunk) {
    using namespace detail::hex;
    const State& state = State::of(world);
    for (const Section& section : state.cache.fetch(state.store->chunk_index(chunk)).sections) {
        const int distinct = section.is_uniform() ? 1 : Section::volume;
        const std::uint64_t each = Section::volume / distinct;
        for (int i = 0; i < distinct; ++i) {
            blocks_[section[i].bits & kind_bits] += each;
            water_[section[i].bits & kind_bits] += each * water_in(section[i]);
        }
    }
    return *this;
}

Census& Census::add(const HexWorld& world) {
    const ivec2 chunks = world.grid().chunks;
    SHOAL_REQUIRE(chunks.x * chunks.y <= 4096,
                  "a census of a whole world loads all of it, and takes up to 4096 chunks");
    for (int i = 0; i < chunks.x * chunks.y; ++i) add(world, {i % chunks.x, i / chunks.x});
    return *this;
}

std::uint64_t Census::sum(const Counts& counts, KindSet kinds) {
    std::uint64_t total = 0;
    for (int kind = 0; kind < KindSet::capacity; ++kind)
        total += kinds.has(static_cast<BlockKind>(kind)) ? counts[kind] : 0;
    return total;
}

}  // namespace shoal
