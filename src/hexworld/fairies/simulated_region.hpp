#pragma once

#include "hexworld/blocks/section_kernels.hpp"
#include "hexworld/state.hpp"

namespace shoal::detail::hex {

/// A set of fairies, with one bit for each: Shoal's own first, and then the user's.
using FairySet = std::uint64_t;

/// A chunk in which the fairies work, with the sleep state of its sections.
struct SimulatedChunk {
    /// A section's summary. The sections -1 and 16, outside the world, have nothing in them.
    SectionSummary summary_of(int section) const {
        return section >= 0 && section < section_count ? summaries[section] : SectionSummary();
    }

    /// The sections that are awake for any of these fairies.
    SectionSet sections_awake_for(FairySet fairies) const {
        if ((any_awake & fairies) == 0) return 0;
        unsigned sections = 0;
#pragma GCC unroll 16
        for (int i = 0; i < section_count; ++i) sections |= unsigned{(awake[i] & fairies) != 0} << i;
        return static_cast<SectionSet>(sections);
    }

    /// The chunk's `HexGrid::chunk_index`.
    int index = 0;
    /// The chunk's wrapped chunk coordinates.
    ivec2 place{0};
    /// The slot of this chunk's lowest section. Slots number all sections of the simulated region from 0 up.
    int first_slot = 0;
    ResidentChunk* resident = nullptr;
    /// The fairies for which any section of this chunk may be awake, so that a sleeping chunk is skipped at once.
    FairySet any_awake = 0;
    /// The fairies for which each section is awake.
    std::array<FairySet, section_count> awake{};
    /// This chunk and the eight round it, row by row. A neighbour that is not simulated is null.
    std::array<SimulatedChunk*, 9> around{};
    std::array<SectionSummary, section_count> summaries{};
};

/// The active region of the cellular automata: the chunks within an observer's `fairy_radius`, and which of their
/// sections are awake.
class SimulatedRegion {
public:
    /// `sunlit` are the fairies that depend on daylight. A change of kind wakes them in all the sections under it too.
    explicit SimulatedRegion(FairySet sunlit) : sunlit_(sunlit) {}

    /// Follows the observers, and loads any chunk that is missing. A chunk wakes if it has entered the region, or if a
    /// neighbour has entered or left.
    void update(State& world, std::span<const Viewpoint> viewpoints);
    /// Wakes each section that has been edited or loaded since the last call, and its neighbours, for the `readers` of
    /// the bits that changed.
    void wake_edited(SimdTarget simd, FairySet (*readers)(std::uint32_t bits));
    /// Empties the region, so that the next `update` finds every chunk new and wakes it.
    void clear();

    /// Wakes every section for these fairies.
    void wake(FairySet fairies);
    /// Wakes a section for these fairies, and each neighbouring section that is within a rule's reach of the change.
    void wake(SimulatedChunk& chunk, int section, const SectionDiff& diff, FairySet fairies) const;

    /// The simulated chunks, in the order of their indices.
    std::span<SimulatedChunk> chunks() { return chunks_; }
    std::span<const SimulatedChunk> chunks() const { return chunks_; }

private:
    void rebuild(State& world);

    FairySet sunlit_;
    std::vector<SimulatedChunk> chunks_;
    /// The chunk index and fairy radius of each observer. The region is rebuilt only when these change.
    std::vector<std::pair<int, int>> observers_;
    std::vector<std::pair<int, int>> new_observers_;
};

}  // namespace shoal::detail::hex
