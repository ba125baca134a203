#pragma once

#include "hexworld/archive.hpp"
#include "hexworld/change.hpp"
#include "hexworld/mesh.hpp"

namespace shoal::detail::hex {

/// A chunk in memory.
struct Resident {
    bool is_saved() const { return changed_at == 0; }

    int number = 0;
    /// The sections whose meshes are out of date, and that no job is meshing.
    SectionSet stale = all_sections;
    /// Those that the fairies have not seen as they are now.
    SectionSet stirred = all_sections;
    /// Calls of `stream` that it outlasts with no observer near.
    int grace = 0;
    /// The edit that last changed it, or 0 if that is stored.
    std::uint64_t changed_at = 0;
    /// Its part of the fingerprint.
    std::uint64_t share = 0;
    /// No two meshes of a world have the same serial. It is 0 until there is one.
    std::uint64_t mesh_serial = 0;
    Sections sections = {};
    ChunkMesh mesh = {};
    std::array<std::uint64_t, section_count> section_serials{};
};

/// A section of the world: its chunk's number times 16, plus its own.
using SectionId = int;

/// The chunks that are in memory, and the changes to them. Any threads may call the const members at once.
class ChunkTable {
public:
    explicit ChunkTable(Archive& archive);

    Resident* find(int number) const { return slots_[number].load(std::memory_order_acquire); }
    /// Loads it here and now if need be.
    Resident& fetch(int number) const {
        Resident* const resident = find(number);
        return resident ? *resident : stall(number);
    }

    /// It must not be there yet.
    void adopt(int number, Sections sections) { add(number, std::move(sections)); }
    /// Releases up to `most` of those that `is_spare` picks. It is asked of every one.
    int release(FunctionRef<bool(Resident&)> is_spare, int most);
    void each(FunctionRef<void(const Resident&)> visit) const;

    // These take wrapped cells within the layers.

    SectionId section_of(ivec3 cell) const {
        const ivec3 whole = cell / Section::side;
        return (whole.z * grid_.chunks.x + whole.x) * section_count + whole.y;
    }
    const Section& section(SectionId id) const { return fetch(id / section_count).sections[id % section_count]; }
    Block block(ivec3 cell) const { return section(section_of(cell))[index_of(cell)]; }
    void set(ivec3 cell, Block block);

    /// Puts another section in the place of one, and gives back the old.
    void exchange(SectionId id, Section& other);
    /// The same for the fairies, who know how the two differ.
    void replace(SectionId id, Section& other, const Change& change);

    /// Outdates all meshes. From now on a change to any of these bits of a block outdates them too.
    void show(std::uint32_t bits);

    std::uint64_t fingerprint() const { return fingerprint_; }
    std::uint64_t age() const { return age_; }
    void set_age(std::uint64_t age) { age_ = age; }

    std::uint64_t edits() const { return edits_; }
    const std::vector<Resident*>& unsaved() const { return unsaved_; }
    /// Says that all edits up to this one are stored.
    void note_saved(std::uint64_t edit);

    /// Chunks that have come in, and those of them that had to be waited for.
    std::pair<std::uint64_t, std::uint64_t> loads_and_stalls() const;

private:
    static int index_of(ivec3 cell) {
        const ivec3 within = cell & (Section::side - 1);
        return Section::index(within.x, within.y, within.z);
    }

    Resident& stall(int number) const;
    Resident& add(int number, Sections sections) const;
    void note_change(Resident& resident, std::uint64_t to_fingerprint);
    void outdate(ivec2 chunk, int low_layer, int high_layer);
    static void outdate(Resident& resident, int low_layer, int high_layer);

    Archive& archive_;
    HexGrid grid_;
    mutable std::vector<std::atomic<Resident*>> slots_;
    /// A stall holds it, and so does whatever else touches these three from a const member.
    mutable std::mutex lock_;
    mutable std::vector<std::unique_ptr<Resident>> residents_;
    mutable std::uint64_t loads_ = 0;
    mutable std::uint64_t stalls_ = 0;

    std::uint64_t fingerprint_;
    std::uint64_t age_ = 0;
    std::uint32_t shown_bits_ = 0;
    std::uint64_t edits_ = 0;
    std::vector<Resident*> unsaved_;
};

}  // namespace shoal::detail::hex
