#pragma once

#include <shoal/ecs/detail/signature.hpp>
#include <shoal/ecs/detail/structural_changes.hpp>

namespace shoal::detail {

template <class T>
T* array_of(const Storage& storage, const RowRange& range) {
    if constexpr (is_sparse<T>)
        return reinterpret_cast<T*>(storage.sparse_column(type_info<T>)->chunk(range.chunk.id()).values) + range.first;
    return reinterpret_cast<T*>(range.chunk.array(range.chunk.archetype->layouts.find(type_info<T>)->values)) +
           range.first;
}

/// The typed half of World::spawn_many. `Values` are the components that are not tags.
template <class F, class... Values>
void spawn_values(StructuralChanges& structural, TypeList types, std::size_t count, F& prepare,
                  Types<Values...> /*values*/) {
    constexpr bool plain = std::is_invocable_v<F&, std::size_t, Values&...>;
    constexpr bool fits = plain || std::is_invocable_v<F&, std::size_t, Entity, Values&...>;
    using Arguments = std::conditional_t<plain, Types<std::size_t, Values&...>, Types<std::size_t, Entity, Values&...>>;
    static_assert(!fits || !copies_a_writable<F, is_writable_reference<Values&>...>(Arguments()),
                  "The function takes a copy of a component, so the write would be lost. Take T&");
    static_assert(fits,
                  "The function must take an index, an Entity (if it likes), then T& for each component that is not a "
                  "tag, in order");

    std::size_t done = 0;
    // Calls `visit(index, row, values...)` for each row. The arrays are passed as parameters so that they stay in
    // registers.
    const auto each_row = [&](const RowRange& range, const auto& visit) {
        [&, first = done, rows = std::size_t{range.count}](Values*... arrays) {
            for (std::size_t row = 0; row < rows; ++row) visit(first + row, row, arrays[row]...);
        }(array_of<Values>(structural.storage(), range)...);
        done += range.count;
    };

    if constexpr (plain && (std::is_trivially_copyable_v<Values> && ...)) {
        // Constructs and prepares each row in one pass, so that a default which `prepare` overwrites is never stored.
        const auto make = [&](std::size_t index, std::size_t /*row*/, Values&... memory) {
            [&](Values... values) {
                prepare(index, values...);
                (move_into(&memory, values), ...);
            }(Values()...);
        };
        structural.spawn_many(
            types, count, [&](const RowRange& range) { each_row(range, make); }, [](const RowRange& /*range*/) {});
    } else if constexpr (fits) {
        const auto construct = [&]([[maybe_unused]] const RowRange& range) noexcept {
            (std::uninitialized_value_construct_n(array_of<Values>(structural.storage(), range), range.count), ...);
        };
        structural.spawn_many(types, count, construct, [&](const RowRange& range) {
            each_row(range, [&, entities = range.entities()](std::size_t index, std::size_t row, Values&... values) {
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
void spawn_many(StructuralChanges& structural, std::size_t count, F& prepare) {
    constexpr bool suitable = ((is_tag<Components> || (stride_of(type_info<Components>) > 0 &&
                                                       std::is_default_constructible_v<Components>)) &&
                               ...);
    static_assert(suitable,
                  "spawn_many() needs components with a default value for each entity. For shared, chunk and other "
                  "ones, instantiate a prefab");
    if constexpr (suitable) {
        using Values =
            decltype((Types<>{} + ... + std::conditional_t<is_tag<Components>, Types<>, Types<Components>>{}));
        spawn_values(structural, spawn_list<Components...>(), count, prepare, Values{});
    }
}

}  // namespace shoal::detail
