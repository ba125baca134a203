#pragma once

#include <cstddef>
#include <memory>
#include <span>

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

}  // namespace shoal::detail
