#pragma once

#include "hexworld/chunk_table.hpp"

namespace shoal::detail::hex {

/// Takes changes to the archive, one transaction at a time. Each holds the world as it was at one moment, and a chunk
/// stays in memory until its own has ended well.
class Saver {
public:
    Saver(JobSystem& jobs, Archive& archive, ChunkTable& table, double seconds);
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;
    ~Saver();

    /// Takes in a background save that has ended, and starts one that is due.
    void update();
    Status save_now();
    bool has_changes() const { return !table_.unsaved().empty() || !unsaved_notes_.empty(); }
    /// Waits for a background save, and leaves the file alone from then on.
    void stop_writing();
    FileStats status() const;

    void set_note(std::string_view name, std::string_view value);
    std::string note(std::string_view name) const;
    const Notes& notes() const { return notes_; }

private:
    void note_age();
    void begin();
    void end();
    void end_job();

    JobSystem& jobs_;
    Archive& archive_;
    ChunkTable& table_;
    std::int64_t interval_;
    /// When the last save began.
    std::int64_t begun_at_ = Timeline::now();
    Notes notes_;
    Notes unsaved_notes_;

    /// The job has these to itself.
    std::optional<JobHandle> job_;
    Changes changes_;
    Status outcome_;

    std::uint64_t edits_in_changes_ = 0;
    std::uint64_t saved_edits_ = 0;
    std::string failure_;
    /// Whether the caller of `save_now` has heard that what is unsaved now could not be saved.
    std::optional<std::uint64_t> refused_at_;
};

}  // namespace shoal::detail::hex
