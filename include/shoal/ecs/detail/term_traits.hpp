#pragma once

#include <shoal/ecs/detail/component.hpp>
#include <shoal/ecs/detail/query_state.hpp>
#include <shoal/ecs/terms.hpp>

namespace shoal::detail {

template <class... Ts>
struct Types {};

template <class... A, class... B>
Types<A..., B...> operator+(Types<A...>, Types<B...>);

/// How a required component reaches the user's function.
template <class T>
struct Required {
    using Component = T;
    using Element = T&;

    static T& element(T* array, std::size_t row) { return array[row]; }
    static std::span<T> chunk(T* array, std::size_t rows) { return {array, rows}; }
};

/// How an optional one does.
template <class T>
struct IfPresent {
    using Component = T;
    using Element = T*;

    static T* element(T* array, std::size_t row) { return array ? array + row : nullptr; }
    static std::span<T> chunk(T* array, std::size_t rows) { return {array, array ? rows : 0}; }
};

template <class T>
constexpr Term fetched_term(Term::Match match) {
    const bool writes = !std::is_const_v<T> && !is_tag<std::remove_cvref_t<T>>;
    return {match, writes ? Term::Fetch::write : Term::Fetch::read, component_list<T>};
}

template <Term::Match match, class... Ts>
struct Filter {
    static constexpr Term term{match, Term::Fetch::nothing, component_list<Ts...>};
    using Fetches = Types<>;
};

template <class T>
struct TermTraits {
    static constexpr Term term = fetched_term<T>(Term::Match::all);
    using Fetches = Types<Required<std::remove_reference_t<T>>>;
};

template <class T>
    requires is_tag<std::remove_const_t<T>>
struct TermTraits<T> : Filter<Term::Match::all, T> {};

template <class... Ts>
struct TermTraits<With<Ts...>> : Filter<Term::Match::all, Ts...> {};

template <class... Ts>
struct TermTraits<Without<Ts...>> : Filter<Term::Match::none, Ts...> {};

template <class... Ts>
struct TermTraits<AnyOf<Ts...>> : Filter<Term::Match::any, Ts...> {};

template <class T>
struct TermTraits<Optional<T>> {
    static constexpr Term term = fetched_term<T>(Term::Match::optional);
    using Fetches = Types<IfPresent<T>>;
};

template <class... Terms>
inline constexpr std::array<Term, sizeof...(Terms)> term_list{TermTraits<Terms>::term...};

/// The terms that the user's function receives, in order.
template <class... Terms>
using Fetches = decltype((Types<>{} + ... + typename TermTraits<Terms>::Fetches{}));

}  // namespace shoal::detail
