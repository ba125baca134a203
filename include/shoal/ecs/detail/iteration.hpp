#pragma once

#include <shoal/ecs/detail/query_cursor.hpp>
#include <shoal/ecs/detail/signature.hpp>
#include <shoal/ecs/detail/term_traits.hpp>

namespace shoal::detail {

/// Lets a function take a temporary by reference. The temporary lasts until the end of the calling expression.
template <class T>
T& as_lvalue(T&& value) {
    return *std::addressof(value);
}

template <class Terms, std::size_t width, class Placed>
struct Iteration;

/// The inner loops of a query. They are all that is instantiated for each user's function; the QueryCursor, compiled
/// once, does the rest.
template <class Terms, std::size_t width, class... Fetch>
struct Iteration<Terms, width, Types<Fetch...>> {
    template <class F>
    static void by_entity(const QueryView& view, std::size_t begin, std::size_t end, F& function) {
        constexpr bool plain = std::is_invocable_v<F&, typename Fetch::Element&...>;
        constexpr bool fits = plain || std::is_invocable_v<F&, Entity, typename Fetch::Element&...>;
        static_assert(fits,
                      "The function must take an Entity (if it likes), then each component of the query in order: "
                      "T& for T, const T& for const T, a pointer for Optional, and nothing for a tag or a filter");
        using Arguments =
            std::conditional_t<plain, Types<typename Fetch::Element&...>, Types<Entity, typename Fetch::Element&...>>;
        static_assert(!fits || !copies_a_writable<F, is_writable_reference<typename Fetch::Element>...>(Arguments()),
                      "The function takes a copy of a component that the query writes, so the write would be lost. "
                      "Take T&, or ask the query for const T");
        walk(QueryCursor(view, begin, end, true), [&](const Chunk& chunk, [[maybe_unused]] const Arrays arrays) {
            const std::span<const Entity> entities = chunk.entities;
            const auto visit = [&]([[maybe_unused]] std::size_t row) {
                if constexpr (plain) {
                    function(as_lvalue(Fetch::element(arrays.data(), row))...);
                } else if constexpr (fits) {
                    function(entities[row], as_lvalue(Fetch::element(arrays.data(), row))...);
                }
            };
            if constexpr (Terms::masks) {
                if (!chunk.mask.empty()) return each_masked_row(chunk.mask, visit);
            }
            for (std::size_t row = 0; row < entities.size(); ++row) visit(row);
        });
    }

    template <class F>
    static void by_chunk(const QueryView& view, std::size_t begin, std::size_t end, F& function) {
        constexpr bool plain = std::is_invocable_v<F&, typename Fetch::ChunkArgument...>;
        constexpr bool fits = plain || std::is_invocable_v<F&, Chunk, typename Fetch::ChunkArgument...>;
        static_assert(
            fits,
            "The function must take a Chunk (if it likes), then a std::span for each component of the query "
            "in order, const where the query says const; a reference for a shared or chunk component, "
            "Rows<T> for an aspect, a Toggle, PairsOf or a sparse component, and nothing for a tag or a filter");
        using Arguments = std::conditional_t<plain, Types<typename Fetch::ChunkArgument...>,
                                             Types<Chunk, typename Fetch::ChunkArgument...>>;
        static_assert(
            !fits || !copies_a_writable<F, is_writable_reference<typename Fetch::ChunkArgument>...>(Arguments()),
            "The function takes a copy of a chunk component that the query writes. Take T&");
        static_assert(!(plain && Terms::masks),
                      "A chunk may hold entities whose enableable components are off, or that lack a sparse one: take "
                      "a Chunk as the first "
                      "parameter, and ask it which rows match");
        walk(QueryCursor(view, begin, end, false), [&](const Chunk& chunk, [[maybe_unused]] const Arrays& arrays) {
            if constexpr (plain) {
                function(Fetch::chunk(arrays.data(), chunk.size())...);
            } else if constexpr (fits) {
                function(chunk, Fetch::chunk(arrays.data(), chunk.size())...);
            }
        });
    }

private:
    using Arrays = std::array<void*, width + 1>;

    template <class Step>
    static void walk(QueryCursor&& cursor, const Step& step) {
        for (Arrays arrays{}; cursor.next(arrays.data());) step(cursor.chunk(), arrays);
    }
};

template <class Terms, class... Fetch>
auto iteration_for(Types<Fetch...> fetches)
    -> Iteration<Terms, (0 + ... + Fetch::width), decltype(assign_offsets<0>(Types<>{}, fetches))>;

}  // namespace shoal::detail
