#pragma once

#include <shoal/ecs/detail/fetch.hpp>
#include <shoal/ecs/detail/query_state.hpp>
#include <shoal/ecs/terms.hpp>

namespace shoal::detail {

/// A Term as a type, so that lists of them can be joined.
template <Term::Match match, Term::Fetch fetch, class... Ts>
struct Leaf {
    static constexpr Term term{match, fetch, type_list<Ts...>};
    static constexpr bool writes = fetch == Term::Fetch::write;
    /// Whether it can tell the rows of one chunk apart.
    static constexpr bool masks = term.heeds_switches() && (is_enableable<Ts> || ...);

    static void validate() {
        if constexpr (match == Term::Match::present) {
            (enableable_info<Ts>(), ...);
        } else if constexpr (writes) {
            (accessed_info<Ts>(), ...);
        } else {
            (component_info<Ts>(), ...);
        }
    }
};

template <Term::Match match, class... Ts>
struct Filter {
    using Leaves = Types<Leaf<match, Term::Fetch::nothing, Ts...>>;
    using Fetches = Types<>;
};

template <Term::Match match, class T, template <class> class Fetch>
struct Fetched {
    static constexpr bool writes = !std::is_const_v<T> && (match == Term::Match::present || !is_tag<T>);
    using Leaves = Types<Leaf<match, writes ? Term::Fetch::write : Term::Fetch::read, T>>;
    using Fetches = Types<Fetch<std::remove_reference_t<T>>>;
};

/// The `Leaves` that a term is matched by, and the `Fetches` that it passes.
template <class T>
struct TermTraits : Fetched<Term::Match::all, T, FetchRequired> {};

template <class... Terms>
using LeavesOf = decltype((Types<>{} + ... + typename TermTraits<Terms>::Leaves{}));

template <class... Terms>
using FetchesOf = decltype((Types<>{} + ... + typename TermTraits<Terms>::Fetches{}));

template <class T>
    requires(is_tag<std::remove_const_t<T>> && !IsAspect<T>)
struct TermTraits<T> : Filter<Term::Match::all, T> {};

template <class... Ts>
struct TermTraits<With<Ts...>> : Filter<Term::Match::all, Ts...> {};

template <class... Ts>
struct TermTraits<Without<Ts...>> : Filter<Term::Match::none, Ts...> {};

template <class... Ts>
struct TermTraits<AnyOf<Ts...>> : Filter<Term::Match::any, Ts...> {};

template <class... Ts>
struct TermTraits<Including<Ts...>> : Filter<Term::Match::optional, Ts...> {};

template <class... Ts>
struct TermTraits<Changed<Ts...>> : Filter<Term::Match::changed, Ts...> {};

template <class T>
struct TermTraits<Optional<T>> : Fetched<Term::Match::optional, T, FetchOptional> {};

template <class T>
struct TermTraits<Toggle<T>> : Fetched<Term::Match::present, T, FetchToggle> {};

template <class... Terms>
struct TermTraits<Aspect<Terms...>> {
    using Leaves = LeavesOf<Terms...>;
    using Fetches = FetchesOf<Terms...>;
};

template <IsAspect T>
struct TermTraits<T> {
    using Leaves = LeavesOf<typename T::ShoalTerms>;
    using Fetches = Types<FetchAspect<T, FetchesOf<typename T::ShoalTerms>>>;
};

/// What a term passes, for finding one that is passed twice.
template <class T>
struct Passed {
    using Type = std::remove_const_t<T>;
};

template <class T>
struct Passed<Optional<T>> : Passed<T> {};

template <class Leaves>
struct TermList;

template <class... Leaves>
struct TermList<Types<Leaves...>> {
    static constexpr std::array<Term, sizeof...(Leaves)> terms{Leaves::term...};
    static constexpr bool writes = (Leaves::writes || ...);
    static constexpr bool masks = (Leaves::masks || ...);

    static void validate() { (Leaves::validate(), ...); }
};

}  // namespace shoal::detail
