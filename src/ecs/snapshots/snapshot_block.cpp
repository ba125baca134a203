#include "ecs/snapshots/snapshot_block.hpp"

#include <shoal/ecs/detail/pair_list.hpp>

#include "ecs/structural/entity_references.hpp"

namespace shoal::detail {
namespace {

bool may_own_memory(const Schema& schema) {
    if (schema.kind == Schema::Kind::list) return schema.length == 0 || may_own_memory(schema.element());
    return schema.kind == Schema::Kind::string ||
           std::ranges::any_of(schema.fields, [](const Field& field) { return may_own_memory(field.schema()); });
}

std::size_t heap_bytes(const Schema& schema, const void* value) {
    const auto unless_inside = [&](const void* first, std::size_t bytes) {
        const bool is_inside =
            reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(value) < schema.size;
        return is_inside ? 0 : bytes;
    };
    std::size_t bytes = 0;
    if (schema.kind == Schema::Kind::string) {
        const std::string& text = *static_cast<const std::string*>(value);
        bytes = unless_inside(text.data(), text.size());
    } else if (schema.sharing) {
        // Shared elements count for the first snapshot that holds them besides the world.
        if (schema.sharing->owners(value) <= 2) bytes = schema.elements(value).count * schema.element().size;
    } else if (schema.kind == Schema::Kind::list) {
        const Schema& element = schema.element();
        const auto [first, count] = schema.elements(value);
        bytes = unless_inside(first, count * element.size);
        for (std::size_t i = 0, deep = count > 0 && may_own_memory(element) ? count : 0; i < deep; ++i)
            bytes += heap_bytes(element, static_cast<const std::byte*>(first) + i * element.size);
    }
    for (const Field& field : schema.fields) bytes += heap_bytes(field.schema(), field.in(value));
    return bytes;
}

std::size_t deep_bytes_of(const ValueArray& values) {
    if (!values.type().operations.copy) return values.bytes();
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < values.size(); ++i) bytes += deep_bytes(values.type(), values.at(i));
    return bytes;
}

}  // namespace

bool is_comparable(const TypeInfo& type) {
    return !type.operations.destroy ||
           (type.operations.copy && type.schema && !type.transient && !is_partial(type.schema()));
}

std::size_t deep_bytes(const TypeInfo& type, const void* value) {
    if (type == type_info<PairList>) return type.size + static_cast<const PairList*>(value)->heap_bytes();
    return type.size + (type.schema && type.operations.copy ? heap_bytes(type.schema(), value) : 0) +
           (type.operations.held_bytes ? type.operations.held_bytes(value) : 0);
}

void SnapshotBlock::copy(const ChunkedArray& array, std::size_t block) {
    const std::size_t first = block * block_chunks;
    const std::size_t end = std::min<std::size_t>(first + block_chunks, array.archetype().used_chunks);
    std::size_t count = 0;
    for (std::size_t chunk = first; chunk < end; ++chunk) {
        starts[chunk - first] = static_cast<std::uint16_t>(count);
        if (array.has_bits()) bits[chunk - first] = array.bits(chunk);
        count += array.value_count(chunk);
    }
    const TypeInfo& cell = array.cell();
    reset(cell, count);

    if (cell.operations.copyable || !cell.operations.destroy)
        array.each_run_of(first, end, [&](const std::byte* values, std::size_t run) { append(values, run); });
    deep_bytes = deep_bytes_of(*this) + (array.has_bits() ? (end - first) * sizeof(RowMask) : 0);
}

void SnapshotBlock::copy(const TypeInfo& type, const void* first, std::size_t count) {
    if (count == 1 && size() == 1 && type.operations.assign && this->type() == type) {
        type.operations.assign(at(0), first);  // Assigning mostly keeps the value's heap memory.
    } else {
        reset(type, count);
        append(first, count);
    }
    deep_bytes = deep_bytes_of(*this);
}

bool SnapshotBlock::equals(const ChunkedArray& array, std::size_t chunk) const {
    if (array.has_bits() && array.bits(chunk) != bits[chunk % block_chunks]) return false;
    const TypeInfo& cell = array.cell();
    const std::byte* own = at(starts[chunk % block_chunks]);
    bool same = true;
    array.each_run(chunk, [&](const std::byte* values, std::size_t count) {
        if (!cell.operations.destroy) same = same && std::memcmp(values, own, count * cell.size) == 0;
        for (std::size_t i = 0; same && cell.operations.destroy && i < count; ++i)
            same = same_value(cell.schema(), values + i * cell.size, own + i * cell.size);
        own += count * cell.size;
    });
    return same;
}

}  // namespace shoal::detail
