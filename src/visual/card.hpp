#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "visual/culling.hpp"

// The graphics card, as far as batching knows it. Only the thread that draws may call these.
namespace shoal::detail {

/// A block of its memory.
class CardBuffer {
public:
    virtual ~CardBuffer() = default;

    /// Keeps what it holds.
    virtual void grow(std::size_t bytes) = 0;
    virtual void write(std::size_t offset, std::span<const std::byte> bytes) = 0;

    /// Forgets what it holds, and lends itself to be written by any thread, aligned to 64 bytes. It may decline, with
    /// null.
    virtual std::byte* begin_rewrite() = 0;
    virtual void end_rewrite() = 0;
};

class Card {
public:
    virtual std::unique_ptr<CardBuffer> make_buffer() = 0;
    /// The most instances that one batch can have room for.
    virtual std::size_t max_slots() const = 0;

protected:
    ~Card() = default;
};

/// A value for each slot of a batch, both here and on the card, so that only what differs is sent. It takes no memory
/// until it is first needed.
template <class T>
class Mirror {
public:
    explicit Mirror(T blank) : blank_(blank) {}

    /// Null while it is not in use.
    const CardBuffer* buffer() const { return buffer_.get(); }

    /// These two return the bytes that they have sent.
    std::size_t reserve(Card& card, std::size_t slots) {
        const std::size_t before = values_.size();
        if (slots <= before) return 0;
        if (!buffer_) buffer_ = card.make_buffer();
        values_.resize(slots, blank_);
        buffer_->grow(slots * sizeof(T));
        return send(before, slots - before);
    }

    std::size_t send(std::size_t first, std::size_t count) {
        buffer_->write(first * sizeof(T), std::as_bytes(std::span(values_).subspan(first, count)));
        return count * sizeof(T);
    }

    /// Sets the slots of a page to `value_of(row, old value)`, and returns whether any has changed. Threads may do this
    /// at once.
    template <class F>
    bool update(std::size_t first, std::size_t count, const F& value_of) {
        std::array<T, max_page_rows> fresh;
        T* const kept = &values_[first];
        for (std::size_t row = 0; row < count; ++row) fresh[row] = value_of(row, kept[row]);
        if (std::memcmp(static_cast<const void*>(kept), fresh.data(), count * sizeof(T)) == 0) return false;
        std::copy_n(fresh.begin(), count, kept);
        return true;
    }

private:
    T blank_;
    std::vector<T> values_;
    std::unique_ptr<CardBuffer> buffer_;
};

}  // namespace shoal::detail
