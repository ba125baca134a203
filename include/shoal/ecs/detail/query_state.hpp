#pragma once

#include <shoal/ecs/detail/access.hpp>

#include <optional>

namespace shoal::detail {

/// One term of a query, without its C++ types.
struct Term {
    /// How the term's types decide a match. `present`, for `Toggle`, is `all` with no regard to enable bits, and
    /// fetches those bits in place of the values. `of_target` decides nothing: it names what `PairsOf` reads from other
    /// entities, and fetches the cursor, which leads to those.
    enum class Match : std::uint8_t { all, none, any, optional, present, changed, of_target };
    enum class Fetch : std::uint8_t { nothing, read, write };

    Match match = Match::all;
    Fetch fetch = Fetch::nothing;
    /// The component types that the term names. A term that fetches values has exactly one.
    TypeList types;

    /// Whether the term counts an enableable component that is switched off as absent.
    constexpr bool respects_enable_bits() const {
        return match == Match::all || match == Match::none || match == Match::any;
    }

    /// Whether one of the term's types can satisfy it in some rows of a chunk and not in others.
    constexpr bool masks_by(const TypeInfo& type) const {
        if (type.kind == ComponentKind::enableable) return respects_enable_bits();
        return is_stored_sparsely(type.kind) && (respects_enable_bits() || match == Match::changed);
    }
};

/// A cached query: the archetypes that match a list of terms. The occupied ones are linked in the order in which they
/// stopped being empty. An empty archetype therefore has no effect on a world's future, and need not be saved or
/// hashed.
class QueryState {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Match {
        Archetype* archetype;
        /// Whether enable bits or sparse columns decide which of the archetype's entities match.
        bool masked;
        /// Whether a cursor may hand out neighbouring chunks of the archetype as one array.
        bool joinable;
        std::uint32_t previous = none;
        std::uint32_t next = none;
    };

    /// The cached state for these terms, made on first use. The address of `terms` is the key, so they must outlive the
    /// world. Any thread may call this.
    static const QueryState& of(const Storage& storage, std::span<const Term> terms);

    QueryState(const Storage& storage, std::span<const Term> terms);

    /// Adds a new archetype to the query's matches, if it satisfies the terms.
    void consider(Archetype& archetype);
    /// Appends to the iteration order a match whose archetype has gained its first entity.
    void link(std::uint32_t match);
    /// Removes from the iteration order a match whose archetype has lost its last entity.
    void unlink(std::uint32_t match);
    /// Releases the entry of a match whose archetype is empty, and about to be freed.
    void forget(std::uint32_t match) { vacant_.push_back(match); }

    const Storage& storage() const { return storage_; }
    bool is_for(std::span<const Term> terms) const { return terms.data() == terms_.data(); }
    /// The query's access: the components that it fetches, and those whose enable bits or change versions its filters
    /// read.
    std::span<const DataAccess> uses() const { return uses_; }
    /// The terms for which a QueryCursor gives an array.
    std::span<const Term* const> fetched() const { return fetched_; }
    bool matches(const Archetype& archetype) const;
    bool watches_changes() const { return watches_changes_; }
    bool watches_changes(const TypeInfo& type) const;
    bool any_masked() const { return any_masked_; }

    /// With checks on, fails unless the calling code may iterate this query.
    void check_uses() const {
        if constexpr (checks_enabled) verify_uses();
    }

private:
    friend class QueryCursor;
    friend struct QueryView;

    void verify_uses() const;

    // Iterating reads the members down to `columns_`, which are together so that a small query has few cache misses.
    const Storage& storage_;
    std::span<const Term> terms_;
    std::uint32_t first_ = none;
    std::uint32_t last_ = none;
    bool watches_changes_ = false;
    bool any_masked_ = false;
    /// A sparse component or relation that every match must have, by which most chunks are ruled out at once. Null if
    /// there is none.
    const TypeInfo* required_sparse_ = nullptr;
    std::vector<Match> matches_;
    std::vector<const Term*> fetched_;
    /// The column of each fetched term in each match, at `match * fetched_.size() + term`. Null where an optional
    /// component is absent, and for a sparse one.
    std::vector<const Column*> columns_;

