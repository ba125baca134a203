#pragma once

#include <shoal/core/function.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// An append-only log behind command buffers and event writers. Any number of threads append records without a lock,
/// and the records are read back in the order in which one thread alone would have appended them.
///
/// Each thread writes to a ThreadLog of its own, which is cut into segments wherever the writer's WorkPath changes.
/// Reading sorts the segments with that path as the sort key.
class ParallelLog {
public:
    static constexpr std::uint32_t max_threads = 1024;
    /// The most records that one thread may append.
    static constexpr std::uint32_t max_records = 1U << 31;

    /// Identifies a record, for `at`. An address depends on which thread appended the record, and so on timing.
    struct Address {
        std::uint32_t thread_log;
        std::uint32_t ordinal;
    };

    struct Appended {
        void* record;
        Address address;
    };

    using Visit = FunctionRef<void(std::span<void* const>)>;

    ParallelLog();
    ParallelLog(const ParallelLog&) = delete;
    ParallelLog& operator=(const ParallelLog&) = delete;
    ~ParallelLog();

    /// Returns memory for one record, which stays valid until `clear`. `alignment` is 64 at most.
    Appended append(std::size_t size, std::size_t alignment);

    // The members below are for one thread at a time, while no thread appends.

    /// Starts a new epoch: all later records sort after all earlier ones, whatever their WorkPaths.
    void seal() { ++epoch_; }

    /// Visits every record in order, one segment at a time.
    void read(Visit visit) { read_from(0, visit); }
    /// Visits in order the records that were appended since the last `seal`.
    void read_unsealed(Visit visit) { read_from(epoch_, visit); }

    /// The record at an address, or null if there is none.
    void* at(Address address) const;

    bool empty() const;

    /// Forgets all records, and keeps their memory for reuse.
    void clear();

private:
    struct ThreadLog;
    struct Segment;

    ThreadLog& add_thread_log(std::atomic<ThreadLog*>& bucket, const void* thread);
    void gather_thread_logs();
    void read_from(std::uint64_t epoch, Visit visit);

    /// A lock-free hash table of the thread logs, keyed by thread. Each bucket is a linked list.
    std::atomic<ThreadLog*> buckets_[16] = {};
    std::atomic<std::uint32_t> thread_count_{0};
    std::uint64_t epoch_ = 0;
    /// The thread logs by their numbers, as of the last `read` or `clear`.
    std::vector<ThreadLog*> thread_logs_;
    std::vector<const Segment*> sorted_;
};

}  // namespace shoal::detail
