#include <shoal/core/detail/cow_vector.hpp>

namespace shoal::detail {

std::uint64_t new_page_revision() {
    static std::atomic<std::uint64_t> last{0};
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace shoal::detail
