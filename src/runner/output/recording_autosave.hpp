#pragma once

#include <shoal/scene/replay.hpp>

namespace shoal::detail::runner {

/// Makes sure that a run which ends badly still leaves its recording. It writes the file when the process crashes, if
/// the runner owns the signals, and every few seconds in case of a kill, using at most 1% of the time. Only the newest
/// RecordingAutosave of a process hears of a crash.
class RecordingAutosave final : public AppObserver {
public:
    RecordingAutosave(App& app, Recorder& recorder, std::string path);
    ~RecordingAutosave() override;

private:
    static void on_crash(int number);

    void between_ticks() override;
    void write();

    const RunHooks& hooks_;
    Recorder& recorder_;
    std::string path_;
    /// False for a pipe or a device, which takes only the finished recording.
    bool can_rewrite_;
    bool has_reported_error_ = false;
    /// When the next periodic write is due, in the nanoseconds of `Timeline::now`.
    std::int64_t next_write_;
};

}  // namespace shoal::detail::runner
