#pragma once

#include <shoal/ecs/detail/editor.hpp>
#include <shoal/ecs/detail/signature.hpp>

namespace shoal::detail {

template <class T>
T* array_of(const Run& run) {
    return reinterpret_cast<T*>(run.chunk.array(run.chunk.archetype->sites.find(type_info<T>)->values)) + run.first;
}

/// The typed half of World::spawn_many. `Values` are the components that are not tags.
template <class F, class... Values>
void spawn_values(Editor& editor, TypeList types, std::size_t count, F& prepare, Types<Values...> /*values*/) {
    constexpr bool plain = std::is_invocable_v<F&, std::size_t, Values&...>;
    constexpr bool fits = plain || std::is_invocable_v<F&, std::size_t, Entity, Values&...>;
    using Arguments = std::conditional_t<plain, Types<std::size_t, Values&...>, Types<std::size_t, Entity, Values&...>>;
    static_assert(!fits || !copies_a_writable<F, is_writable_reference<Values&>...>(Arguments()),
                  "The function takes a copy of a component, so the write would be lost. Take T&");
    static_assert(fits,
                  "The function must take an index, an Entity (if it likes), then T& for each component that is not a "
                  "tag, in order");

    std::size_t done = 0;
    // `visit(index, row, values...)`, with the arrays in registers.
    const auto each_row = [&](const Run& run, const auto& visit) {
        [&, first = done, rows = std::size_t{run.count}](Values*... arrays) {
            for (std::size_t row = 0; row < rows; ++row) visit(first + row, row, arrays[row]...);
        }(array_of<Values>(run)...);
        done += run.count;
    };

    if constexpr (plain && (std::is_trivially_copyable_v<Values> && ...)) {
        // In one pass, so that a default which `prepare` overwrites is never stored.
        const auto make = [&](std::size_t index, std::size_t /*row*/, Values&... memory) {
            [&](Values... values) {
                prepare(index, values...);
                (move_into(&memory, values), ...);
            }(Values()...);
        };
        editor.spawn_many(types, count, [&](const Run& run) { each_row(run, make); }, [](const Run& /*run*/) {});
    } else if constexpr (fits) {
        const auto construct = [](const Run& run) noexcept {
            (std::uninitialized_value_construct_n(array_of<Values>(run), run.count), ...);
        };
        editor.spawn_many(types, count, construct, [&](const Run& run) {
            each_row(run, [&, entities = run.entities()](std::size_t index, std::size_t row, Values&... values) {
                if constexpr (plain) {
                    prepare(index, values...);
                } else {
                    prepare(index, entities[row], values...);
                }
            });
        });
    }
}

template <class... Components, class F>
void spawn_many(Editor& editor, std::size_t count, F& prepare) {
    constexpr bool suitable = ((is_tag<Components> || (stride_of(type_info<Components>) > 0 &&
                                                       std::is_default_constructible_v<Components>)) &&
                               ...);
    static_assert(suitable,
                  "spawn_many() needs components with a default value for each entity. For shared, chunk and other "
                  "ones, instantiate a prefab");
    if constexpr (suitable) {
        using Values =
            decltype((Types<>{} + ... + std::conditional_t<is_tag<Components>, Types<>, Types<Components>>{}));
        spawn_values(editor, spawn_list<Components...>(), count, prepare, Values{});
    }
}

}  // namespace shoal::detail
