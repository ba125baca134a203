#pragma once

#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/term_traits.hpp>

#include <utility>

namespace shoal::detail {

template <class Fetched>
struct Iteration;

/// The loops of a query. They are all that is compiled for each user's function; the Cursor does the rest.
template <class... Fetch>
struct Iteration<Types<Fetch...>> {
    static constexpr bool all_distinct = distinct<std::remove_const_t<typename Fetch::Component>...>;

    template <class F>
    static void by_entity(const QueryState& query, std::size_t begin, std::size_t end, F& function) {
        constexpr bool plain = std::is_invocable_v<F&, typename Fetch::Element...>;
        static_assert(plain || std::is_invocable_v<F&, Entity, typename Fetch::Element...>,
                      "The function must take an Entity (if it likes), then each component of the query in order: "
                      "T& for T, const T& for const T, a pointer for Optional, and nothing for a tag or a filter");
        walk(Cursor(query, begin, end, true), [&](const Cursor& cursor, typename Fetch::Component*... arrays) {
            const std::span<const Entity> entities = cursor.entities();
            for (std::size_t row = 0; row < entities.size(); ++row) {
                if constexpr (plain) {
                    function(Fetch::element(arrays, row)...);
                } else if constexpr (std::is_invocable_v<F&, Entity, typename Fetch::Element...>) {
                    function(entities[row], Fetch::element(arrays, row)...);
                }
            }
        });
    }

    template <class F>
    static void by_chunk(const QueryState& query, std::size_t begin, std::size_t end, F& function) {
        constexpr bool plain = std::is_invocable_v<F&, std::span<typename Fetch::Component>...>;
        static_assert(plain || std::is_invocable_v<F&, Chunk, std::span<typename Fetch::Component>...>,
                      "The function must take a Chunk (if it likes), then a std::span for each component of the query "
                      "in order, const where the query says const, and nothing for a tag or a filter");
        walk(Cursor(query, begin, end, false), [&](const Cursor& cursor, typename Fetch::Component*... arrays) {
            const Chunk chunk{cursor.entities(), cursor.first()};
            if constexpr (plain) {
                function(Fetch::chunk(arrays, chunk.size())...);
            } else if constexpr (std::is_invocable_v<F&, Chunk, std::span<typename Fetch::Component>...>) {
                function(chunk, Fetch::chunk(arrays, chunk.size())...);
            }
        });
    }

private:
    template <class Step>
    static void walk(Cursor cursor, const Step& step) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            void* arrays[sizeof...(Fetch) + 1];
            while (cursor.next(arrays)) step(cursor, static_cast<typename Fetch::Component*>(arrays[I])...);
        }(std::index_sequence_for<Fetch...>{});
    }
};

}  // namespace shoal::detail
