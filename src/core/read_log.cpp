#include <shoal/core/path.hpp>
#include <shoal/core/read_log.hpp>

#include <mutex>

namespace shoal {
namespace {

struct LoggedReads {
    std::mutex mutex;
    int logs = 0;
    std::set<std::string> paths;
};

LoggedReads& logged_reads() {
    static LoggedReads reads;
    return reads;
}

}  // namespace

ReadLog::ReadLog() {
    const std::lock_guard lock(logged_reads().mutex);
    ++logged_reads().logs;
}

ReadLog::~ReadLog() {
    const std::lock_guard lock(logged_reads().mutex);
    if (--logged_reads().logs == 0) logged_reads().paths.clear();
}

void ReadLog::note(std::string_view path) {
    const std::lock_guard lock(logged_reads().mutex);
    if (logged_reads().logs > 0) logged_reads().paths.insert(absolute_path(path));
}

std::set<std::string> ReadLog::paths() {
    const std::lock_guard lock(logged_reads().mutex);
    return logged_reads().paths;
}

}  // namespace shoal
