#pragma once

#include <shoal/ecs/detail/pair_list.hpp>
#include <shoal/ecs/lookup.hpp>

#include <iterator>
#include <tuple>

namespace shoal {

/// The targets of one source, or the sources of one target, in the order of relating.
///
/// The range is a copy, made in constant time: it stays as it is while the world changes, so a loop over it may
/// unrelate or destroy. One thread at a time may index one range.
class RelatedEntities {
public:
    /// A forward iterator over the entities.
    class Iterator {
    public:
        using value_type = Entity;
        using difference_type = std::ptrdiff_t;
        using pointer = const Entity*;
        using reference = const Entity&;
        using iterator_category = std::forward_iterator_tag;

        Iterator() = default;
        Iterator(const Entity* slot, const Entity* end) : slot_(slot), end_(end) {}

        const Entity& operator*() const { return *slot_; }
        const Entity* operator->() const { return slot_; }
        Iterator& operator++() {
            do ++slot_;
            while (slot_ != end_ && !*slot_);
            return *this;
        }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
        bool operator==(const Iterator& other) const { return slot_ == other.slot_; }

    private:
        const Entity* slot_ = nullptr;
        const Entity* end_ = nullptr;
    };
    using value_type = Entity;
    using iterator = Iterator;
    using const_iterator = Iterator;

    /// An empty range.
    RelatedEntities() = default;
    /// Only the engine calls this constructor. `list` may be null.
    explicit RelatedEntities(const detail::PairList* list) {
        if (!list) return;
        const detail::PairList::Slots slots = list->slots();
        state_ = {list->heap(), slots.others, slots.others[0], slots.count, list->size()};
        share();
    }
    RelatedEntities(const RelatedEntities& other) : state_(other.state_) { share(); }
    RelatedEntities& operator=(RelatedEntities other) {
        std::swap(state_, other.state_);
        return *this;
    }
    ~RelatedEntities() {
        if (state_.heap) state_.heap->release();
    }

    std::size_t size() const { return state_.size; }
    bool empty() const { return state_.size == 0; }
    /// The first entity, or the default handle if there is none. For an exclusive relation it is the only one.
    Entity first() const& { return state_.first; }

    /// One entity. Fails a check, in every build, if the index is past the last. In a long list from whose middle pairs
    /// have been removed, the time grows with the distance from the index before.
    Entity operator[](std::size_t index) const& {
        SHOAL_REQUIRE(index < size(), "there is no related entity ", index, " in a range that has ", size());
        if (state_.slot_count == state_.size) return slots()[index];
        for (; state_.index < index; state_.index += slots()[++state_.slot] ? 1 : 0) {
        }
        for (; state_.index > index; state_.index -= slots()[--state_.slot] ? 1 : 0) {
        }
        return slots()[state_.slot];
    }

    /// A temporary range lets go of the list at once, so that `destroy(sources<R>(target)[0])` need not copy that.
    Entity first() && { return released_after(first()); }
    Entity operator[](std::size_t index) && { return released_after((*this)[index]); }

    Iterator begin() const { return {slots(), slots() + state_.slot_count}; }
    Iterator end() const { return {slots() + state_.slot_count, slots() + state_.slot_count}; }

private:
    struct State {
        detail::PairList::Heap* heap = nullptr;
        const Entity* heap_slots = nullptr;
        Entity first;
        std::uint32_t slot_count = 0;
        std::uint32_t size = 0;
        /// The index that was asked for last, and its slot.
        mutable std::uint32_t index = 0;
        mutable std::uint32_t slot = 0;
    };

    const Entity* slots() const { return state_.heap ? state_.heap_slots : &state_.first; }
    Entity released_after(Entity result) {
        *this = {};
        return result;
    }
    void share() const {
        if (state_.heap) state_.heap->owners.fetch_add(1, std::memory_order_relaxed);
    }

    State state_;
};

/// Random access to the pairs of relation R, also from inside jobs. As a system's parameter it declares a read (`const
/// R`) or a write of their values. It is cheap to copy, and valid as long as its world.
template <class R>
class RelationLookup {
public:
    /// The value of a pair, or null if there is no such pair. Finding an R that is not const counts as changing it.
    R* related(Entity source, Entity target) const {
        detail::check_use(*storage_, {&type(), writes}, disjoint_ ? nullptr : &storage_->archetype_of(source));
        return static_cast<R*>(detail::find_pair(*storage_, source, type(), target, writes && type().size > 0));
    }

