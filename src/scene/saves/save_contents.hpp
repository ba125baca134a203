#pragma once

#include <shoal/container/file.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/scene/save.hpp>

#include "scene/encoding/stored_types.hpp"

// The contents of a save, without the container. docs/formats.md has the layout. A fault is thrown as a Refusal.
namespace shoal::detail {

using serialization::ScheduleProgress;

/// A save, cut into its parts, whose values are still bytes. They lie in those that it was read from.
struct SaveContents {
    /// Values of one type.
    struct Values {
        std::uint32_t type;
        std::string_view bytes;
    };

    struct Array : Values {
        /// For an enableable component: a bit for each row.
        std::string_view bits;
        /// For each chunk, the rank of the last write.
        std::string_view ranks;
    };

    struct Table {
        std::size_t rows;
        /// Of a chunk, in the program that saved.
        std::size_t capacity;
        std::string_view entities;
        /// For each chunk, the rank of its last rearranging.
        std::string_view ranks;
        std::vector<Array> arrays;
    };

    struct Backlog : Values {
        std::size_t count;
        std::vector<ScheduleProgress::Reader> readers;
    };

    std::string_view label;
    std::uint64_t tick = 0;
    StoredTypes types;
    /// The name of every reflected type that the program had, which tells a singleton that the world lacked from one
    /// that did not exist yet.
    std::vector<std::string_view> known_types;
    /// Those of the free list in order, with the generations that come next. One of generation 0 is retired.
    std::vector<Entity> unused_ids;
    std::vector<Table> tables;
    std::vector<Values> singletons;
    /// Without backlogs.
    ScheduleProgress progress;
    std::vector<Backlog> backlogs;

    static SaveContents read(const container::Unpacked& file, Budget& memory);
};

/// Throws unless every type of the world can be saved.
void require_saveable(World& world);

enum class SaveScope : std::uint8_t {
    /// Without the external state that has a file of its own.
    world,
    everything,
    external_state
};

std::string encode_world(World& world, std::string_view label, SaveScope scope);

/// It changes the world only when nothing can be refused any more.
LoadReport decode_world(const container::Unpacked& file, World& world, const LoadOptions& options);

/// For a file that holds nothing else.
void decode_external_state(const container::Unpacked& file, World& world, const LoadOptions& options);

/// Those singletons of a save that are `wanted` and can be read. It refuses only a malformed file.
std::vector<ValueArray> peek_at_singletons(const container::Unpacked& file, const LoadOptions& options,
                                           FunctionRef<bool(const TypeInfo&)> wanted);

}  // namespace shoal::detail
