#include "runner/process/messages.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/runner/command_line.hpp>

#include <cstdio>
#include <mutex>
#include <vector>

namespace shoal::detail::runner {
namespace {

struct LivePrefixes {
    std::mutex mutex;
    /// The name of each MessagePrefix that exists, oldest first.
    std::vector<const std::string*> names;
    /// The warning handler to restore when the last MessagePrefix ends.
    WarningHandler host_handler = nullptr;
};

LivePrefixes& live_prefixes() {
    static LivePrefixes prefixes;
    return prefixes;
}

}  // namespace

MessagePrefix::MessagePrefix(std::string program) : program_(std::move(program)) {
    LivePrefixes& live = live_prefixes();
    const std::lock_guard lock(live.mutex);
    live.names.push_back(&program_);
    if (live.names.size() == 1) live.host_handler = set_warning_handler(print_message);
}

MessagePrefix::~MessagePrefix() {
    LivePrefixes& live = live_prefixes();
    const std::lock_guard lock(live.mutex);
    std::erase(live.names, &program_);
    if (live.names.empty()) set_warning_handler(live.host_handler);
}

void print_message(std::string_view text) {
    LivePrefixes& live = live_prefixes();
    const std::lock_guard lock(live.mutex);
    std::fprintf(stderr, "%s: %s\n", live.names.empty() ? "shoal" : live.names.back()->c_str(),
                 cli::printable(text).c_str());
}

}  // namespace shoal::detail::runner

namespace shoal::cli {

std::string printable(std::string_view text) {
    std::string plain(text);
    for (char& letter : plain) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
    }
    return plain;
}

}  // namespace shoal::cli
