#pragma once

#include <list>

#include "hexworld/streaming/chunk_cache.hpp"

namespace shoal::detail::hex {

/// The undo history behind `HexWorld::mark` and `restore`: a persistent version tree of section diffs. All links lead
/// to the present, and restoring a revision reverses those on its path (rerooting). While no revision is held, an edit
/// costs nothing here.
class RevisionTree {
public:
    /// Keeps a revision alive. A handle owns none of the revision's data, so it may be destroyed on any thread, and
    /// after the world.
    using Handle = std::shared_ptr<void>;

    explicit RevisionTree(ChunkCache& cache) : cache_(cache) {}

    /// Returns a handle to the blocks as they are now. Any thread may call it.
    Handle mark();
    /// Puts the blocks back as they were at `wanted`. Returns false if that handle is not of this tree.
    bool restore(const Handle& wanted);

    /// Call this before changing a section. On the section's first change since `mark`, it keeps the old blocks.
    void before_change(SectionId id) {
        if (latest_) latest_->sections.try_emplace(id, cache_.section(id));
    }

    /// Drops the revisions that nobody holds, and merges their diffs. A held revision therefore costs at most a copy of
    /// each section, however many others have come and gone since.
    void collect_garbage();

    /// How many old sections all revisions keep together.
    std::size_t section_count() const;
    /// How many sections have changed since the latest revision was marked or restored.
    std::size_t changed_since_mark() const {
        const std::scoped_lock lock(lock_);
        return latest_ ? latest_->sections.size() : 0;
    }

private:
    /// The blocks at one moment, as a diff: `sections`, and elsewhere the blocks of `next`, or of the cache if `next`
    /// is null.
    struct Revision {
        std::weak_ptr<void> handle;
        Revision* next = nullptr;
        std::unordered_map<SectionId, Section> sections;
        /// A flag of `collect_garbage`, which keeps a revision if a handle holds it, or if the paths from two held ones
        /// meet in it.
        bool is_held = false;
        bool is_reached = false;
        bool stays = false;
    };

    ChunkCache& cache_;
    mutable std::mutex lock_;
    std::list<Revision> all_;
    /// The root: the revision whose diff is against the present blocks. Null while there is no revision.
    Revision* latest_ = nullptr;
    std::size_t size_after_collection_ = 0;
};

}  // namespace shoal::detail::hex
