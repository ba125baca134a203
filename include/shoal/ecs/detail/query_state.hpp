#pragma once

#include <shoal/ecs/detail/access.hpp>

#include <optional>

namespace shoal::detail {

/// One term of a query, without its C++ types.
struct Term {
    /// `present` is `all` with no regard to enable bits. What it fetches is those bits.
    enum class Match : std::uint8_t { all, none, any, optional, present, changed };
    enum class Fetch : std::uint8_t { nothing, read, write };

    Match match = Match::all;
    Fetch fetch = Fetch::nothing;
    /// Just one, if it is fetched.
    TypeList types;

    /// Whether it counts a component that is switched off as absent.
    constexpr bool heeds_switches() const { return match == Match::all || match == Match::none || match == Match::any; }

    /// Whether `test` holds for one of the enableable components whose switches it heeds.
    template <class F>
    bool any_switch(const F& test) const {
        if (!heeds_switches()) return false;
        for (const TypeInfo* type : types) {
            if (type->kind == ComponentKind::enableable && test(type)) return true;
        }
        return false;
    }
};

/// The archetypes that match a list of terms. Those that have entities are linked in the order in which they stopped
/// being empty. An empty one so leaves no trace in a world's future, and need not be saved or hashed.
class QueryState {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Match {
        Archetype* archetype;
        /// Whether enable bits decide which of its entities match.
        bool masked;
        /// Whether neighbouring chunks can be handed out as one.
        bool joinable;
        std::uint32_t previous = none;
        std::uint32_t next = none;
    };

    /// The state that `storage` keeps for these terms, which are a constant. Any thread may call this.
    static const QueryState& of(const Storage& storage, std::span<const Term> terms);

    QueryState(const Storage& storage, std::span<const Term> terms);

    /// Adds a new archetype if it matches.
    void consider(Archetype& archetype);
    /// For a match that has gained its first entity, or lost its last.
    void link(std::uint32_t match);
    void unlink(std::uint32_t match);
    /// For a match that is empty, and about to be freed.
    void forget(std::uint32_t match) { vacant_.push_back(match); }

    /// Visits the archetypes that have entities now, in order. `visit` may empty the one that it is given.
    template <class F>
    void each_archetype(const F& visit) const {
        const std::uint32_t last = last_;
        for (std::uint32_t next = first_; next != none;) {
            const std::uint32_t match = std::exchange(next, next == last ? none : matches_[next].next);
            visit(*matches_[match].archetype);
        }
    }

    const Storage& storage() const { return storage_; }
    /// What it fetches, and the bits and versions that its filters read.
    std::span<const Use> uses() const { return uses_; }
    /// The terms for which a Cursor gives an array.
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
    friend class Cursor;

    void verify_uses() const;

    const Storage& storage_;
    std::span<const Term> terms_;
    std::vector<const Term*> fetched_;
    std::vector<Use> uses_;
    /// The hiding tags that no term names.
    std::vector<const TypeInfo*> hidden_by_;
    bool watches_changes_ = false;
    bool any_masked_ = false;
    std::vector<Match> matches_;
    /// The places in `matches_` that the next archetypes take.
    std::vector<std::uint32_t> vacant_;
    std::uint32_t first_ = none;
    std::uint32_t last_ = none;
    /// For each match, one for each fetched term. Null where an optional component is absent.
    std::vector<const Column*> columns_;
};

/// The shared values that an archetype must have, the unused entries last. Few queries have any, so the code that
/// copies and ends them is not inline.
struct SharedFilters {
    static constexpr std::size_t capacity = 2;

    SharedFilters();
    SharedFilters(const SharedFilters& other);
    SharedFilters& operator=(const SharedFilters& other);
    ~SharedFilters();

    SharedValue values[capacity];
};

/// A query, with the filters that one handle to it has added.
struct QueryView {
    const QueryState* state = nullptr;
    Version since = 0;
    std::optional<SharedFilters> wanted = {};

    void want(const TypeInfo& type, const void* value);
    bool admits(const Archetype& archetype) const { return !wanted || has_wanted(archetype); }

    /// Visits those archetypes of the query that it admits.
    template <class F>
    void each_archetype(const F& visit) const {
        state->each_archetype([&](Archetype& archetype) {
            if (admits(archetype)) visit(archetype);
        });
    }

    /// Whether it matches every entity of the archetypes that it admits.
    bool takes_whole_archetypes() const { return !state->watches_changes() && !state->any_masked(); }
    /// The entities of those archetypes, whether they pass the other filters or not.
    std::size_t row_count() const;
    /// Stops at `enough`, or soon after.
    std::size_t count(std::size_t enough = SIZE_MAX) const;
    std::vector<Entity> entities() const;

    /// Calls `visit(begin, end)` for ranges of at least `batch` rows that cover the query, in parallel.
    void in_parallel(std::size_t batch, FunctionRef<void(std::size_t, std::size_t)> visit) const;

private:
    bool has_wanted(const Archetype& archetype) const;
};

}  // namespace shoal::detail
