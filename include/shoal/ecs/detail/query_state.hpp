#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/access.hpp>

namespace shoal::detail {

/// One term of a query, without its C++ types.
struct Term {
    enum class Match : std::uint8_t { all, none, any, optional };
    enum class Fetch : std::uint8_t { nothing, read, write };

    Match match = Match::all;
    Fetch fetch = Fetch::nothing;
    /// Just one, if it is fetched.
    TypeList types;
};

/// The archetypes that match a list of terms, in the order in which the world made them.
class QueryState {
public:
    /// The state that `storage` keeps for these terms, which are a constant. Any thread may call this.
    static const QueryState& of(const Storage& storage, std::span<const Term> terms);

    QueryState(const Storage& storage, std::span<const Term> terms);

    /// Adds a new archetype if it matches.
    void consider(const Archetype& archetype);

    const Storage& storage() const { return storage_; }
    std::span<const Use> uses() const { return uses_; }
    bool matches(const Archetype& archetype) const;
    std::size_t count() const;
    bool empty() const;

    /// With checks on, fails unless the calling code may iterate this query.
    void check_uses() const {
        if constexpr (checks_enabled) verify_uses();
    }

    /// Calls `visit(begin, end)` for ranges of at least `batch` entities that cover the query, in parallel.
    void in_parallel(std::size_t batch, FunctionRef<void(std::size_t, std::size_t)> visit) const;

private:
    friend class Cursor;

    void verify_uses() const;

    const Storage& storage_;
    std::span<const Term> terms_;
    /// One for each fetched term.
    std::vector<Use> uses_;
    bool sees_prefabs_ = false;
    std::vector<const Archetype*> matches_;
    /// For each match, one for each fetched term. Null where an optional component is absent.
    std::vector<const Strip*> strips_;
};

/// Walks the chunks of a query whose first entity is in [begin, end), counting entities in the query's order.
class Cursor {
public:
    /// With `join`, a step covers as many chunks as lie end to end in memory.
    Cursor(const QueryState& query, std::size_t begin, std::size_t end, bool join);

    /// Moves on, and stores the array of each fetched term. Returns false at the end.
    bool next(void** arrays);

    std::span<const Entity> entities() const { return entities_; }
    std::size_t first() const { return position_ - entities_.size(); }

private:
    const QueryState& query_;
    std::size_t match_ = 0;
    std::size_t chunk_ = 0;
    std::size_t position_ = 0;
    std::size_t end_;
    bool join_;
    std::span<const Entity> entities_;
};

}  // namespace shoal::detail
