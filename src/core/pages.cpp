#include <shoal/core/detail/pages.hpp>

#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace shoal::detail {
namespace {

std::align_val_t alignment_for(std::size_t bytes) {
    return std::align_val_t{bytes >= Pages::huge ? Pages::huge : cache_line};
}

}  // namespace

Pages::Pages(std::size_t bytes)
    : data_(static_cast<std::byte*>(::operator new(bytes, alignment_for(bytes)))), size_(bytes) {
#if defined(__linux__)
    if (bytes >= huge) madvise(data_, bytes, MADV_HUGEPAGE);  // Only advice: a refusal changes nothing but speed.
#endif
}

Pages::~Pages() {
    if (data_) ::operator delete(data_, alignment_for(size_));
}

}  // namespace shoal::detail
