#pragma once

#include <shoal/ecs/detail/storage.hpp>

namespace shoal::detail {

/// The pairs of one relation that one entity is in, from one side and in the order of relating: an adjacency list. It
/// is never empty, since an entity without pairs has no list.
///
/// One pair with a small value lies in the list itself, and more on the heap. Erasing leaves a *tombstone*, a default
/// handle, so that it takes constant time in a list of any length.
class PairList {
public:
    static constexpr std::uint32_t none = UINT32_MAX;
    /// Serials are even. This bit is added to one in a slot that has no value, since the pair's other list has that.
    static constexpr std::uint64_t valueless = 1;

    /// The list as parallel arrays. The first and the last slot are never tombstones.
    struct Slots {
        /// The entity at the other end of each pair.
        const Entity* others;
        /// The serial of each pair, which it has in both of its lists. They ascend, and tombstones keep theirs.
        const std::uint64_t* serials;
        std::byte* values;
        std::uint32_t count;
    };

    /// The heap memory of a list, which its arrays follow. A range that reads the entities shares it, and the list then
    /// copies before it erases (copy on write).
    struct Heap {
        Slots slots;
        /// The number of pairs: the slots that are not tombstones.
        std::uint32_t size;
        /// How many more slots fit after the last.
        std::uint32_t room;
        std::atomic<std::uint32_t> owners;
        /// The type of the values, or null if the list keeps none.
        const TypeInfo* value_type;

        void release();
    };

    /// A list of one pair. `value_type` is null if the list keeps no values. `value` is moved from if the slot has one.
    PairList(Entity other, std::uint64_t serial, const TypeInfo* value_type, void* value);
    PairList(const PairList& other);
    PairList(PairList&& other) noexcept : single_(other.single_), place_(other.place_), value_(other.value_) {
        other.single_ = {0, 1};  // Any handle but the default one says that the list owns no heap.
    }
    PairList& operator=(const PairList&) = delete;
    ~PairList() {
        if (!single_) free_heap();
    }

    Slots slots() const { return single_ ? Slots{&single_, &place_.serial, value_.data(), 1} : place_.heap->slots; }
    std::uint32_t size() const { return single_ ? 1 : place_.heap->size; }
    /// The list's heap memory, or null if its one pair lies in the list itself.
    Heap* heap() const { return single_ ? nullptr : place_.heap; }

    /// The slot of the pair with this entity, or `none`, by a linear search.
    std::uint32_t find(Entity other) const;
    /// The slot of the pair with this serial, which the list must have, by a binary search.
    std::uint32_t find_serial(std::uint64_t serial) const;

    /// Makes room for one more pair, so that `append` cannot fail.
    void reserve_one(const TypeInfo* value_type) {
        if (single_ || place_.heap->room == 0) rebuild(value_type, 2 * size() + 2);
    }
    void append(Entity other, std::uint64_t serial, void* value);
    /// Erases a pair from a list that has others too.
    void erase(std::uint32_t slot);

    /// The size of the list's heap memory, without the room that it has to spare.
    std::size_t heap_bytes() const;

private:
    static Heap* make_heap(const TypeInfo* value_type, std::uint32_t capacity);
    /// Moves the pairs into new heap memory, without the tombstones.
    void rebuild(const TypeInfo* value_type, std::uint32_t capacity);
    void free_heap();

    /// The other end of the only pair, or the default handle if the pairs are on the heap.
    Entity single_;
    union {
        std::uint64_t serial;
        Heap* heap;
    } place_{};
    alignas(std::uint64_t) mutable std::array<std::byte, 16> value_{};
};

/// The main column of a relation. Null if the world has had no pair of it, or if the type is no relation.
inline const SparseColumn* relation_column(const Storage& storage, const TypeInfo& type) {
    return type.kind == ComponentKind::relation ? storage.sparse_column(type) : nullptr;
}

/// An entity's list in one column of a relation, or null if it has no pair there. `column` may be null.
inline PairList* pairs_in(const SparseColumn* column, EntityLocation location) {
    return column ? reinterpret_cast<PairList*>(column->find(location, sizeof(PairList))) : nullptr;
}

/// The value of a pair, or null if there is no such pair. With `write`, the source's chunk counts as changed.
void* find_pair(const Storage& storage, Entity source, const TypeInfo& relation, Entity target, bool write);

/// All entities that can be reached from `start` through the lists of a relation's column, each once and the nearest
/// first (breadth first). `start` is among them only if it lies on a cycle. `column` may be null.
std::vector<Entity> reachable_from(const Storage& storage, const SparseColumn* column, Entity start);

}  // namespace shoal::detail
