#include "hexworld/streaming/chunk_cache.hpp"

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/blocks/section_kernels.hpp"

namespace shoal::detail::hex {
namespace {

/// The frames for which a chunk stays after a cache miss, since the next ticks may well need it too.
constexpr int grace_frames_after_miss = 120;

}  // namespace

ChunkCache::ChunkCache(ChunkStore& store)
    : store_(store), grid_(store.grid()), slots_(store.chunk_count()), fingerprint_(store.fingerprint()) {}

ResidentChunk& ChunkCache::load_on_miss(int index) const {
    const StageProfiler::Timer timer(store_.profiler(), Stage::stall);
    const std::scoped_lock lock(lock_);
    if (ResidentChunk* const meanwhile = find(index)) return *meanwhile;
    ResidentChunk& resident = add(index, store_.load(index));
    resident.grace_frames = grace_frames_after_miss;
    ++stalls_;
    return resident;
}

ResidentChunk& ChunkCache::add(int index, Sections sections) const {
    ResidentChunk& resident = *residents_.emplace_back(
        new ResidentChunk{.index = index, .share = store_.share(index), .sections = std::move(sections)});
    slots_[index].store(&resident, std::memory_order_release);
    ++loads_;
    return resident;
}

int ChunkCache::evict(FunctionRef<bool(ResidentChunk&)> should_evict, int most) {
    int count = 0;
    for (std::size_t i = residents_.size(); i-- > 0;) {
        if (!should_evict(*residents_[i]) || !residents_[i]->is_saved() || count == most) continue;
        slots_[residents_[i]->index].store(nullptr, std::memory_order_relaxed);
        std::swap(residents_[i], residents_.back());
        residents_.pop_back();
        ++count;
    }
    return count;
}

void ChunkCache::each(FunctionRef<void(const ResidentChunk&)> visit) const {
    const std::scoped_lock lock(lock_);
    for (const std::unique_ptr<ResidentChunk>& resident : residents_) visit(*resident);
}

std::pair<std::uint64_t, std::uint64_t> ChunkCache::loads_and_stalls() const {
    const std::scoped_lock lock(lock_);
    return {loads_, stalls_};
}

void ChunkCache::set(ivec3 cell, Block block) {
    const SectionId id = section_of(cell);
    ResidentChunk& resident = fetch(id / section_count);
    Section& section = resident.sections[id % section_count];
    const Block old = section[index_of(cell)];
    section.fill(index_of(cell), 1, block);
    record_edit(resident,
                (std::uint64_t{block.bits} - old.bits) * weight_of_index(index_of(cell)) * weight_of_section(id));
    show_to_fairies(resident, id, old.bits ^ block.bits);
    if (((old.bits ^ block.bits) &
         (kind_bits | overlay_bits_ | (partly_filled_kinds.has(block.kind()) ? fill_level_bits : 0))) == 0)
        return;
    // A block hides or shades faces of the columns round it, in its own layer and those above and below. Every column
    // has a neighbour in its own chunk, so the loop also reaches the block's own mesh.
    if (const ivec3 within = (cell + 1) & (Section::side - 1); within.x > 1 && within.z > 1)
        return invalidate_meshes(resident, cell.y - 1, cell.y + 1);
    for (int side = 0; side < 6; ++side)
        invalidate_meshes(grid_.chunk_of(cell + HexGrid::step(cell.z, static_cast<HexSide>(side))), cell.y - 1,
                          cell.y + 1);
}

void ChunkCache::exchange(SectionId id, Section& other) {
    const SectionDiff diff = compare({}, section(id), other);
    if (diff.bits == 0) {
        other = section(id);
        return;
    }
    ResidentChunk& resident = fetch(id / section_count);
    std::swap(resident.sections[id % section_count], other);
    note_change(id, diff);
    show_to_fairies(resident, id, diff.bits);
}

void ChunkCache::note_change(SectionId id, const SectionDiff& diff) {
    ResidentChunk& resident = fetch(id / section_count);
    record_edit(resident, diff.weighted_sum * weight_of_section(id));
    if (!diff.is_visible && (diff.bits & overlay_bits_) == 0) return;
    const ivec3 first = diff.first_touched(1);
    const ivec3 last = diff.last_touched(1);
    const int low = id % section_count * Section::side;
    for (int z = first.z; z <= last.z; ++z) {
        for (int x = first.x; x <= last.x; ++x)
            invalidate_meshes(store_.chunk_at_index(resident.index) + ivec2(x, z), low + first.y,
                              low + Section::side - 1 + last.y);
    }
}

void ChunkCache::set_overlay_bits(std::uint32_t bits) {
    overlay_bits_ = bits;
    for (const std::unique_ptr<ResidentChunk>& resident : residents_) resident->stale_meshes = all_sections;
}

void ChunkCache::record_edit(ResidentChunk& resident, std::uint64_t to_fingerprint) {
    resident.share += to_fingerprint;
    fingerprint_ += to_fingerprint;
    if (resident.is_saved()) unsaved_.push_back(&resident);
    resident.changed_at = ++edits_;
}

void ChunkCache::show_to_fairies(ResidentChunk& resident, SectionId id, std::uint32_t bits) {
    resident.unseen_by_fairies |= static_cast<SectionSet>(1 << id % section_count);
    resident.unseen_bits |= bits;
}

void ChunkCache::invalidate_meshes(ivec2 chunk, int low_layer, int high_layer) {
    if (ResidentChunk* const resident = find(store_.chunk_index(chunk)))
        invalidate_meshes(*resident, low_layer, high_layer);
}

void ChunkCache::invalidate_meshes(ResidentChunk& resident, int low_layer, int high_layer) {
    const int highest = std::min(high_layer, HexGrid::layers - 1) / Section::side;
    for (int section = std::max(low_layer, 0) / Section::side; section <= highest; ++section)
        resident.stale_meshes |= static_cast<SectionSet>(1 << section);
}

void ChunkCache::note_saved(std::uint64_t edit) {
    for (ResidentChunk* const resident : unsaved_) {
        if (resident->changed_at <= edit) resident->changed_at = 0;
    }
    std::erase_if(unsaved_, [](const ResidentChunk* resident) { return resident->is_saved(); });
}

}  // namespace shoal::detail::hex
