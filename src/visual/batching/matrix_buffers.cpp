#include "visual/batching/matrix_buffers.hpp"

#include <shoal/visual/draw_list.hpp>

namespace shoal::detail {

MatrixBuffers::MatrixBuffers(GpuDevice& device, float max_glide)
    : device_(device),
      max_glide_(max_glide),
      buffers_{device.create_buffer(BufferUse::vectors), device.create_buffer(BufferUse::vectors)} {}

void MatrixBuffers::grow(std::size_t slots) {
    for (const std::unique_ptr<GpuBuffer>& buffer : buffers_) buffer->grow(slots * sizeof(LocalToWorld));
    if (interpolates()) entities_.resize(slots);
}

void MatrixBuffers::begin(const BatchingContext& context, PageSpan live, bool moved, bool is_first) {
    amends_ = moved && context.is_corrected && context.ticks == 0 && ticks_between_ > 0 && !is_first;
    if (!amends_ && (moved || context.ticks != 0))
        ticks_between_ = moved && interpolates() && !is_first ? std::max(context.ticks, 0) : 0;
    blend_factor_ = ticks_between_ > 0 ? 1 - context.lag_ticks / static_cast<float>(ticks_between_) : 1;
    needs_slot_offsets_ = moved && ticks_between_ > 0;
    slot_offsets_.reserve(device_, entities_.size(), needs_slot_offsets_);
    if (!moved) return;
    if (amends_) {
        former_offsets_ = slot_offsets_.values();
    } else {
        std::swap(buffers_[0], buffers_[1]);
    }
    mark_dirty_pages(live);
}

void MatrixBuffers::mark_dirty_pages(PageSpan live) {
    std::size_t dirty = 0;
    for (InstancePage* page : live) {
        if (page->rows.moved) page->current_copies = 0;
        page->dirty.matrices = page->current_copies < (amends_ ? 1 : 2);
        if (page->dirty.matrices) ++page->current_copies;
        dirty += page->dirty.matrices ? 1 : 0;
    }
    // If most pages are dirty, orphan and map the buffer, which all threads can fill with no wait for the GPU.
    // Otherwise this thread alone patches the buffer in use.
    if (dirty * 4 < live.size() * 3) return;
    for (InstancePage* page : live) page->dirty.matrices = true;
    mapped_ = reinterpret_cast<LocalToWorld*>(buffers_[0]->map_discard());
}

void MatrixBuffers::update_slot_offsets(const BatchingContext& context, InstancePage& page) {
    // Rows that are new to a page may have the slot offsets of those that were there before.
    page.has_slot_offsets |= page.rows.rearranged || (page.entities_unknown && page.rows.moved) || page.jumps.any();
    if (!needs_slot_offsets_ || !std::exchange(page.has_slot_offsets, false)) return;
    slot_offsets_.update(page, [&](std::size_t row, std::int32_t /*old*/) {
        const std::int32_t offset = page.jumps[row]
                                        ? InstanceBuffers::no_previous
                                        : slot_offset_of(context, page.rows.entities[row], page.first_slot + row);
        page.has_slot_offsets |= offset != 0;
        return offset;
    });
}

std::int32_t MatrixBuffers::slot_offset_of(const BatchingContext& context, Entity entity, std::size_t slot) const {
    const std::size_t earlier = entities_[slot] == entity ? slot : context.slot_of[entity.index];
    if (earlier >= entities_.size() || entities_[earlier] != entity) return InstanceBuffers::no_previous;
    // With no swap, the entity's slot of the last frame is not yet that in the previous buffer, but leads there.
    const std::int32_t onwards = amends_ ? former_offsets_[earlier] : 0;
    return onwards == InstanceBuffers::no_previous ? onwards : static_cast<std::int32_t>(earlier - slot) + onwards;
}

void MatrixBuffers::clear_entities(const InstancePage& page) {
    if (interpolates()) std::fill_n(&entities_[page.first_slot], page.capacity, Entity());
}

void MatrixBuffers::record_entities(BatchingContext& context, InstancePage& page) {
    if (!(interpolates() && page.rows.rearranged) && !needs_entity_ids(context, page)) return;
    // An entity that was spawned between ticks has no true matrix yet, and must not be interpolated from the one that
    // it has.
    page.entities_unknown = context.ticks < 0 || (context.ticks == 0 && !context.is_corrected);
    const std::size_t known = page.entities_unknown ? 0 : page.rows.matrices.size();
    for (std::uint32_t row = 0; row < known; ++row) {
        const Entity entity = page.rows.entities[row];
        if (std::exchange(entities_[page.first_slot + row], entity) != entity)
            context.slot_of[entity.index] = page.first_slot + row;
    }
    std::fill_n(entities_.begin() + static_cast<std::ptrdiff_t>(page.first_slot + known), page.capacity - known,
                Entity());
}

std::size_t MatrixBuffers::finish(PageSpan live) {
    std::size_t uploaded = 0;
    for (const InstancePage* page : live) {
        if (!page->dirty.matrices) continue;
        const std::span<const std::byte> bytes = std::as_bytes(page->rows.matrices);
        if (!mapped_) buffers_[0]->write(page->first_slot * sizeof(LocalToWorld), bytes);
        uploaded += bytes.size();
    }
    if (std::exchange(mapped_, nullptr)) buffers_[0]->unmap();
    return uploaded + slot_offsets_.upload(live);
}

}  // namespace shoal::detail
