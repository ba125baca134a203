#pragma once

#include <shoal/ecs/untyped.hpp>

#include <unordered_map>

#include "physics/support/index_set.hpp"

namespace shoal::detail {

/// Whether queries see an archetype's entities: they are alive, enabled and no prefabs.
inline bool is_in_play(const untyped::ArchetypeView& archetype) {
    return archetype.alive() && !archetype.has(type_info<Disabled>) && !archetype.has(type_info<Prefab>);
}

/// An entity's T if queries see the entity, and otherwise null.
template <class T>
const T* try_get_in_play(const World& world, Entity entity) {
    const T* const component = world.try_get<T>(entity);
    return component && is_in_play(untyped::archetype_of(world, entity)) ? component : nullptr;
}

/// Finds the entities whose components have changed in value, without visiting those that nobody has touched.
///
/// It keeps a copy of some columns, and compares only the chunks that may differ: those with a newer change version,
/// and those into which a reference may still be held. A reference lasts until the next structural change. With checks
/// on it compares all the others too, and a difference there fails a check.
class ChangeTracker {
public:
    static constexpr std::size_t max_columns = 6;

    /// What to track of one archetype.
    struct Interest {
        /// Whether all its entities count, or only those given to `watch`.
        bool all_entities = false;
        /// The components to compare. Null ones, and those that the archetype lacks, are left out.
        std::array<const TypeInfo*, max_columns> types = {};
    };
    using Policy = Interest (*)(const untyped::ArchetypeView& archetype);

    ChangeTracker(const World& world, Policy policy);

    /// Adds the index of each tracked entity that has come, gone, changed its row or changed a value since the last
    /// update. Returns whether the world has had a structural change.
    bool update(IndexSet& changed);

    /// Tracks a living entity from its present values on. Call it right after an `update`, and again whenever that has
    /// reported the entity, which may have moved to another chunk.
    void watch(Entity entity);
    void unwatch(std::uint32_t index) { watched_[index] = 0; }
    bool watches(std::uint32_t index) const { return index < watched_.size() && watched_[index] != 0; }

    /// Takes in an entity's present values without reporting them. Threads may do this for different entities at once.
    void accept(Entity entity) const;
    /// Declares that each write since the last update has been given to `accept`, and that its reference is gone.
    void skip_accepted_writes() { seen_ = world_.checkpoint(); }

private:
    struct ColumnCopy {
        std::vector<std::byte> bytes;
        /// The column in the world. It stays there until its chunk is rearranged.
        const std::byte* source = nullptr;
        std::size_t stride = 0;
        /// When others last got the column for writing, and whether their reference may still be valid.
        Checkpoint lent_at{};
        bool is_lent = false;
    };
    struct ChunkCopy {
        std::vector<Entity> entities;
        std::array<ColumnCopy, max_columns> columns;
    };
    struct TableCopy {
        untyped::ArchetypeView archetype;
        bool all_entities;
        /// The tracked columns of the archetype, in the order of `ChunkCopy::columns`.
        std::vector<std::size_t> columns = {};
        /// By chunk index. Null for a chunk that is not tracked.
        std::vector<std::unique_ptr<ChunkCopy>> chunks = {};
        /// The indices of the chunks that have a column which `is_lent`.
        std::vector<std::uint32_t> lent = {};
        bool is_occupied = true;
    };
    struct Row {
        ChunkCopy* chunk = nullptr;
        std::size_t row = 0;
    };

    TableCopy& table_for(const untyped::ArchetypeView& archetype, const Interest& interest);
    void list_tables(IndexSet& changed);
    void update_table(TableCopy& table, bool restructured, IndexSet& changed);
    /// Brings the copy of one chunk up to date, or makes it. `changed` is null if nothing is to be reported.
    void compare(TableCopy& table, std::uint32_t index, IndexSet* changed);
    void compare_entities(const TableCopy& table, ChunkCopy& copy, std::span<const Entity> now, IndexSet* changed);
    void drop_chunk(const TableCopy& table, std::unique_ptr<ChunkCopy>& copy, IndexSet* changed);
    void report(const TableCopy& table, Entity entity, IndexSet* changed) const;
    static void verify(const TableCopy& table);

    const World& world_;
    Policy policy_;
    untyped::Query everything_;
    /// By archetype id.
    std::unordered_map<std::uint64_t, TableCopy> tables_;
    /// By entity index: where the entity's values are copied, and whether it has been given to `watch`.
    std::vector<Row> rows_;
    std::vector<std::uint8_t> watched_;
    /// The chunks of one table that must be compared.
    IndexSet due_;
    Checkpoint seen_{};
};

}  // namespace shoal::detail
