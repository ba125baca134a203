#pragma once

#include <list>

#include "hexworld/chunk_table.hpp"

namespace shoal::detail::hex {

/// The moments of a world that somebody still holds. They form a tree whose links all lead to the present, and going to
/// one turns round the links on the way. With none held, an edit costs nothing here.
class Revisions {
public:
    /// Holds a moment. It owns nothing of it, so it may end on any thread, and after the world.
    using Ticket = std::shared_ptr<void>;

    explicit Revisions(ChunkTable& table) : table_(table) {}

    /// From any thread.
    Ticket mark();
    bool restore(const Ticket& wanted);

    void before_change(SectionId id) {
        if (latest_) latest_->sections.try_emplace(id, table_.section(id));
    }

    /// Drops the moments that nobody holds. So a held one costs at most a copy of each section, however many have come
    /// and gone since.
    void sweep();

    /// The old sections that it keeps.
    std::size_t section_count() const;
    std::size_t changed_since_mark() const {
        const std::scoped_lock lock(lock_);
        return latest_ ? latest_->sections.size() : 0;
    }

private:
    /// The blocks at one moment: those of `next`, or if there is none those in the table, except for `sections`.
    struct Revision {
        std::weak_ptr<void> ticket;
        Revision* next = nullptr;
        std::unordered_map<SectionId, Section> sections;
        /// For a sweep. It stays if it is held, or if the ways from two that are held meet in it.
        bool is_held = false;
        bool is_reached = false;
        bool stays = false;
    };

    ChunkTable& table_;
    mutable std::mutex lock_;
    std::list<Revision> all_;
    Revision* latest_ = nullptr;
    std::size_t left_by_sweep_ = 0;
};

}  // namespace shoal::detail::hex
