#include "visual/matrix_store.hpp"

namespace shoal::detail {

MatrixStore::MatrixStore(Card& card, float max_glide)
    : card_(card), max_glide_(max_glide), buffers_{card.make_buffer(), card.make_buffer()} {}

void MatrixStore::grow(std::size_t slots) {
    for (const std::unique_ptr<CardBuffer>& buffer : buffers_) buffer->grow(slots * sizeof(LocalToWorld));
    if (glides()) entities_.resize(slots);
}

void MatrixStore::begin(const Shot& shot, PageSpan live, bool moved, bool is_first) {
    if (moved || shot.ticks != 0) ticks_between_ = moved && glides() && !is_first ? std::max(shot.ticks, 0) : 0;
    glide_ = ticks_between_ > 0 ? 1 - shot.lag_ticks / static_cast<float>(ticks_between_) : 1;
    traces_ = moved && ticks_between_ > 0;
    origins_.reserve(card_, entities_.size(), traces_);
    if (moved) turn(live);
}

void MatrixStore::turn(PageSpan live) {
    std::swap(buffers_[0], buffers_[1]);
    std::size_t unsent = 0;
    for (Page* page : live) {
        if (page->rows.moved) page->copies = 0;
        page->unsent.matrices = page->copies < 2;
        if (page->unsent.matrices) ++page->copies;
        unsent += page->unsent.matrices ? 1 : 0;
    }
    // If most pages are dirty, orphan and map the buffer, which all threads can fill with no wait for the GPU.
    // Otherwise this thread alone patches the buffer in use.
    if (unsent * 4 < live.size() * 3) return;
    for (Page* page : live) page->unsent.matrices = true;
    rewritten_ = reinterpret_cast<LocalToWorld*>(buffers_[0]->begin_rewrite());
}

void MatrixStore::trace_origins(const Shot& shot, Page& page) {
    // Rows that are new to a page may have the slot offsets of those that were there before.
    page.displaced |= page.rows.rearranged || (page.strangers && page.rows.moved);
    if (!traces_ || !std::exchange(page.displaced, false)) return;
    origins_.update(page, [&](std::size_t row, std::int32_t /*old*/) {
        const Entity entity = page.rows.entities[row];
        const std::size_t slot = page.first_slot + row;
        if (entities_[slot] == entity) return 0;
        page.displaced = true;
        const std::size_t earlier = shot.slot_of[entity.index];
        return earlier < entities_.size() && entities_[earlier] == entity ? static_cast<std::int32_t>(earlier - slot)
                                                                          : no_origin;
    });
}

void MatrixStore::forget(const Page& page) {
    if (glides()) std::fill_n(&entities_[page.first_slot], page.capacity, Entity());
}

void MatrixStore::remember(Shot& shot, Page& page) {
    if (!(glides() && page.rows.rearranged) && !would_meet(shot, page)) return;
    // An entity that was spawned between ticks has no true matrix yet, and must not be interpolated from the one that
    // it has.
    page.strangers = shot.ticks <= 0;
    const std::size_t known = page.strangers ? 0 : page.rows.matrices.size();
    for (std::uint32_t row = 0; row < known; ++row) {
        const Entity entity = page.rows.entities[row];
        if (std::exchange(entities_[page.first_slot + row], entity) != entity)
            shot.slot_of[entity.index] = page.first_slot + row;
    }
    std::fill_n(entities_.begin() + static_cast<std::ptrdiff_t>(page.first_slot + known), page.capacity - known,
                Entity());
}

std::size_t MatrixStore::finish(PageSpan live) {
    std::size_t sent = 0;
    for (const Page* page : live) {
        if (!page->unsent.matrices) continue;
        const std::span<const std::byte> bytes = std::as_bytes(page->rows.matrices);
        if (!rewritten_) buffers_[0]->write(page->first_slot * sizeof(LocalToWorld), bytes);
        sent += bytes.size();
    }
    if (std::exchange(rewritten_, nullptr)) buffers_[0]->end_rewrite();
    return sent + origins_.send(live);
}

}  // namespace shoal::detail
