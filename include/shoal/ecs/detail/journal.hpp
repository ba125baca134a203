#pragma once

#include <shoal/core/function.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// Records that any number of threads append without a lock, and that are read back in the order in which one thread
/// alone would have appended them.
///
/// Each thread writes to a lane of its own. A lane is cut into segments wherever the WorkPath of the writer changes,
/// and reading sorts the segments by that path.
class Journal {
public:
    static constexpr std::uint32_t max_lanes = 1024;
    /// In one lane.
    static constexpr std::uint32_t max_records = 1U << 31;

    /// Where a record is, for `at`. It depends on timing.
    struct Address {
        std::uint32_t lane;
        std::uint32_t ordinal;
    };

    struct Appended {
        void* record;
        Address address;
    };

    using Visit = FunctionRef<void(std::span<void* const>)>;

    Journal();
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    /// Memory for one record, which stays until `clear`. `alignment` is 64 at most.
    Appended append(std::size_t size, std::size_t alignment);

    // The rest is for one thread, while none appends.

    /// Puts all later records after all earlier ones, whichever strands of work they come from.
    void seal() { ++era_; }

    /// Visits every record in order, some at a time.
    void read(Visit visit) { read_from(0, visit); }
    void read_unsealed(Visit visit) { read_from(era_, visit); }

    /// Null if there is no such record.
    void* at(Address address) const;

    bool empty() const;

    /// Forgets the records, and keeps the memory.
    void clear();

private:
    struct Lane;
    struct Segment;

    Lane& add_lane(std::atomic<Lane*>& bucket, const void* thread);
    void gather_lanes();
    void read_from(std::uint64_t era, Visit visit);

    /// Lists of lanes, by a hash of their threads.
    std::atomic<Lane*> buckets_[16] = {};
    std::atomic<std::uint32_t> lane_count_{0};
    std::uint64_t era_ = 0;
    /// By number, as of the last `read` or `clear`.
    std::vector<Lane*> lanes_;
    std::vector<const Segment*> sorted_;
};

}  // namespace shoal::detail
