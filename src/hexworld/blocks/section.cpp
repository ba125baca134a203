#include <shoal/hexworld/detail/section.hpp>

#include <atomic>
#include <cstring>

namespace shoal::detail::hex {

/// The reference-counted blocks that the copies of a section share.
struct Section::SharedBlocks {
    /// The first byte, aligned to a cache line by hand, since glibc's aligned allocation cannot reuse a freed block of
    /// the same size.
    std::uint8_t* first() { return room + (0 - reinterpret_cast<std::uintptr_t>(room)) % 64; }

    bool is_unshared() const { return references.load(std::memory_order_acquire) == 1; }

    std::atomic<std::uint32_t> references{1};
    std::uint8_t room[byte_count + 64];
};

Section::Section(const Section& other) : shared_(other.shared_), bytes_(other.bytes_), uniform_(other.uniform_) {
    if (shared_) shared_->references.fetch_add(1, std::memory_order_relaxed);
}

Section::~Section() {
    if (shared_ && shared_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete shared_;
}

std::uint8_t* Section::edit() {
    if (shared_ && shared_->is_unshared()) return bytes_;
    Section own;
    own.shared_ = new SharedBlocks;
    own.bytes_ = own.shared_->first();
    if (bytes_) {
        std::memcpy(own.bytes_, bytes_, byte_count);
    } else {
        own.fill(0, volume, uniform_);
    }
    swap(own);
    return bytes_;
}

void Section::fill(int first, int count, Block block) {
    std::uint8_t* const bytes = edit();
    if (count == 1) return write(bytes, first, block);
    for (int plane = 0; plane < planes; ++plane)
        std::memset(&bytes[plane * volume + first], byte_of(block, plane), count);
}

void Section::shrink() {
    if (is_uniform()) return;
    for (int first = 0; first < byte_count; first += volume) {
        if (std::memcmp(bytes_ + first, bytes_ + first + 1, volume - 1) != 0) return;
    }
    *this = Section((*this)[0]);
}

}  // namespace shoal::detail::hex
