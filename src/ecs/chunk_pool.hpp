#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <bit>

namespace shoal::detail {

/// Keeps the slabs that one archetype of a world has finished with, for the next that grows.
class ChunkPool {
public:
    /// The largest slab is one huge page.
    static constexpr std::size_t max_slab_chunks = Pages::huge / chunk_bytes;

    /// `chunks` is a power of two.
    Pages take(std::size_t chunks) {
        std::vector<Pages>& spare = spare_[std::countr_zero(chunks)];
        if (spare.empty()) return Pages(chunks * chunk_bytes);
        Pages slab = std::move(spare.back());
        spare.pop_back();
        return slab;
    }

    void give(Pages slab) { spare_[std::countr_zero(slab.size() / chunk_bytes)].push_back(std::move(slab)); }

private:
    std::array<std::vector<Pages>, std::countr_zero(max_slab_chunks) + 1> spare_;
};

}  // namespace shoal::detail
