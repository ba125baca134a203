#pragma once

#include <shoal/core/value_array.hpp>

#include "ecs/storage/stale_chunks.hpp"

namespace shoal::detail {

/// The unit in which a snapshot copies and shares: one array of up to `block_chunks` chunks, with its values packed.
/// Singletons and free ids lie in blocks too, which use only the values.
struct SnapshotBlock : ValueArray {
    /// Copies one block of an array. Values that cannot be copied are left out.
    void copy(const ChunkedArray& array, std::size_t block);
    /// Copies plain values.
    void copy(const TypeInfo& type, const void* first, std::size_t count);

    /// Whether a chunk is as it was when this block copied it. It must have as many rows now, and be `is_comparable`.
    bool equals(const ChunkedArray& array, std::size_t chunk) const;

    /// The size of the block, with the heap memory that the reflected fields of its values own.
    std::size_t deep_bytes = 0;
    /// The index of each chunk's first value.
    std::array<std::uint16_t, block_chunks> starts{};
    /// The bits of each chunk, if the array has any.
    std::array<RowMask, block_chunks> bits{};
};

/// Whether equal bytes, or else equal reflected fields, prove two values of this type equal.
bool is_comparable(const TypeInfo& type);

/// The size of one value, with the heap memory that it is known to own.
std::size_t deep_bytes(const TypeInfo& type, const void* value);

}  // namespace shoal::detail
