#include "ecs/relations/pair_index.hpp"

#include <shoal/ecs/buffer.hpp>

#include <unordered_set>

namespace shoal::detail {
namespace {

/// A list of up to this many pairs is searched without a look at the other entity's, which might be shorter.
constexpr std::uint32_t quick_search = 8;

/// How many pairs ahead the lists at the other end are prefetched, when all pairs of an entity end.
constexpr std::uint32_t lookahead = 16;

[[gnu::always_inline]] inline void prefetch_list(const Storage& storage, const SparseColumn& column, Entity owner) {
    __builtin_prefetch(pairs_in(&column, storage.locate(owner)));
}

const TypeInfo* value_type_of(const SparseColumn& column) {
    return column.is_inverse() || column.component().size == 0 ? nullptr : &column.component();
}

/// The slot of the pair with `other` in `list`, or `none`. It searches the shorter of the two entities' lists.
std::uint32_t slot_of(const Storage& storage, const SparseColumn& column, const PairList& list, Entity owner,
                      Entity other) {
    if (list.size() <= quick_search) return list.find(other);
    const PairList* const mirror = pairs_in(column.opposite, storage.locate(other));
    if (!mirror) return PairList::none;
    if (list.size() <= mirror->size()) return list.find(other);
    const std::uint32_t slot = mirror->find(owner);
    return slot == PairList::none ? slot : list.find_serial(mirror->slots().serials[slot]);
}

/// Erases one slot of the list at a location, and the list with its last pair.
[[gnu::always_inline]] inline void erase_slot(Storage& storage, SparseColumn& column, EntityLocation location,
                                              PairList& list, std::uint32_t slot) {
    if (list.size() > 1) {
        list.erase(slot);
        column.chunk(location.chunk()).rearranged = storage.now();
    } else {
        list.~PairList();
        storage.vacate_sparse(column, location);
    }
}

[[gnu::always_inline]] inline void erase_serial(Storage& storage, SparseColumn& column, Entity owner,
                                                std::uint64_t serial) {
    const EntityLocation location = storage.locate(owner);
    PairList& list = *pairs_in(&column, location);
    erase_slot(storage, column, location, list, list.size() == 1 ? 0 : list.find_serial(serial));
}

/// Adds a pair to the list at a location. A list that exists must have room for it.
void append_pair(Storage& storage, SparseColumn& column, EntityLocation location, PairList* list, Entity other,
                 std::uint64_t serial, void* value) {
    if (list) {
        list->append(other, serial, value);
        column.chunk(location.chunk()).rearranged = storage.now();
    } else {
        storage.emplace_sparse(column, location, sizeof(PairList), [&](void* memory) {
            ::new (memory) PairList(other, serial, value_type_of(column), value);
        });
    }
}

/// The key that orders relations alike in every program: by their reflected names, and failing that by the compiler's.
std::tuple<std::string_view, std::string_view, bool> order_of(const SparseColumn* column) {
    const TypeInfo& type = column->component();
    return {type.schema ? type.schema().name : type.name, type.name, column->is_inverse()};
}

}  // namespace

void* find_pair(const Storage& storage, Entity source, const TypeInfo& relation, Entity target, bool write) {
    if (is_mirrored(relation, source, target)) std::swap(source, target);
    const SparseColumn* const column = relation_column(storage, relation);
    const EntityLocation location = storage.locate(source);
    const PairList* const list = pairs_in(column, location);
    const std::uint32_t slot = list ? slot_of(storage, *column, *list, source, target) : PairList::none;
    if (slot == PairList::none) return nullptr;
    if (write) storage.touch(column->chunk(location.chunk()).written);
    if (write && relation.rules.symmetric) storage.touch(column->chunk(storage.locate(target).chunk()).written);
    return list->slots().values + slot * relation.size;
}

void link_pair(Storage& storage, SparseColumn& column, Entity source, Entity target, void* value) {
    if (is_mirrored(column.component(), source, target)) std::swap(source, target);
    const EntityLocation from = storage.locate(source);
    const EntityLocation to = storage.locate(target);
    PairList* const targets = pairs_in(&column, from);
    PairList* const sources = pairs_in(column.opposite, to);
    if (targets) targets->reserve_one(value_type_of(column));
    if (sources) sources->reserve_one(value_type_of(*column.opposite));
    const std::uint64_t serial = std::exchange(storage.next_pair_serial, storage.next_pair_serial + 2);
    append_pair(storage, column, from, targets, target, serial, value);
    if (column.opposite == &column && source == target) return;
    [&]() noexcept {
        append_pair(storage, *column.opposite, to, sources, source, serial | PairList::valueless, nullptr);
    }();
}

bool unlink_pair(Storage& storage, SparseColumn& column, Entity source, Entity target) {
    const EntityLocation location = storage.locate(source);
    PairList* const list = pairs_in(&column, location);
    const std::uint32_t slot = list ? slot_of(storage, column, *list, source, target) : PairList::none;
    if (slot == PairList::none) return false;
    if (column.opposite != &column || source != target)
        erase_serial(storage, *column.opposite, target, list->slots().serials[slot]);
    erase_slot(storage, column, location, *list, slot);
    return true;
}

void unlink_all_pairs(Storage& storage, Entity entity) {
    const EntityLocation location = storage.locate(entity);
    for (SparseColumn* column : storage.archetype_at(location).sparse_columns) {
        PairList* const list = column->is_relation() ? pairs_in(column, location) : nullptr;
        if (!list) continue;
        const PairList::Slots slots = list->slots();
        for (std::uint32_t slot = 0; slot < slots.count; ++slot) {
            if (slot + lookahead < slots.count)
                prefetch_list(storage, *column->opposite, slots.others[slot + lookahead]);
            const Entity other = slots.others[slot];
            if (other && (column->opposite != column || other != entity))
                erase_serial(storage, *column->opposite, other, slots.serials[slot]);
        }
        list->~PairList();
        storage.vacate_sparse(*column, location);
    }
}

bool has_pairs(const Storage& storage, EntityLocation location) {
    const Archetype& archetype = storage.archetype_at(location);
    return archetype.has_pairs && std::ranges::any_of(archetype.sparse_columns, [&](const SparseColumn* column) {
               return column->is_relation() && column->find(location);
           });
}

void each_pair_list(const Storage& storage, Entity entity,
                    FunctionRef<void(const SparseColumn&, const PairList&)> visit) {
    const EntityLocation location = storage.locate(entity);
    Buffer<const SparseColumn*, 16> columns;
    for (const SparseColumn* column : storage.archetype_at(location).sparse_columns) {
        if (column->is_relation() && column->find(location)) columns.push_back(column);
    }
    if (columns.size() > 1) std::ranges::sort(columns, {}, order_of);
    for (const SparseColumn* column : columns) visit(*column, *pairs_in(column, location));
}

void each_pair(const Storage& storage, const SparseColumn& column, Entity owner,
               FunctionRef<void(const PairRecord&)> visit) {
    const PairList* const list = pairs_in(&column, storage.locate(owner));
    if (!list) return;
    const TypeInfo& relation = column.component();
    const PairList::Slots slots = list->slots();
    for (std::uint32_t slot = 0; slot < slots.count; ++slot) {
        const Entity other = slots.others[slot];
        if (!other) continue;
        void* const value = is_mirrored(relation, owner, other) ? find_pair(storage, owner, relation, other, false)
                                                                : slots.values + slot * relation.size;
        visit({&relation, owner, other, slots.serials[slot] & ~PairList::valueless, value});
    }
}

std::vector<Entity> reachable_from(const Storage& storage, const SparseColumn* column, Entity start) {
    std::vector<Entity> found;
    std::unordered_set<std::uint32_t> seen;
    for (std::size_t done = 0; done <= found.size(); ++done) {
        const PairList* const list = pairs_in(column, storage.locate(done == 0 ? start : found[done - 1]));
        if (!list) continue;
        for (const Entity other : std::span(list->slots().others, list->slots().count)) {
            if (other && seen.insert(other.index).second) found.push_back(other);
        }
    }
    return found;
}

}  // namespace shoal::detail
