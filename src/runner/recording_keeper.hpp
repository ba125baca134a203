#pragma once

#include <shoal/scene/replay.hpp>

namespace shoal::detail::runner {

/// Sees to it that a run which ends badly still leaves a recording. It writes one when the process crashes, and, in
/// case of a kill, every few seconds, within 1% of the time. A process may have one at a time.
class RecordingKeeper final : public AppObserver {
public:
    RecordingKeeper(App& app, Recorder& recorder, std::string path);
    ~RecordingKeeper() override;

private:
    static void on_crash(int number);

    void between_ticks() override;
    void write();

    const RunHooks& hooks_;
    Recorder& recorder_;
    std::string path_;
    /// A pipe or a device takes only the finished recording.
    bool can_rewrite_;
    bool has_told_of_stop_ = false;
    std::int64_t due_;
};

}  // namespace shoal::detail::runner
