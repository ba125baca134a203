#include "runner/recording_keeper.hpp"

#include <shoal/jobs/timeline.hpp>

#include <unistd.h>

#include <csignal>
#include <exception>
#include <filesystem>

#include "runner/exit.hpp"
#include "runner/outputs.hpp"

namespace shoal::detail::runner {
namespace {

constexpr std::int64_t least_wait = 2'000'000'000;
constexpr int crash_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
constexpr unsigned seconds_after_a_crash = 20;

constinit std::atomic<RecordingKeeper*> present_keeper{nullptr};

bool is_file_or_absent(const std::string& path) {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, ignored);
    return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
}

}  // namespace

RecordingKeeper::RecordingKeeper(App& app, Recorder& recorder, std::string path)
    : hooks_(app.run_hooks()),
      recorder_(recorder),
      path_(std::move(path)),
      can_rewrite_(is_file_or_absent(path_)),
      due_(Timeline::now() + least_wait) {
    present_keeper = this;
    for (const int number : crash_signals) std::signal(number, on_crash);
}

RecordingKeeper::~RecordingKeeper() {
    // That of a hosted server takes over from that of the title.
    if (RecordingKeeper* self = this; present_keeper.compare_exchange_strong(self, nullptr)) {
        for (const int number : crash_signals) std::signal(number, SIG_DFL);
    }
    if (std::uncaught_exceptions() > 0) write();
}

/// Writing is not safe in a signal handler, but the process is lost anyway, and the file is replaced only by a whole
/// one. The alarm ends a wait for a lock that the crashed code holds.
void RecordingKeeper::on_crash(int number) {
    std::signal(number, SIG_DFL);
    alarm(seconds_after_a_crash);
    if (RecordingKeeper* const keeper = present_keeper.exchange(nullptr)) keeper->write();
    std::raise(number);
}

void RecordingKeeper::between_ticks() {
    if (!recorder_.status() && !std::exchange(has_told_of_stop_, true)) remark(recorder_.status().error().message);
    const std::int64_t start = Timeline::now();
    if (start < due_) return;
    write();
    due_ = Timeline::now() + std::max(least_wait, 100 * (Timeline::now() - start));
}

/// If this fails, the write at the end of the run will too, and say why.
void RecordingKeeper::write() {
    try {
        if (can_rewrite_ && check_not_in_use(path_, hooks_)) static_cast<void>(recorder_.write(path_));
    } catch (const std::bad_alloc&) {
        std::fputs("no memory to write the recording\n", stderr);
    }
}

}  // namespace shoal::detail::runner
