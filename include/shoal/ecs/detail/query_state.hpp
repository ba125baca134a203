#pragma once

#include <shoal/ecs/detail/access.hpp>

#include <optional>

namespace shoal::detail {

/// One term of a query, without its C++ types.
struct Term {
    /// How the term's types decide a match. `present`, for `Toggle`, is `all` with no regard to enable bits, and
    /// fetches those bits in place of the values.
    enum class Match : std::uint8_t { all, none, any, optional, present, changed };
    enum class Fetch : std::uint8_t { nothing, read, write };

    Match match = Match::all;
    Fetch fetch = Fetch::nothing;
    /// The component types that the term names. A term that fetches has exactly one.
    TypeList types;

    /// Whether the term counts an enableable component that is switched off as absent.
    constexpr bool respects_enable_bits() const {
        return match == Match::all || match == Match::none || match == Match::any;
    }

    /// Whether `test` holds for one of the enableable components whose enable bits the term respects.
    template <class F>
    bool any_enableable(const F& test) const {
        if (!respects_enable_bits()) return false;
        for (const TypeInfo* type : types) {
            if (type->kind == ComponentKind::enableable && test(type)) return true;
        }
        return false;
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
        /// Whether enable bits decide which of the archetype's entities match.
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

    /// Visits the matching archetypes that have entities now, in order. `visit` may empty the one that it is given.
    template <class F>
    void each_archetype(const F& visit) const {
        const std::uint32_t last = last_;
        for (std::uint32_t next = first_; next != none;) {
            const std::uint32_t match = std::exchange(next, next == last ? none : matches_[next].next);
            visit(*matches_[match].archetype);
        }
    }

    const Storage& storage() const { return storage_; }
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

    void verify_uses() const;

    const Storage& storage_;
    std::span<const Term> terms_;
    std::vector<const Term*> fetched_;
    std::vector<DataAccess> uses_;
    /// The tags such as Prefab that hide an entity from this query, because no term names them.
    std::vector<const TypeInfo*> hidden_by_;
    bool watches_changes_ = false;
    bool any_masked_ = false;
    std::vector<Match> matches_;
    /// The free entries of `matches_`, for reuse by new archetypes.
    std::vector<std::uint32_t> vacant_;
    std::uint32_t first_ = none;
    std::uint32_t last_ = none;
    /// The column of each fetched term in each match, at `match * fetched_.size() + term`. Null where an optional
    /// component is absent.
    std::vector<const Column*> columns_;
};

/// The `where` filters of a query: the shared values that an archetype must have, with the unused entries last. Few
/// queries have any, so the code that copies and destroys them is not inline.
struct SharedFilters {
    static constexpr std::size_t capacity = 2;

    SharedFilters();
    SharedFilters(const SharedFilters& other);
    SharedFilters& operator=(const SharedFilters& other);
    ~SharedFilters();

    SharedValue values[capacity];
};

/// The state behind one Query handle: the cached query, with that handle's change checkpoint and `where` filters.
struct QueryView {
    const QueryState* state = nullptr;
    Version since = 0;
    std::optional<SharedFilters> wanted = {};

    /// Adds a `where` filter for this value of a shared component.
    void want(const TypeInfo& type, const void* value);
    bool admits(const Archetype& archetype) const { return !wanted || has_wanted(archetype); }

    /// Visits the query's occupied archetypes that pass the `where` filters.
    template <class F>
    void each_archetype(const F& visit) const {
        state->each_archetype([&](Archetype& archetype) {
            if (admits(archetype)) visit(archetype);
        });
    }

    /// Whether the query matches all entities of each archetype that it visits: it has no change filter or enable mask.
    bool takes_whole_archetypes() const { return !state->watches_changes() && !state->any_masked(); }
    /// The number of entities in the archetypes that the query visits, before change filters and enable bits.
    std::size_t row_count() const;
    /// The number of entities that match. Counting stops at `enough`, or soon after.
    std::size_t count(std::size_t enough = SIZE_MAX) const;
    std::vector<Entity> entities() const;

    /// Calls `visit(begin, end)` for ranges of at least `batch` rows that cover the query, in parallel.
    void in_parallel(std::size_t batch, FunctionRef<void(std::size_t, std::size_t)> visit) const;

private:
    bool has_wanted(const Archetype& archetype) const;
};

}  // namespace shoal::detail