    std::vector<DataAccess> uses_;
    /// The tags such as Prefab that hide an entity from this query, because no term names them.
    std::vector<const TypeInfo*> hidden_by_;
    /// The free entries of `matches_`, for reuse by new archetypes.
    std::vector<std::uint32_t> vacant_;
    std::size_t linked_count_ = 0;
};

/// The rows of one chunk that pass a query's filters by target.
struct SelectedChunk {
    /// How many of the query's rows come before the chunk.
    std::size_t first;
    std::uint32_t match;
    std::uint32_t id;
    RowMask rows;
    /// For a transitive filter, the last change to any pair on the way to the target, which may have let the rows in.
    Version admitted = 0;
};

/// The filters that a query takes at run time, with the unused entries last. Few queries have any, so the code that
/// copies and destroys them is not inline.
struct QueryFilters {
    static constexpr std::size_t capacity = 2;

    /// Asks for the sources of one target.
    struct ByTarget {
        const TypeInfo* relation = nullptr;
        Entity target;
        bool transitive = false;
    };

    QueryFilters();
    QueryFilters(const QueryFilters& other);
    QueryFilters& operator=(const QueryFilters& other);
    ~QueryFilters();

    /// The shared values that an archetype must have.
    SharedValue values[capacity];
    ByTarget by_target[capacity];
    /// The result of `QueryView::select` while a parallel loop runs, so that its jobs share it. Null otherwise.
    const std::vector<SelectedChunk>* selection = nullptr;
};

/// The state behind one Query handle: the cached query, with that handle's change checkpoint and filters.
struct QueryView {
    const QueryState* state = nullptr;
    Version since = 0;
    std::optional<QueryFilters> filters = {};

    /// Adds a `where` filter for this value of a shared component.
    void want(const TypeInfo& type, const void* value);
    /// Adds a filter for the sources of one target. A term must require the relation.
    void want(const QueryFilters::ByTarget& filter);
    /// The filters, if any of them is by target. Otherwise null.
    const QueryFilters* target_filters() const {
        return filters && filters->by_target[0].relation ? &*filters : nullptr;
    }
    /// The chunks in which some row passes the `target_filters`, in the query's order.
    std::vector<SelectedChunk> select(const QueryFilters& wanted) const;

    /// Step through the matches that have entities and pass the `where` filters, in order, up to `QueryState::none`.
    std::uint32_t first_match() const { return filters ? seek(*filters, QueryState::none) : state->first_; }
    std::uint32_t next_match(std::uint32_t match) const {
        return filters ? seek(*filters, match) : state->matches_[match].next;
    }

    /// Visits the archetypes of those matches, as they are now. `visit` may empty the one that it is given.
    template <class F>
    void each_archetype(const F& visit) const {
        if (state->last_ == QueryState::none) return;
        const std::uint64_t newest = state->matches_[state->last_].archetype->occupied_since;
        for (std::uint32_t match = first_match(); match != QueryState::none;) {
            Archetype& archetype = *state->matches_[match].archetype;
            if (archetype.occupied_since > newest) return;
            match = next_match(match);
            visit(archetype);
        }
    }

    /// Whether the query matches all entities of each archetype that it visits: it has no change filter or mask.
    bool takes_whole_archetypes() const { return !state->watches_changes() && !state->any_masked(); }
    /// The number of entities in the archetypes that the query visits, before change filters and masks.
    std::size_t row_count() const;
    /// The number of entities that match. Counting stops at `enough`, or soon after.
    std::size_t count(std::size_t enough = SIZE_MAX) const;
    std::vector<Entity> entities() const;

    /// Calls `visit(view, begin, end)` for ranges of at least `batch` rows that cover the query, in parallel.
    void in_parallel(std::size_t batch, FunctionRef<void(const QueryView&, std::size_t, std::size_t)> visit) const;

private:
    std::uint32_t seek(const QueryFilters& wanted, std::uint32_t previous) const;
};

}  // namespace shoal::detail
