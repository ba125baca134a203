#include <shoal/hexworld/detail/section.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace shoal::detail::hex {

struct Section::Store {
    /// It is aligned by hand, since glibc's aligned allocation cannot reuse a freed block of the same size.
    Block* first() {
        const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(room)) % 64 / sizeof(Block);
        return room + skipped;
    }

    bool is_unshared() const { return users.load(std::memory_order_acquire) == 1; }

    std::atomic<std::uint32_t> users{1};
    Block room[volume + side];
};

Section::Section(const Section& other) : store_(other.store_), blocks_(other.blocks_), uniform_(other.uniform_) {
    if (store_) store_->users.fetch_add(1, std::memory_order_relaxed);
}

Section::~Section() {
    if (store_ && store_->users.fetch_sub(1, std::memory_order_acq_rel) == 1) delete store_;
}

Block* Section::edit() {
    if (store_ && store_->is_unshared()) return blocks_;
    Section own;
    blocks_ ? std::copy_n(blocks_, volume, own.overwrite()) : std::fill_n(own.overwrite(), volume, uniform_);
    swap(own);
    return blocks_;
}

Block* Section::overwrite() {
    if (store_ && store_->is_unshared()) return blocks_;
    *this = Section();
    store_ = new Store;
    return blocks_ = store_->first();
}

void Section::shrink() {
    if (blocks_ && std::memcmp(blocks_, blocks_ + 1, (volume - 1) * sizeof(Block)) == 0) *this = Section(blocks_[0]);
}

}  // namespace shoal::detail::hex
