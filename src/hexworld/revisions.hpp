#pragma once

#include "hexworld/chunk_table.hpp"

namespace shoal::detail::hex {

/// The blocks at one moment: those of `next`, or if there is none those in the table, except for `sections`.
struct Revision {
    Revision() = default;
    Revision(const Revision&) = delete;
    Revision& operator=(const Revision&) = delete;
    ~Revision();

    std::shared_ptr<Revision> next;
    std::unordered_map<SectionId, Section> sections;
    std::uint64_t fingerprint = 0;
};

/// The moments of a world that somebody still holds. They form a tree whose links all lead to the present, and going to
/// one turns round the links on the way. With none held, an edit costs nothing here.
class Revisions {
public:
    explicit Revisions(ChunkTable& table) : table_(table) {}

    /// From any thread.
    std::shared_ptr<Revision> mark();
    bool restore(const std::shared_ptr<Revision>& wanted);

    void before_change(SectionId id) {
        if (const std::shared_ptr<Revision> held = latest_.lock()) held->sections.try_emplace(id, table_.section(id));
    }

private:
    ChunkTable& table_;
    std::mutex lock_;
    std::weak_ptr<Revision> latest_;
};

}  // namespace shoal::detail::hex
