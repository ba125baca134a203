#pragma once

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/ecs/serialization.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// A save, parsed into its sections, with the values still encoded. Parsing needs none of the program's types. The
/// views point into the file's contents. docs/formats.md has the layout, and ScheduleProgress explains ranks.
struct SaveContents {
    using ScheduleProgress = serialization::ScheduleProgress;

    /// A block of encoded values of one type.
    struct Values {
        /// The type's index in `types`.
        std::uint32_t type;
        std::string_view bytes;
    };

    /// One component of a Table. It has a value for each row, but for each chunk if it is a chunk component, and only
    /// one if it is shared.
    struct Column : Values {
        /// One enable bit for each row. Empty unless the component is enableable.
        std::string_view enable_bits;
        /// For each chunk, the rank of the last write to this column.
        std::string_view ranks;
    };

    /// The entities of one archetype.
    struct Table {
        std::size_t rows;
        /// The number of rows in a full chunk, in the program that wrote the save.
        std::size_t capacity;
        /// The entity of each row, with its index stored as the difference from the row before.
        std::string_view entities;
        /// For each chunk, the rank of the last time that an entity came or went.
        std::string_view ranks;
        std::vector<Column> columns;
    };

    /// The values of one sparse component, or the pairs of one relation in the order of relating.
    struct SparseValues : Values {
        std::size_t count;
        bool is_symmetric;
        /// The entity of each value, and for a pair then its target.
        std::string_view entities;
        /// For each chunk in which a value changed later than an entity came or went: the index of its table, its own,
        /// the rank of the last time that a value came or went, and that of the last write.
        std::string_view ranks;
    };

    /// The events of one type that some reader has not seen yet.
    struct UnreadEvents : Values {
        std::size_t count;
        std::vector<ScheduleProgress::Reader> readers;
    };

    std::string_view label;
    std::uint64_t tick = 0;
    StoredTypes types;
    /// The name of every reflected type in the program that wrote the save. A singleton that is missing from the save
    /// was absent from the world if its type is listed here, and is newer than the save if not.
    std::vector<std::string_view> known_types;
    /// The entity ids that are not in use: the free list in order, each with its next generation, and then the retired
    /// indices, with generation 0.
    std::vector<Entity> unused_ids;
    std::vector<Table> tables;
    std::vector<SparseValues> sparse_values;
    /// The world's singletons and the plugins' external state, with one value in each block.
    std::vector<Values> singletons;
    /// The systems' switches and change filters. Its own list of unread events is empty; `unread_events` has those.
    ScheduleProgress progress;
    std::vector<UnreadEvents> unread_events;

    /// Parses an unpacked save. Throws a Refusal if it is malformed, or needs more than `memory` allows.
    static SaveContents read(const container::Unpacked& file, Budget& memory);
};

/// Decodes the entity of each row of a table. Throws a Refusal if they are malformed.
void append_entities(const SaveContents::Table& table, std::vector<Entity>& entities);

}  // namespace shoal::detail
