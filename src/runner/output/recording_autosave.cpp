#include "runner/output/recording_autosave.hpp"

#include <shoal/core/detail/platform.hpp>
#include <shoal/core/path.hpp>
#include <shoal/jobs/timeline.hpp>

#include <csignal>
#include <exception>
#include <filesystem>

#include "runner/output/output_checks.hpp"
#include "runner/process/messages.hpp"
#include "runner/process/signals.hpp"

namespace shoal::detail::runner {
namespace {

constexpr std::int64_t shortest_interval_ns = 2'000'000'000;
constexpr int crash_signals[] = {SIGABRT, SIGFPE, SIGILL, SIGSEGV,
#ifdef SIGBUS
                                 SIGBUS
#endif
};
constexpr unsigned seconds_after_a_crash = 20;

constinit std::atomic<RecordingAutosave*> crash_listener{nullptr};

bool is_file_or_absent(const std::string& path) {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::symlink_status(native_path(path), ignored);
    return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
}

}  // namespace

RecordingAutosave::RecordingAutosave(App& app, Recorder& recorder, std::string path)
    : hooks_(app.run_hooks()),
      recorder_(recorder),
      path_(std::move(path)),
      can_rewrite_(is_file_or_absent(path_)),
      next_write_(Timeline::now() + shortest_interval_ns) {
    if (!owns_signals()) return;
    crash_listener = this;
    for (const int number : crash_signals) std::signal(number, on_crash);
}

RecordingAutosave::~RecordingAutosave() {
    // A newer autosave, such as a listen server's, may have taken over the handlers, and then keeps them.
    if (RecordingAutosave* self = this; crash_listener.compare_exchange_strong(self, nullptr)) {
        for (const int number : crash_signals) std::signal(number, SIG_DFL);
    }
    if (std::uncaught_exceptions() > 0) write();
}

/// Writing is not safe in a signal handler, but the process is lost anyway, and the file is replaced only by a whole
/// one. The time limit ends a wait for a lock that the crashed code holds.
void RecordingAutosave::on_crash(int number) {
    std::signal(number, SIG_DFL);
    platform::end_process_after(seconds_after_a_crash);
    if (RecordingAutosave* const autosave = crash_listener.exchange(nullptr)) autosave->write();
    std::raise(number);
}

void RecordingAutosave::between_ticks() {
    if (!recorder_.status() && !std::exchange(has_reported_error_, true))
        print_message(recorder_.status().error().message);
    const std::int64_t start = Timeline::now();
    if (start < next_write_) return;
    write();
    next_write_ = Timeline::now() + std::max(shortest_interval_ns, 100 * (Timeline::now() - start));
}

/// A failed autosave is silent: the write at the end of the run fails too, and says why.
void RecordingAutosave::write() {
    try {
        if (can_rewrite_ && check_not_in_use(path_, hooks_)) static_cast<void>(recorder_.write(path_));
    } catch (const std::bad_alloc&) {
        std::fputs("no memory to write the recording\n", stderr);
    }
}

}  // namespace shoal::detail::runner
