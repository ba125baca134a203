#pragma once

#include <shoal/ecs/detail/fetch.hpp>
#include <shoal/ecs/detail/query_state.hpp>
#include <shoal/ecs/terms.hpp>

namespace shoal::detail {

/// A query Term as a type, so that lists of terms can be joined at compile time.
template <Term::Match match, Term::Fetch fetch, class... Ts>
struct StaticTerm {
    static constexpr Term term{match, fetch, type_list<Ts...>};
    static constexpr bool writes = fetch == Term::Fetch::write;
    /// Whether the term can match some rows of a chunk and not others, through enable bits or sparse columns.
    static constexpr bool masks = (term.masks_by(type_info<std::remove_cvref_t<Ts>>) || ...);

    static void validate() {
        if constexpr (match == Term::Match::present) {
            (enableable_info<Ts>(), ...);
        } else if constexpr (writes && !(is_relation<Ts> || ...)) {
            (accessed_info<Ts>(), ...);
        } else {
            (component_info<Ts>(), ...);
        }
    }
};

template <Term::Match match, class... Ts>
struct Filter {
    using StaticTerms = Types<StaticTerm<match, Term::Fetch::nothing, Ts...>>;
    using Fetches = Types<>;
};

template <Term::Match match, class T, template <class> class Fetch>
struct Fetched {
    static_assert(!is_relation<T>, "A relation has a value for each pair: ask for PairsOf<R>, or filter by With<R>");
    static constexpr bool writes = !std::is_const_v<T> && (match == Term::Match::present || !is_tag<T>);
    using StaticTerms = Types<StaticTerm<match, writes ? Term::Fetch::write : Term::Fetch::read, T>>;
    using Fetches = Types<Fetch<std::remove_reference_t<T>>>;
};

/// Translates one term of a Query into the `StaticTerms` that decide a match, and the `Fetches` that make the
/// function's arguments.
template <class T>
struct TermTraits : Fetched<Term::Match::all, T, FetchRequired> {};

template <class... Terms>
using StaticTermsOf = decltype((Types<>{} + ... + typename TermTraits<Terms>::StaticTerms{}));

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

template <Term::Match match, class R, class... OfTarget>
struct FetchedPairs {
    static constexpr bool writes = !std::is_const_v<R> && !is_tag<R>;
    static_assert(!writes || !relation_info<R>().rules.symmetric,
                  "Both entities of a symmetric pair share its value, so a query can only read it. Ask for "
                  "PairsOf<const R>, and write through related()");
    static_assert((std::is_const_v<OfTarget> && ...),
                  "PairsOf only reads the components of targets, since sources may share a target. Ask for const T");

    using StaticTerms = Types<StaticTerm<match, writes ? Term::Fetch::write : Term::Fetch::read, R>,
                              StaticTerm<Term::Match::of_target, Term::Fetch::read, OfTarget...>>;
    using Fetches = Types<FetchPairs<PairsOf<R, OfTarget...>, match == Term::Match::optional>>;
};

template <class R, class... OfTarget>
struct TermTraits<PairsOf<R, OfTarget...>> : FetchedPairs<Term::Match::all, R, OfTarget...> {};

template <class R, class... OfTarget>
struct TermTraits<Optional<PairsOf<R, OfTarget...>>> : FetchedPairs<Term::Match::optional, R, OfTarget...> {};

template <class... Terms>
struct TermTraits<Aspect<Terms...>> {
    using StaticTerms = StaticTermsOf<Terms...>;
    using Fetches = FetchesOf<Terms...>;
};

template <IsAspect T>
struct TermTraits<T> {
    using StaticTerms = StaticTermsOf<typename T::ShoalTerms>;
    using Fetches = Types<FetchAspect<T, FetchesOf<typename T::ShoalTerms>>>;
};

/// The component that a term passes to the function, for finding one that a query names twice.
template <class T>
struct Passed {
    using Type = std::remove_const_t<T>;
};

template <class T>
struct Passed<Optional<T>> : Passed<T> {};

template <class StaticTerms>
struct TermList;

template <class... StaticTerms>
struct TermList<Types<StaticTerms...>> {
    static constexpr std::array<Term, sizeof...(StaticTerms)> terms{StaticTerms::term...};
    static constexpr bool writes = (StaticTerms::writes || ...);
    static constexpr bool masks = (StaticTerms::masks || ...);

    static void validate() { (StaticTerms::validate(), ...); }
};

}  // namespace shoal::detail