    /// The targets of a source. A dead entity has none.
    RelatedEntities targets(Entity source) const {
        return RelatedEntities(detail::pairs_in(main_column(), storage_->locate(source)));
    }
    /// The sources of a target. A dead entity has none.
    RelatedEntities sources(Entity target) const {
        return RelatedEntities(detail::pairs_in(inverse_column(), storage_->locate(target)));
    }

    /// The targets of a source, their targets, and so on (the transitive closure), each once and the nearest first.
    /// The source is among them only if it lies on a cycle.
    std::vector<Entity> transitive_targets(Entity source) const {
        return detail::reachable_from(*storage_, main_column(), source);
    }
    /// Like `transitive_targets`, from targets to their sources.
    std::vector<Entity> transitive_sources(Entity target) const {
        return detail::reachable_from(*storage_, inverse_column(), target);
    }

    /// A copy that may be written through inside a parallel query, as `Lookup::assume_disjoint` is.
    RelationLookup assume_disjoint() const { return RelationLookup(*storage_, true); }

private:
    friend class World;

    static constexpr bool writes = !std::is_const_v<R>;
    static constexpr const TypeInfo& type() { return detail::relation_info<R>(); }

    explicit RelationLookup(const detail::Storage& storage, bool disjoint = false)
        : storage_(&storage), disjoint_(disjoint) {}

    const detail::SparseColumn* main_column() const { return storage_->sparse_column(type()); }
    const detail::SparseColumn* inverse_column() const { return main_column() ? main_column()->opposite : nullptr; }

    const detail::Storage* storage_;
    bool disjoint_;
};

/// A query term, and the argument that it passes: the pairs of relation R of which the entity is the source. It matches
/// the entities that have any; inside `Optional` it matches all, and may be empty. `PairsOf<const R>` only reads.
/// `OfTarget` lists components to read from each target:
///
///     world.query<PairsOf<const Holds, const Weight>>().each([](PairsOf<const Holds, const Weight> pairs) {
///         for (const auto [item, holds, weight] : pairs) ...  // An Entity, a const Holds&, and a const Weight*.
///     });
///
/// The pointer to a component that the target lacks is null. The range lasts until the function returns.
template <class R, class... OfTarget>
class PairsOf {
public:
    /// One pair: its target, its value, and the components of the target.
    using Element = std::tuple<Entity, R&, OfTarget*...>;

    /// Steps through the pairs in the order of relating.
    class Iterator {
    public:
        Iterator(const PairsOf& pairs, std::uint32_t slot) : pairs_(pairs), slot_(slot) {}

        Element operator*() const { return pairs_.at_slot(slot_); }
        Iterator& operator++() {
            do ++slot_;
            while (slot_ != pairs_.slots_.count && !pairs_.slots_.others[slot_]);
            return *this;
        }
        bool operator==(const Iterator& other) const { return slot_ == other.slot_; }

    private:
        const PairsOf& pairs_;
        std::uint32_t slot_;
    };

    /// Only the engine calls this constructor.
    PairsOf(const detail::Storage& storage, Entity source, const detail::PairList* list)
        : storage_(&storage),
          source_(source),
          slots_(list ? list->slots() : detail::PairList::Slots{}),
          size_(list ? list->size() : 0) {}

    /// The number of pairs.
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    /// The first pair, which for an exclusive relation is the only one. Fails a check if there is none.
    Element first() const {
        SHOAL_REQUIRE(size_ > 0, "the entity has no pair of ", detail::relation_info<R>().name, ". Ask empty() first");
        return at_slot(0);
    }

    Iterator begin() const { return {*this, 0}; }
    Iterator end() const { return {*this, slots_.count}; }

private:
    Element at_slot(std::uint32_t slot) const {
        constexpr const TypeInfo& type = detail::relation_info<R>();
        const Entity target = slots_.others[slot];
        void* value = slots_.values + slot * type.size;
        if constexpr (type.rules.symmetric && type.size > 0)
            value = detail::find_pair(*storage_, source_, type, target, false);
        return {target, *static_cast<R*>(value), Lookup<OfTarget>(*storage_).try_get(target)...};
    }

    const detail::Storage* storage_;
    Entity source_;
    detail::PairList::Slots slots_;
    std::uint32_t size_;
};

}  // namespace shoal
