#include <shoal/ecs/detail/pair_list.hpp>

#include <shoal/core/detail/scope_guard.hpp>

#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {
namespace {

/// A list of up to this many slots closes its gaps at once, so that indexing it takes constant time.
constexpr std::uint32_t short_list = 16;

std::size_t value_size(const TypeInfo* type) { return type ? type->size : 0; }

/// Calls `visit(slot)` for each slot that is not a tombstone.
template <class F>
void each_pair_slot(const PairList::Slots& slots, const F& visit) {
    for (std::uint32_t slot = 0; slot < slots.count; ++slot) {
        if (slots.others[slot]) visit(slot);
    }
}

/// Adds a pair after the last slot, whose value the caller has constructed.
void commit_pair(PairList::Heap& heap, Entity other, std::uint64_t serial) {
    const_cast<Entity*>(heap.slots.others)[heap.slots.count] = other;
    const_cast<std::uint64_t*>(heap.slots.serials)[heap.slots.count++] = serial;
    ++heap.size;
    --heap.room;
}

bool has_value(const TypeInfo* value_type, std::uint64_t serial) {
    return value_type && (serial & PairList::valueless) == 0;
}

std::byte* value_in(const PairList::Heap& heap, std::uint32_t slot) {
    return heap.slots.values + slot * value_size(heap.value_type);
}

}  // namespace

PairList::Heap* PairList::make_heap(const TypeInfo* value_type, std::uint32_t capacity) {
    const std::size_t alignment = value_type ? value_type->alignment : 1;
    const std::size_t before_values = sizeof(Heap) + capacity * (sizeof(Entity) + sizeof(std::uint64_t));
    std::size_t space = capacity * value_size(value_type) + alignment - 1;
    auto* const memory = static_cast<std::byte*>(::operator new(before_values + space));
    auto* const others = reinterpret_cast<Entity*>(memory + sizeof(Heap));
    void* values = memory + before_values;
    std::align(alignment, 0, values, space);
    const Slots slots{others, reinterpret_cast<std::uint64_t*>(others + capacity), static_cast<std::byte*>(values), 0};
    return ::new (memory) Heap{slots, 0, capacity, 1, value_type};
}

void PairList::Heap::release() {
    if (owners.fetch_sub(1, std::memory_order_acq_rel) == 1) ::operator delete(this);
}

PairList::PairList(Entity other, std::uint64_t serial, const TypeInfo* value_type, void* value) {
    if (!has_value(value_type, serial) || (!value_type->operations.destroy && value_type->size <= sizeof value_ &&
                                           value_type->alignment <= alignof(std::uint64_t))) {
        single_ = other;
        place_.serial = serial;
        if (has_value(value_type, serial)) std::memcpy(value_.data(), value, std::min(value_type->size, sizeof value_));
    } else {
        place_.heap = make_heap(value_type, 1);
        append(other, serial, value);
    }
}

PairList::PairList(const PairList& other) : single_(other.single_), place_(other.place_), value_(other.value_) {
    if (single_) return;
    const Heap& from = *other.place_.heap;
    Heap& to = *(place_.heap = make_heap(from.value_type, from.size));
    const ScopeGuard undo([&] {
        if (to.size < from.size) free_heap();
    });
    each_pair_slot(from.slots, [&](std::uint32_t slot) {
        if (has_value(from.value_type, from.slots.serials[slot]))
            copy_value(*from.value_type, value_in(to, to.size), value_in(from, slot));
        commit_pair(to, from.slots.others[slot], from.slots.serials[slot]);
    });
}

void PairList::free_heap() {
    Heap& heap = *place_.heap;
    if (heap.value_type && heap.value_type->operations.destroy)
        each_pair_slot(heap.slots, [&](std::uint32_t slot) {
            if (has_value(heap.value_type, heap.slots.serials[slot]))
                destroy_value(*heap.value_type, value_in(heap, slot));
        });
    heap.release();
}

void PairList::rebuild(const TypeInfo* value_type, std::uint32_t capacity) {
    Heap& to = *make_heap(value_type, capacity);
    const Slots from = slots();
    each_pair_slot(from, [&](std::uint32_t slot) {
        if (has_value(value_type, from.serials[slot]))
            relocate_value(*value_type, value_in(to, to.size), from.values + slot * value_type->size);
        commit_pair(to, from.others[slot], from.serials[slot]);
    });
    if (!single_) place_.heap->release();
    single_ = {};
    place_.heap = &to;
}

std::uint32_t PairList::find(Entity other) const {
    const Slots all = slots();
    const Entity* const found = std::find(all.others, all.others + all.count, other);
    return other && found != all.others + all.count ? static_cast<std::uint32_t>(found - all.others) : none;
}

std::uint32_t PairList::find_serial(std::uint64_t serial) const {
    const Slots all = slots();
    serial |= valueless;
    if ((all.serials[0] | valueless) == serial) return 0;
    // The search has no branch to mispredict.
    std::uint32_t first = 0;
    for (std::uint32_t count = all.count; count > 1; count -= count / 2)
        first += all.serials[first + count / 2] <= serial ? count / 2 : 0;
    return first;
}

void PairList::append(Entity other, std::uint64_t serial, void* value) {
    Heap& heap = *place_.heap;
    if (has_value(heap.value_type, serial)) move_value(*heap.value_type, value_in(heap, heap.slots.count), value);
    commit_pair(heap, other, serial);
}

void PairList::erase(std::uint32_t slot) {
    if (place_.heap->owners.load(std::memory_order_acquire) > 1) [[unlikely]] {
        const std::uint64_t serial = place_.heap->slots.serials[slot];
        rebuild(place_.heap->value_type, size());
        slot = find_serial(serial);
    }
    Heap& heap = *place_.heap;
    Slots& slots = heap.slots;
    if (has_value(heap.value_type, slots.serials[slot])) destroy_value(*heap.value_type, value_in(heap, slot));
    const_cast<Entity*>(slots.others)[slot] = {};
    --heap.size;
    while (!slots.others[0]) slots = {slots.others + 1, slots.serials + 1, value_in(heap, 1), slots.count - 1};
    for (; !slots.others[slots.count - 1]; --slots.count) ++heap.room;
    if (slots.count == heap.size || (slots.count > short_list && slots.count < 2 * heap.size)) return;

    const Slots from = slots;
    heap.room += std::exchange(slots.count, 0);
    heap.size = 0;
    each_pair_slot(from, [&](std::uint32_t kept) {
        if (has_value(heap.value_type, from.serials[kept]) && kept != heap.size)
            relocate_value(*heap.value_type, value_in(heap, heap.size), value_in(heap, kept));
        commit_pair(heap, from.others[kept], from.serials[kept]);
    });
}

std::size_t PairList::heap_bytes() const {
    if (single_) return 0;
    return sizeof(Heap) + size() * (sizeof(Entity) + sizeof(std::uint64_t) + value_size(place_.heap->value_type));
}

}  // namespace shoal::detail
