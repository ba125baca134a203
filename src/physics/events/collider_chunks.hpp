#pragma once

#include <shoal/physics/detail/collider_rows.hpp>

#include "physics/events/collision_events.hpp"
#include "physics/shapes/shape_cache.hpp"

namespace shoal::detail {

/// A list of the chunks that a collider query matches, for random access. It is valid until the next structural change.
class ColliderChunks {
public:
    /// One chunk of colliders, with what they all share.
    struct Entry : ColliderRows {
        /// The geometry of a shape that needs preparing, and otherwise null.
        const PreparedShape* prepared;
        /// Whether the chunk's Collider and its geometry have no wrong value.
        bool valid;
        /// A copy of the bits that say which rows match the query. `chunk.mask` points here.
        RowMask mask;
    };

    /// A collider, and how far it has come in this tick if it is `swept`.
    struct Placed {
        Proxy proxy;
        vec3 travel;

        SweptProxy swept() const { return {&proxy, travel}; }
    };

    ColliderChunks(const World& world, ColliderLister lister)
        : world_(world), poses_(world), lister_(std::move(lister)) {}

    /// Lists the chunks anew.
    void update(const StepContext& context);

    /// The number of collider rows in all listed chunks. An entry's `chunk.first` counts the rows of those before it.
    std::size_t row_count() const { return row_count_; }

    /// Places one row's collider in world space. The result is empty if the row does not match, or has a wrong value.
    std::optional<Placed> place(const Entry& entry, std::size_t row, const StepContext& context) const;

    /// Calls `visit(entry)` for each chunk, on all threads, in jobs of about `rows_a_batch` rows.
    void in_parallel(JobSystem& jobs, std::size_t rows_a_batch, FunctionRef<void(const Entry&)> visit) const;

private:
    const World& world_;
    PoseResolver poses_;
    ColliderLister lister_;
    UninitializedVector<Entry> entries_;
    std::size_t row_count_ = 0;
};

}  // namespace shoal::detail
