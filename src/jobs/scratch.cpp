#include <shoal/jobs/scratch.hpp>

#include <shoal/core/check.hpp>

#include <cstdint>

#include "jobs/spin_lock.hpp"

namespace shoal {

Scratch& Scratch::operator=(Scratch&& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(overflow_, other.overflow_);
    used_ = other.used_.exchange(used_);
    return *this;
}

void* Scratch::allocate_bytes(std::size_t count, std::size_t size) {
    SHOAL_REQUIRE(count <= PTRDIFF_MAX / size, "no scratch memory can hold ", count, " values of ", size, " bytes");
    const std::size_t bytes = detail::align_up(count * size);
    const std::size_t offset = used_.fetch_add(bytes, std::memory_order_relaxed);
    if (offset + bytes <= block_.size()) return block_.data() + offset;

    detail::Pages pages(bytes);
    const detail::SpinGuard guard(overflow_lock_);
    return overflow_.emplace_back(std::move(pages)).data();
}

void Scratch::reset() {
    const std::size_t used = used_.exchange(0, std::memory_order_relaxed);
    if (overflow_.empty()) return;
    overflow_.clear();
    block_ = {};  // Freed first, so that the old and the new block never count against the process together.
    block_ = detail::Pages(detail::align_up(used + used / 4));
}

}  // namespace shoal
