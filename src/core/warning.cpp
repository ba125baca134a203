#include <shoal/core/warning.hpp>

#include <atomic>
#include <cstdio>

namespace shoal {
namespace {

void print_warning(std::string_view message) {
    std::fprintf(stderr, "shoal: %.*s\n", static_cast<int>(message.size()), message.data());
}

constinit std::atomic<WarningHandler> warning_handler{&print_warning};

}  // namespace

WarningHandler set_warning_handler(WarningHandler handler) {
    return warning_handler.exchange(handler ? handler : &print_warning);
}

void warn(std::string_view message) { warning_handler.load()(message); }

}  // namespace shoal
