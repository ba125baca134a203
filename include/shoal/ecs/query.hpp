#pragma once

#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/iteration.hpp>
#include <shoal/ecs/terms.hpp>

#include <cstdint>

namespace shoal {

class World;

/// The entities that match a list of terms. A term is a component to write (`Position`), one to read
/// (`const Velocity`), a tag, or one of `With`, `Without`, `AnyOf` and `Optional`.
///
/// A query is a handle to a cache that its world keeps up to date: cheap to copy, and valid as long as the world. Its
/// order follows from the world's history alone. While it iterates, a structural change fails a check.
template <class... Terms>
class Query {
public:
    /// The fewest entities that are worth handing to another thread, for a light function.
    static constexpr std::size_t default_batch = 2048;

    /// Calls `function([Entity,] components...)` for each entity. Tags and filters are not passed.
    template <class F>
    void each(F&& function) const {
        const detail::Storage::Freeze freeze = start();
        Iteration::by_entity(*state_, 0, SIZE_MAX, function);
    }

    /// Calls `function([Chunk,] spans...)` for each chunk. Each span starts on a 64-byte boundary, and its memory is
    /// padded to one.
    template <class F>
    void each_chunk(F&& function) const {
        const detail::Storage::Freeze freeze = start();
        Iteration::by_chunk(*state_, 0, SIZE_MAX, function);
    }

    /// Like `each`, on all threads of the world's JobSystem at once; returns when all is done. A thread takes whole
    /// chunks, about `batch` entities or more at a time, so a small query runs inline.
    template <class F>
    void par_each(const F& function, std::size_t batch = default_batch) const {
        const detail::Storage::Freeze freeze = start();
        state_->in_parallel(
            batch, [&](std::size_t begin, std::size_t end) { Iteration::by_entity(*state_, begin, end, function); });
    }

    /// Like `each_chunk`, in parallel as `par_each` is.
    template <class F>
    void par_each_chunk(const F& function, std::size_t batch = default_batch) const {
        const detail::Storage::Freeze freeze = start();
        state_->in_parallel(
            batch, [&](std::size_t begin, std::size_t end) { Iteration::by_chunk(*state_, begin, end, function); });
    }

    std::size_t count() const { return state_->count(); }
    bool empty() const { return state_->empty(); }

private:
    friend class World;
    using Iteration = detail::Iteration<detail::Fetches<Terms...>>;
    static_assert(Iteration::all_distinct, "A query names one component twice");

    explicit Query(const detail::Storage& storage)
        : state_(&detail::QueryState::of(storage, detail::term_list<Terms...>)) {}

    detail::Storage::Freeze start() const {
        state_->check_uses();
        return detail::Storage::Freeze(state_->storage());
    }

    const detail::QueryState* state_;
};

}  // namespace shoal
