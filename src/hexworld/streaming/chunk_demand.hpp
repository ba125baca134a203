#pragma once

#include "hexworld/storage/chunk_store.hpp"

namespace shoal::detail::hex {

/// What the observers need of a chunk. Each level includes those before it: `kept` stays in memory if it is there
/// already, `loaded` is brought in, and `meshed` is also meshed.
enum class ChunkNeed : std::uint8_t { nothing, kept, loaded, meshed };

/// The streaming policy: which chunks the observers need, and in what order to load them.
class ChunkDemand {
public:
    explicit ChunkDemand(const ChunkStore& store) : store_(store), slots_(store.chunk_count()) {}

    /// Takes this frame's viewpoints, and returns whether the demand has changed. Movement within a chunk does not
    /// change it.
    bool update(std::span<const Viewpoint> viewpoints);

    ChunkNeed of(int index) const { return slots_[index].need; }
    /// The indices of the chunks that must be in memory, nearest to an observer first.
    const std::vector<int>& order() const { return order_; }
    const std::vector<Viewpoint>& viewpoints() const { return viewpoints_; }

private:
    struct Slot {
        ChunkNeed need = ChunkNeed::nothing;
        /// The squared distance to the nearest observer, in chunks.
        std::uint16_t distance = 0;
    };

    /// An observer, reduced to what decides the chunks that it needs.
    struct ObserverRange {
        int chunk;
        int radius;
        bool sees;

        friend auto operator<=>(const ObserverRange&, const ObserverRange&) = default;
    };

    /// Raises the need of each chunk in and round one observer's range.
    void add_range(const ObserverRange& range);

    const ChunkStore& store_;
    std::vector<Slot> slots_;
    std::vector<Viewpoint> viewpoints_;
    std::vector<ObserverRange> ranges_;
    std::vector<ObserverRange> new_ranges_;
    /// The indices of all chunks with any need, so that an update clears only their slots.
    std::vector<int> needed_;
    std::vector<int> order_;
};

}  // namespace shoal::detail::hex
