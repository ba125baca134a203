#pragma once

#include "hexworld/streaming/chunk_cache.hpp"

namespace shoal::detail::hex {

/// Autosave: writes changed chunks and notes to the ChunkStore on a background job, one transaction at a time. Each
/// transaction holds the world as it was at one moment. A changed chunk stays in memory until it has been committed.
class Autosaver {
public:
    Autosaver(JobSystem& jobs, ChunkStore& store, ChunkCache& cache, double seconds);
    Autosaver(const Autosaver&) = delete;
    Autosaver& operator=(const Autosaver&) = delete;
    ~Autosaver();

    /// Collects a background save that has ended, and starts another if one is due.
    void update();
    /// Waits for any background save, and then stores all changes on the calling thread.
    Status save_now();
    bool has_changes() const { return !cache_.unsaved().empty() || !unsaved_notes_.empty(); }
    /// Waits for any background save, and leaves the world file alone from then on.
    void stop_writing();
    FileStats status() const;

    void set_note(std::string_view name, std::string_view value);
    std::string note(std::string_view name) const;
    const Notes& notes() const { return notes_; }

private:
    /// Puts the world's age into the note "shoal.age".
    void note_age();
    /// Copies the unsaved chunks and notes into `batch_`.
    void begin_save();
    /// Acts on `outcome_`: marks the batch as saved, or keeps it unsaved for another try.
    void end_save();
    void end_job();

    JobSystem& jobs_;
    ChunkStore& store_;
    ChunkCache& cache_;
    /// The least time between the starts of two background saves, in nanoseconds.
    std::int64_t interval_;
    /// When the last save began, by `Timeline::now`.
    std::int64_t begun_at_ = Timeline::now();
    Notes notes_;
    Notes unsaved_notes_;

    /// The background save. While it runs, it has `batch_` and `outcome_` to itself.
    std::optional<JobHandle> job_;
    SaveBatch batch_;
    Status outcome_;

    /// The count of edits at the moment that `batch_` was copied.
    std::uint64_t edits_in_batch_ = 0;
    std::uint64_t saved_edits_ = 0;
    /// Why the last save failed, or empty.
    std::string failure_;
    /// The count of edits at which `save_now` last returned an error, so that the destructor does not report the same
    /// failure again.
    std::optional<std::uint64_t> reported_failure_at_;
};

}  // namespace shoal::detail::hex
