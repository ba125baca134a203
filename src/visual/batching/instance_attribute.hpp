#pragma once

#include <shoal/visual/gpu_device.hpp>

#include <algorithm>
#include <cstring>

#include "visual/batching/instance_page.hpp"

namespace shoal::detail {

/// A per-instance attribute of a batch: a GPU buffer with a value for each slot, and a copy in main memory, so that
/// only what differs is uploaded. It takes no memory until it is first needed.
template <class T>
class InstanceAttribute {
public:
    /// `blank` is the value of a slot that was never set. `dirty` picks this attribute's dirty flag in a page.
    InstanceAttribute(T blank, bool InstancePage::Dirty::* dirty) : blank_(blank), dirty_(dirty) {}

    /// The GPU buffer, or null while no instance has needed this attribute.
    const GpuBuffer* buffer() const { return buffer_.get(); }

    /// The copy in main memory.
    const std::vector<T>& values() const { return values_; }

    /// Grows to `slots` values, if the attribute is `needed` now or has been before.
    void reserve(GpuDevice& device, std::size_t slots, bool needed) {
        if (slots <= values_.size() || !(needed || buffer_)) return;
        if (!buffer_) buffer_ = device.create_buffer(sizeof(T) == 4 ? BufferUse::words : BufferUse::vectors);
        const std::size_t before = values_.size();
        values_.resize(slots, blank_);
        buffer_->grow(slots * sizeof(T));
        write(before, slots);
    }

    /// Sets the slots of a page to `value_of(row, old value)`, and marks the page dirty if any differs. Threads may
    /// update different pages at once.
    template <class F>
    void update(InstancePage& page, const F& value_of) {
        const std::size_t count = page.rows.matrices.size();
        std::array<T, max_page_rows> fresh;
        T* const kept = &values_[page.first_slot];
        for (std::size_t row = 0; row < count; ++row) fresh[row] = value_of(row, kept[row]);
        if (std::memcmp(static_cast<const void*>(kept), fresh.data(), count * sizeof(T)) == 0) return;
        std::copy_n(fresh.begin(), count, kept);
        page.dirty.*dirty_ = true;
    }

    /// Uploads the dirty pages, adjacent ones in one write. Returns the bytes uploaded since the last call.
    std::size_t upload(PageSpan pages) {
        std::size_t first = 0;
        std::size_t end = 0;
        for (const InstancePage* page : buffer_ ? pages : PageSpan()) {
            if (!(page->dirty.*dirty_)) continue;
            if (first == end || page->first_slot < end || page->first_slot >= end + slot_alignment)
                write(std::exchange(first, page->first_slot), end);
            end = page->first_slot + page->rows.matrices.size();
        }
        write(first, end);
        return std::exchange(uploaded_, 0);
    }

private:
    void write(std::size_t first, std::size_t end) {
        if (first == end) return;
        buffer_->write(first * sizeof(T), std::as_bytes(std::span(values_).subspan(first, end - first)));
        uploaded_ += (end - first) * sizeof(T);
    }

    T blank_;
    bool InstancePage::Dirty::* dirty_;
    std::vector<T> values_;
    std::unique_ptr<GpuBuffer> buffer_;
    std::size_t uploaded_ = 0;
};

}  // namespace shoal::detail
