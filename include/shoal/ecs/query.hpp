#pragma once

#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/iteration.hpp>
#include <shoal/ecs/terms.hpp>
#include <shoal/ecs/toggle.hpp>

#include <cstdint>

namespace shoal {

namespace detail {
struct WorldInternals;
}

/// The entities that match a list of terms. A term is a component to write (`Position`), one to read
/// (`const Velocity`), a tag, an aspect, or one of `With`, `Without`, `AnyOf`, `Optional`, `Including`, `Changed`,
/// `Toggle` and `PairsOf`.
///
/// A query is a handle to a cache that its world keeps up to date: cheap to copy, and valid as long as the world. Its
/// order follows from the world's history alone. While it iterates, a structural change fails a check.
template <class... Terms>
class Query {
    /// This query, with the term `With<R>`.
    template <class R>
    using Requiring = std::conditional_t<(std::is_same_v<Terms, With<R>> || ...), Query, Query<Terms..., With<R>>>;

public:
    /// The fewest entities that are worth handing to another thread, for a light function.
    static constexpr std::size_t default_batch = 2048;

    /// Calls `function([Entity,] components...)` for each entity. Tags and filters are not passed.
    template <class F>
    void each(F&& function) const {
        const Scope scope = start();
        Iteration::by_entity(view_, 0, SIZE_MAX, function);
    }

    /// Calls `function([Chunk,] spans...)` for each chunk. Each span starts on a 64-byte boundary, and its memory is
    /// padded to one.
    template <class F>
    void each_chunk(F&& function) const {
        const Scope scope = start();
        Iteration::by_chunk(view_, 0, SIZE_MAX, function);
    }

    /// Like `each`, on all threads of the world's JobSystem at once; returns when all is done. A thread takes whole
    /// chunks, about `batch` entities or more at a time, so a small query runs inline.
    template <class F>
    void par_each(const F& function, std::size_t batch = default_batch) const {
        const Scope scope = start();
        view_.in_parallel(batch, [&](const detail::QueryView& view, std::size_t begin, std::size_t end) {
            Iteration::by_entity(view, begin, end, function);
        });
    }

    /// Like `each_chunk`, in parallel as `par_each` is.
    template <class F>
    void par_each_chunk(const F& function, std::size_t batch = default_batch) const {
        const Scope scope = start();
        view_.in_parallel(batch, [&](const detail::QueryView& view, std::size_t begin, std::size_t end) {
            Iteration::by_chunk(view, begin, end, function);
        });
    }

    /// A copy of the query that matches only the entities with this value of a shared component. A query takes two such
    /// filters at most.
    template <class T>
    [[nodiscard]] Query where(const T& value) const {
        static_assert(detail::is_shared<T>, "where() filters by a shared component. Test any other inside the loop");
        Query filtered = *this;
        filtered.view_.want(detail::component_info<T>(), &value);
        return filtered;
    }

    /// A copy of the query that matches only the sources of one target, by the relation R. It costs what that target's
    /// pairs do, however many entities the query has. A query takes two filters by target at most.
    template <class R>
    [[nodiscard]] Requiring<R> where_related(Entity target) const {
        return by_target<R>(target, false);
    }

    /// Like `where_related`, transitively: matches the entities from which a chain of pairs leads to the target.
    template <class R>
    [[nodiscard]] Requiring<R> where_reaches(Entity target) const {
        return by_target<R>(target, true);
    }

    /// A copy of the query whose `Changed` terms look for writes after `moment`.
    [[nodiscard]] Query since(Checkpoint moment) const {
        Query filtered = *this;
        filtered.view_.since = static_cast<detail::Version>(moment);
        return filtered;
    }

    std::size_t count() const { return view_.count(); }
    bool empty() const { return view_.count(1) == 0; }

    /// A list of the entities that match now, which stays valid while the world changes.
    std::vector<Entity> entities() const { return view_.entities(); }

    /// Like `count`, but with the entities that `Changed` terms, enable bits, sparse components and pairs leave out.
    /// `Chunk::first` counts these.
    std::size_t row_count() const { return view_.row_count(); }

private:
    friend class World;
    template <class... Others>
    friend class Query;
    friend struct detail::WorldInternals;

    using TermList = detail::TermList<detail::StaticTermsOf<Terms...>>;
    using Iteration = decltype(detail::iteration_for<TermList>(detail::FetchesOf<Terms...>{}));

    explicit Query(const detail::Storage& storage) : view_{&detail::QueryState::of(storage, TermList::terms)} {
        static_assert(detail::distinct<typename detail::Passed<Terms>::Type...>, "A query names one component twice");
        TermList::validate();
    }

    template <class R>
    Requiring<R> by_target(Entity target, bool transitive) const {
        Requiring<R> filtered(view_.state->storage());
        filtered.view_ = {filtered.view_.state, view_.since, view_.filters};
        filtered.view_.want({&detail::relation_info<R>(), target, transitive});
        return filtered;
    }

    /// The guards that are in force while a query iterates.
    struct Scope {
        detail::Storage::Freeze freeze;
        DefaultFloatMode float_mode = {};
    };

    Scope start() const {
        view_.state->check_uses();
        return {detail::Storage::Freeze(view_.state->storage())};
    }

    detail::QueryView view_;
};

}  // namespace shoal
