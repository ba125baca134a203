#include <shoal/hexworld/detail/section.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace shoal::detail::hex {

/// The reference-counted blocks that the copies of a section share.
struct Section::SharedBlocks {
    /// The first block, aligned to a cache line by hand, since glibc's aligned allocation cannot reuse a freed block of
    /// the same size.
    Block* first() {
        const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(room)) % 64 / sizeof(Block);
        return room + skipped;
    }

    bool is_unshared() const { return references.load(std::memory_order_acquire) == 1; }

    std::atomic<std::uint32_t> references{1};
    Block room[volume + side];
};

Section::Section(const Section& other) : shared_(other.shared_), blocks_(other.blocks_), uniform_(other.uniform_) {
    if (shared_) shared_->references.fetch_add(1, std::memory_order_relaxed);
}

Section::~Section() {
    if (shared_ && shared_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete shared_;
}

Block* Section::edit() {
    if (shared_ && shared_->is_unshared()) return blocks_;
    Section own;
    blocks_ ? std::copy_n(blocks_, volume, own.overwrite()) : std::fill_n(own.overwrite(), volume, uniform_);
    swap(own);
    return blocks_;
}

Block* Section::overwrite() {
    if (shared_ && shared_->is_unshared()) return blocks_;
    *this = Section();
    shared_ = new SharedBlocks;
    return blocks_ = shared_->first();
}

void Section::shrink() {
    if (blocks_ && std::memcmp(blocks_, blocks_ + 1, (volume - 1) * sizeof(Block)) == 0) *this = Section(blocks_[0]);
}

}  // namespace shoal::detail::hex
