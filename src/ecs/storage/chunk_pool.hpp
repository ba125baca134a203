#pragma once

#include <shoal/core/check.hpp>
#include <shoal/ecs/detail/archetype.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace shoal::detail {

/// The slab allocator of one world. The size of a slab is a power of two, and it holds as many chunks as fit. The pool
/// keeps the slabs that an archetype has released for the next archetype that grows.
class ChunkPool {
public:
    static constexpr std::uint64_t max_bytes = std::uint64_t{32} << 30;
    static constexpr std::size_t min_slab = entity_region.bytes;
    static constexpr std::size_t small_slab = 16 * 1024;
    /// The largest slab is one huge page.
    static constexpr std::size_t max_slab = Pages::huge;
    static_assert(chunk_rows * max_entity_bytes <= max_slab);

    /// The size of the slab that holds just this many chunks.
    static std::size_t slab_bytes(std::size_t chunks, std::size_t chunk_bytes) {
        return std::bit_ceil(chunks * chunk_bytes);
    }

    /// The size of the next slab of an archetype that has `chunks` so far. A rare archetype gets a small slab, and a
    /// common one doubles until it lies on huge pages. Slabs of 32 and 64 KiB are passed over: the hardware has hardly
    /// begun to prefetch one of their arrays when it ends. A world may have very many archetypes with shared values, so
    /// those start with a single chunk.
    static std::size_t next_slab_bytes(std::size_t chunks, std::size_t chunk_bytes, bool has_shared) {
        const std::size_t least = slab_bytes(1, chunk_bytes);
        if (chunks == 0 && has_shared) return least;
        const std::size_t so_far = std::min(chunks, max_slab / chunk_bytes) * chunk_bytes;
        if (so_far <= small_slab / 2) return std::max(small_slab, least);
        return std::max({8 * small_slab, least, std::bit_floor(so_far + so_far / 2)});
    }

    /// Returns a slab. A small world allocates just what it needs. A larger one splits huge pages, as a buddy allocator
    /// does, so that it has few TLB misses however many archetypes it has.
    std::byte* take(std::size_t bytes) {
        if (std::vector<std::byte*>& spare = spare_of(bytes); !spare.empty()) {
            std::byte* slab = spare.back();
            spare.pop_back();
            return slab;
        }
        if (bytes == max_slab || owned_bytes_ + bytes <= max_slab) {
            SHOAL_REQUIRE(owned_bytes_ + bytes <= max_bytes, "a world holds at most 32 GiB of chunks");
            std::byte* const slab = owned_.emplace_back(bytes).data();
            owned_bytes_ += bytes;
            return slab;
        }
        std::byte* pair = take(2 * bytes);
        give(pair + bytes, bytes);
        return pair;
    }

    void give(std::byte* slab, std::size_t bytes) { spare_of(bytes).push_back(slab); }

private:
    std::vector<std::byte*>& spare_of(std::size_t bytes) { return spare_[std::countr_zero(bytes / min_slab)]; }

    std::vector<Pages> owned_;
    std::uint64_t owned_bytes_ = 0;
    std::array<std::vector<std::byte*>, std::countr_zero(max_slab / min_slab) + 1> spare_;
};

}  // namespace shoal::detail
