#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <bit>

namespace shoal::detail {

/// Owns the slabs of one world, and keeps those that an archetype has finished with for the next that grows.
class ChunkPool {
public:
    /// The largest slab is one huge page.
    static constexpr std::size_t max_slab_chunks = Pages::huge / chunk_bytes;

    /// `chunks` is a power of two. A small world takes just what it needs. A larger one cuts up huge pages, so that it
    /// has few TLB misses however many archetypes share it.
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
