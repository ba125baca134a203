#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace shoal::detail {

/// The slab allocator of one world. It keeps the slabs that an archetype has released for the next archetype that
/// grows.
class ChunkPool {
public:
    /// The largest slab is one huge page.
    static constexpr std::size_t max_slab_chunks = Pages::huge / chunk_bytes;

    /// How many chunks to put in the next slab of an archetype that has `chunks` so far. A rare archetype so costs 16
    /// KiB, and a common one doubles until it lies on huge pages. No slab has 2 or 4 chunks: the hardware has hardly
    /// begun to prefetch such an array when it ends.
    static std::size_t next_slab_chunks(std::size_t chunks) {
        return chunks == 0 ? 1 : std::clamp<std::size_t>(std::bit_floor(chunks), 8, max_slab_chunks);
    }

    /// Returns a slab of `chunks` chunks, a power of two. A small world allocates just what it needs. A larger one
    /// splits huge pages, as a buddy allocator does, so that it has few TLB misses however many archetypes it has.
    std::byte* take(std::size_t chunks) {
        if (std::vector<std::byte*>& spare = spare_[std::countr_zero(chunks)]; !spare.empty()) {
            std::byte* slab = spare.back();
            spare.pop_back();
            return slab;
        }
        if (chunks == max_slab_chunks || owned_chunks_ + chunks <= max_slab_chunks) {
            owned_chunks_ += chunks;
            return owned_.emplace_back(chunks * chunk_bytes).data();
        }
        std::byte* pair = take(2 * chunks);
        give(pair + chunks * chunk_bytes, chunks);
        return pair;
    }

    void give(std::byte* slab, std::size_t chunks) { spare_[std::countr_zero(chunks)].push_back(slab); }

private:
    std::vector<Pages> owned_;
    std::size_t owned_chunks_ = 0;
    std::array<std::vector<std::byte*>, std::countr_zero(max_slab_chunks) + 1> spare_;
};

}  // namespace shoal::detail
