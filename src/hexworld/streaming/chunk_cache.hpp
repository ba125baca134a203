#pragma once

#include "hexworld/blocks/section_diff.hpp"
#include "hexworld/meshing/mesher.hpp"
#include "hexworld/storage/chunk_store.hpp"

namespace shoal::detail::hex {

/// A chunk that is in memory, with its meshes and its dirty flags.
struct ResidentChunk {
    bool is_saved() const { return changed_at == 0; }

    /// The chunk's `HexGrid::chunk_index`.
    int index = 0;
    /// The sections whose meshes are out of date, and that no job is meshing.
    SectionSet stale_meshes = all_sections;
    /// The sections that were loaded or edited since `SimulatedRegion::wake_edited` last ran, and that it must wake.
    SectionSet unseen_by_fairies = all_sections;
    /// The bits that those edits have changed in any block.
    std::uint32_t unseen_bits = ~0U;
    /// How many more calls of `HexWorld::stream` the chunk stays in memory with no observer near.
    int grace_frames = 0;
    /// The number of the edit that last changed this chunk, or 0 once that edit is stored.
    std::uint64_t changed_at = 0;
    /// This chunk's term in the world's fingerprint, an incremental hash that is the sum of these terms.
    std::uint64_t share = 0;
    /// The highest of `section_versions`, or 0 until the chunk is meshed. Versions come from one counter for each
    /// world.
    std::uint64_t mesh_version = 0;
    Sections sections = {};
    ChunkMesh mesh = {};
    /// The version of each section's mesh, by which a renderer knows what to upload again.
    std::array<std::uint64_t, section_count> section_versions{};
};

/// Names a section of the world: its chunk's index times 16, plus its number from the bottom of that chunk.
using SectionId = int;

/// The cache of chunks in memory, in front of the ChunkStore. All edits go through it, so it also keeps the fingerprint
/// and marks what must be meshed or saved. Any number of threads may call the const members at once.
class ChunkCache {
public:
    explicit ChunkCache(ChunkStore& store);

    const HexGrid& grid() const { return grid_; }

    /// The chunk with this index, or null if it is not in memory. It takes no lock.
    ResidentChunk* find(int index) const { return slots_[index].load(std::memory_order_acquire); }
    /// The chunk with this index. On a cache miss (a stall) the calling thread loads it.
    ResidentChunk& fetch(int index) const {
        ResidentChunk* const resident = find(index);
        return resident ? *resident : load_on_miss(index);
    }

    /// Adds a chunk that a job has loaded. The chunk must not be in the cache yet.
    void insert(int index, Sections sections) { add(index, std::move(sections)); }
    /// Evicts up to `most` saved chunks that `should_evict` picks, and returns how many. `should_evict` is called for
    /// every chunk, even after the limit is reached.
    int evict(FunctionRef<bool(ResidentChunk&)> should_evict, int most);
    void each(FunctionRef<void(const ResidentChunk&)> visit) const;

    // Cells given to `section_of`, `block` and `set` must be wrapped, and within the layers.

    SectionId section_of(ivec3 cell) const {
        const ivec3 whole = cell >> 4;
        return (whole.z * grid_.chunks.x + whole.x) * section_count + whole.y;
    }
    const Section& section(SectionId id) const { return fetch(id >> 4).sections[id & 15]; }
    Block block(ivec3 cell) const { return section(section_of(cell))[index_of(cell)]; }
    void set(ivec3 cell, Block block);

    /// Swaps a section of the world with `other`, which receives the old blocks. The fairies will wake that section.
    void exchange(SectionId id, Section& other);
    /// Takes note of a change that has been made to a section where it lies. The caller does its own waking.
    void note_change(SectionId id, const SectionDiff& diff);

    /// Sets the bits of a block that the overlay shows, so that a change to them invalidates its mesh. Invalidates all
    /// meshes.
    void set_overlay_bits(std::uint32_t bits);

    std::uint64_t fingerprint() const { return fingerprint_; }
    /// The steps that fairies have taken in the world.
    std::uint64_t age() const { return age_; }
    void set_age(std::uint64_t age) { age_ = age; }

    /// How many edits there have been since the world was opened.
    std::uint64_t edits() const { return edits_; }
    /// The chunks with edits that are not yet stored.
    const std::vector<ResidentChunk*>& unsaved() const { return unsaved_; }
    /// Records that all edits up to the number `edit` are stored.
    void note_saved(std::uint64_t edit);

    /// How many chunks have entered the cache, and how many of those were loaded on a miss.
    std::pair<std::uint64_t, std::uint64_t> loads_and_stalls() const;

private:
    /// A cell's index within its section.
    static int index_of(ivec3 cell) {
        const ivec3 within = cell & (Section::side - 1);
        return Section::index(within.x, within.y, within.z);
    }

    ResidentChunk& load_on_miss(int index) const;
    ResidentChunk& add(int index, Sections sections) const;
    /// Counts one edit: adds to the fingerprint, and marks the chunk as unsaved.
    void record_edit(ResidentChunk& resident, std::uint64_t to_fingerprint);
    /// Has the fairies wake a section, in which these bits have changed.
    static void show_to_fairies(ResidentChunk& resident, SectionId id, std::uint32_t bits);
    void invalidate_meshes(ivec2 chunk, int low_layer, int high_layer);
    static void invalidate_meshes(ResidentChunk& resident, int low_layer, int high_layer);

    ChunkStore& store_;
    HexGrid grid_;
    /// For each chunk index of the world: that chunk, or null while it is not in memory.
    mutable std::vector<std::atomic<ResidentChunk*>> slots_;
    /// Guards `residents_`, `loads_` and `stalls_` in const members, since any reader may load a chunk on a miss.
    mutable std::mutex lock_;
    mutable std::vector<std::unique_ptr<ResidentChunk>> residents_;
    mutable std::uint64_t loads_ = 0;
    mutable std::uint64_t stalls_ = 0;

    std::uint64_t fingerprint_;
    std::uint64_t age_ = 0;
    std::uint32_t overlay_bits_ = 0;
    std::uint64_t edits_ = 0;
    std::vector<ResidentChunk*> unsaved_;
};

}  // namespace shoal::detail::hex
