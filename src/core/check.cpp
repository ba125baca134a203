#include <shoal/core/check.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace shoal {
namespace {

void print_failure(std::string_view message) {
    std::fprintf(stderr, "shoal: check failed: %.*s\n", static_cast<int>(message.size()), message.data());
}

// The handler is process-wide, since a failed check may have no world to ask.
constinit std::atomic<CheckHandler> current_handler{&print_failure};

}  // namespace

CheckHandler set_check_handler(CheckHandler handler) {
    return current_handler.exchange(handler ? handler : &print_failure);
}

void detail::fail(std::initializer_list<Text> message) {
    current_handler.load()(concat(message));
    std::abort();
}

}  // namespace shoal
