#include "hexworld/chunk_table.hpp"

#include "hexworld/fields.hpp"
#include "hexworld/mask_kernels.hpp"

namespace shoal::detail::hex {
namespace {

/// What was needed once may well be needed in the next ticks too.
constexpr int grace_after_stall = 120;

}  // namespace

ChunkTable::ChunkTable(Archive& archive)
    : archive_(archive), grid_(archive.grid()), slots_(archive.chunk_count()), fingerprint_(archive.fingerprint()) {}

Resident& ChunkTable::stall(int number) const {
    const Stages::Timer timer(archive_.stages(), Stage::stall);
    const std::scoped_lock lock(lock_);
    if (Resident* const meanwhile = find(number)) return *meanwhile;
    Resident& resident = add(number, archive_.load(number));
    resident.grace = grace_after_stall;
    ++stalls_;
    return resident;
}

Resident& ChunkTable::add(int number, Sections sections) const {
    Resident& resident = *residents_.emplace_back(
        new Resident{.number = number, .share = archive_.share(number), .sections = std::move(sections)});
    slots_[number].store(&resident, std::memory_order_release);
    ++loads_;
    return resident;
}

int ChunkTable::release(FunctionRef<bool(Resident&)> is_spare, int most) {
    int count = 0;
    for (std::size_t i = residents_.size(); i-- > 0;) {
        if (!is_spare(*residents_[i]) || !residents_[i]->is_saved() || count == most) continue;
        slots_[residents_[i]->number].store(nullptr, std::memory_order_relaxed);
        std::swap(residents_[i], residents_.back());
        residents_.pop_back();
        ++count;
    }
    return count;
}

void ChunkTable::each(FunctionRef<void(const Resident&)> visit) const {
    const std::scoped_lock lock(lock_);
    for (const std::unique_ptr<Resident>& resident : residents_) visit(*resident);
}

std::pair<std::uint64_t, std::uint64_t> ChunkTable::loads_and_stalls() const {
    const std::scoped_lock lock(lock_);
    return {loads_, stalls_};
}

void ChunkTable::set(ivec3 cell, Block block) {
    const SectionId id = section_of(cell);
    Resident& resident = fetch(id / section_count);
    const Block old = std::exchange(resident.sections[id % section_count].edit()[index_of(cell)], block);
    note_change(resident,
                (std::uint64_t{block.bits} - old.bits) * weight_of_index(index_of(cell)) * weight_of_section(id));
    resident.stirred |= static_cast<SectionSet>(1 << id % section_count);
    if (((old.bits ^ block.bits) & (kind_bits | shown_bits_ | (gauged.has(block.kind()) ? gauge_bits : 0))) == 0)
        return;
    // It hides or shades the faces of the columns round it, in its own layer and the next two. Every column has a
    // neighbour in its own chunk.
    if (const ivec3 within = (cell + 1) & (Section::side - 1); within.x > 1 && within.z > 1)
        return outdate(resident, cell.y - 1, cell.y + 1);
    for (int side = 0; side < 6; ++side)
        outdate(grid_.chunk_of(cell + HexGrid::step(cell.z, static_cast<HexSide>(side))), cell.y - 1, cell.y + 1);
}

void ChunkTable::exchange(SectionId id, Section& other) {
    const Change change = compare({}, section(id), other);
    if (change.bits == 0) {
        other = section(id);
        return;
    }
    replace(id, other, change);
    fetch(id / section_count).stirred |= static_cast<SectionSet>(1 << id % section_count);
}

void ChunkTable::replace(SectionId id, Section& other, const Change& change) {
    Resident& resident = fetch(id / section_count);
    std::swap(resident.sections[id % section_count], other);
    note_change(resident, change.sum * weight_of_section(id));
    if (!change.shows && (change.bits & shown_bits_) == 0) return;
    const ivec3 first = change.first_touched(1);
    const ivec3 last = change.last_touched(1);
    const int low = id % section_count * Section::side;
    for (int z = first.z; z <= last.z; ++z) {
        for (int x = first.x; x <= last.x; ++x)
            outdate(archive_.place_of(resident.number) + ivec2(x, z), low + first.y, low + Section::side - 1 + last.y);
    }
}

void ChunkTable::show(std::uint32_t bits) {
    shown_bits_ = bits;
    for (const std::unique_ptr<Resident>& resident : residents_) resident->stale = all_sections;
}

void ChunkTable::note_change(Resident& resident, std::uint64_t to_fingerprint) {
    resident.share += to_fingerprint;
    fingerprint_ += to_fingerprint;
    if (resident.is_saved()) unsaved_.push_back(&resident);
    resident.changed_at = ++edits_;
}

void ChunkTable::outdate(ivec2 chunk, int low_layer, int high_layer) {
    if (Resident* const resident = find(archive_.number_of(chunk))) outdate(*resident, low_layer, high_layer);
}

void ChunkTable::outdate(Resident& resident, int low_layer, int high_layer) {
    const int highest = std::min(high_layer, HexGrid::layers - 1) / Section::side;
    for (int section = std::max(low_layer, 0) / Section::side; section <= highest; ++section)
        resident.stale |= static_cast<SectionSet>(1 << section);
}

void ChunkTable::note_saved(std::uint64_t edit) {
    for (Resident* const resident : unsaved_) {
        if (resident->changed_at <= edit) resident->changed_at = 0;
    }
    std::erase_if(unsaved_, [](const Resident* resident) { return resident->is_saved(); });
}

}  // namespace shoal::detail::hex
