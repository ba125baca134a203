#include "hexworld/fairies/simulated_region.hpp"

#include <bit>

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/fairies/stencil.hpp"

namespace shoal::detail::hex {
namespace {

constexpr FairySet every_fairy = ~FairySet{0};

void wake_chunk(SimulatedChunk& chunk, FairySet fairies) {
    for (FairySet& section : chunk.awake) section |= fairies;
    chunk.any_awake |= fairies;
}

SimulatedChunk* find_chunk(std::vector<SimulatedChunk>& chunks, int index) {
    const auto found = std::ranges::lower_bound(chunks, index, {}, &SimulatedChunk::index);
    return found != chunks.end() && found->index == index ? &*found : nullptr;
}

}  // namespace

void SimulatedRegion::update(State& world, std::span<const Viewpoint> viewpoints) {
    const HexGrid& grid = world.store->grid();
    new_observers_.clear();
    for (const auto& [position, observer] : viewpoints) {
        const int radius = std::min(std::clamp(observer.radius, 0, BlockObserver::max_radius), observer.fairy_radius);
        if (radius >= 0)
            new_observers_.emplace_back(world.store->chunk_index(grid.chunk_of(grid.cell_at(position))), radius);
    }
    std::ranges::sort(new_observers_);
    new_observers_.erase(std::ranges::unique(new_observers_).begin(), new_observers_.end());
    if (new_observers_ != observers_) rebuild(world);

    // Streaming may have released any of the chunks since the last step.
    for (SimulatedChunk& chunk : chunks_) chunk.resident = &world.cache.fetch(chunk.index);
}

void SimulatedRegion::rebuild(State& world) {
    observers_.swap(new_observers_);
    const ChunkStore& store = *world.store;
    std::vector<int> indices;
    for (const auto& [middle, radius] : observers_) {
        for (int z = -radius; z <= radius; ++z) {
            for (int x = -radius; x <= radius; ++x) {
                if (BlockObserver{.radius = radius}.in_range({x, z}))
                    indices.push_back(store.chunk_index(store.chunk_at_index(middle) + ivec2(x, z)));
            }
        }
    }
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());

    std::vector<SimulatedChunk> chunks;
    for (const int index : indices) {
        const SimulatedChunk* const old = find_chunk(chunks_, index);
        chunks.push_back(old ? *old : SimulatedChunk{.index = index, .place = store.chunk_at_index(index)});
        chunks.back().first_slot = static_cast<int>(chunks.size() - 1) * section_count;
    }
    for (SimulatedChunk& chunk : chunks) {
        for (int i = 0; i < 9; ++i) {
            SimulatedChunk* const next = find_chunk(chunks, store.chunk_index(chunk.place + ivec2(i % 3, i / 3) - 1));
            if (!next != !std::exchange(chunk.around[i], next)) wake_chunk(chunk, every_fairy);
        }
    }
    chunks_ = std::move(chunks);
}

void SimulatedRegion::wake_edited(SimdTarget simd, FairySet (*readers)(std::uint32_t bits)) {
    for (SimulatedChunk& chunk : chunks_) {
        ResidentChunk& resident = *chunk.resident;
        const bool is_new = chunk.summaries[0].kinds.bits == 0;
        for (unsigned left = is_new ? all_sections : resident.unseen_by_fairies; left != 0; left &= left - 1) {
            const int section = std::countr_zero(left);
            const SectionDiff anywhere{.bits = is_new ? ~0U : resident.unseen_bits, .axis_masks = ivec3(0xffff)};
            if ((anywhere.bits & kind_bits) != 0)
                chunk.summaries[section] = summarize(simd, resident.sections[section]);
            wake(chunk, section, anywhere, readers(anywhere.bits));
        }
        resident.unseen_by_fairies = 0;
        resident.unseen_bits = 0;
    }
}

void SimulatedRegion::clear() {
    chunks_.clear();
    observers_.clear();
}

void SimulatedRegion::wake(FairySet fairies) {
    for (SimulatedChunk& chunk : chunks_) wake_chunk(chunk, fairies);
}

void SimulatedRegion::wake(SimulatedChunk& chunk, int section, const SectionDiff& diff, FairySet fairies) const {
    const ivec3 first = diff.first_touched(Stencil::reach);
    const ivec3 last = diff.last_touched(Stencil::reach);
    const int lowest = std::max(section + first.y, 0);
    const int highest = std::min(section + last.y, section_count - 1);
    for (int z = first.z; z <= last.z; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            SimulatedChunk* const next = chunk.around[4 + 3 * z + x];
            if (!next) continue;
            for (int y = lowest; y <= highest; ++y) next->awake[y] |= fairies;
            next->any_awake |= fairies;
        }
    }
    if ((diff.bits & kind_bits) == 0) return;
    for (int y = 0; y < section; ++y) chunk.awake[y] |= sunlit_;
    chunk.any_awake |= sunlit_;
}

}  // namespace shoal::detail::hex
