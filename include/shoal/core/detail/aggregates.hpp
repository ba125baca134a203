#pragma once

#include <shoal/core/detail/arity.hpp>
#include <shoal/core/detail/type_name.hpp>

#include <type_traits>
#include <utility>

// Compile-time reflection of plain structs: counts and classifies their fields by asking which initializers a struct
// would take. Unlike a structured binding, asking is never an error.
namespace shoal::detail {

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <class T>
concept PlainStruct = std::is_aggregate_v<T> && std::is_class_v<T> && !TupleLike<T>;

/// An initializer that converts only to the types that pass `Test`. The private conversion keeps the compiler from
/// passing over a field of another type and into its first member. Both conversions take an rvalue, so that they tie
/// with a field's own converting constructor, such as a variant's, which would otherwise answer in their place.
template <class Test>
struct Probe {
    template <class T>
        requires(Test::template passes<T>)
    operator T() && {
        __builtin_unreachable();
    }

private:
    template <class T>
        requires(!Test::template passes<T>)
    operator T() && {
        __builtin_unreachable();
    }
};

struct AnyValue {
    template <class T>
    operator T() const {
        __builtin_unreachable();
    }
};

struct AnyLvalue {
    template <class T>
    operator T&() const {
        __builtin_unreachable();
    }
};

/// A type with no conversions, so only a constructor that takes anything accepts it.
struct Unconvertible {};

// An aggregate's fields are counted with empty braces. Where one has no default value, they are counted with values,
// which an array would take several of. Parentheses take none for an array, and so show that there is no such field.
// AnyLvalue, for a reference, is always tried last: Clang instantiates the copy constructor of any other field for it.

template <class T, std::size_t count = 0>
constexpr std::size_t count_by_braces() {
    if constexpr (requires { requires(count < max_arity) && Arity<count + 1>::template takes<T>; }) {
        return count_by_braces<T, count + 1>();
    } else if constexpr (Arity<count>::template takes<T, AnyValue>) {
        return 0;
    } else {
        return Arity<count>::template takes<T, AnyLvalue> ? 0 : count;
    }
}

template <class T, class... Values>
concept TakesOneMore = requires { T{Values()..., AnyValue()}; } || requires { T{Values()..., {}}; } ||
                       requires { T{Values()..., AnyLvalue()}; };

template <class T, class... Values>
concept TakesJust = requires { T{Values()...}; } && !TakesOneMore<T, Values...>;

template <class T, class... Values>
constexpr std::size_t count_by_values() {
    if constexpr (TakesJust<T, Values...>) {
        return requires { T(Values()...); } ? sizeof...(Values) : 0;
    } else if constexpr (sizeof...(Values) < max_arity) {
        return count_by_values<T, Values..., AnyValue>();
    } else {
        return 0;
    }
}

template <class T>
constexpr std::size_t count_fields() {
    if constexpr (count_by_braces<T>() > 0) {
        return count_by_braces<T>();
    } else {
        return count_by_values<T>();
    }
}

/// The number of fields of an aggregate, with each base class as one. Zero if the fields cannot be counted.
template <class T>
inline constexpr std::size_t field_count = count_fields<T>();

template <class T, class Value, std::size_t place, std::size_t... index>
constexpr bool field_takes(std::index_sequence<index...> /*fields*/) {
    if constexpr (count_by_braces<T>() > 0) {
        return Arity<place>::template takes<T, Value>;
    } else {
        return requires { T{std::conditional_t<index == place, Value, AnyValue>()...}; };
    }
}

template <class T, class Value, std::size_t... place>
constexpr std::size_t count_takers(std::index_sequence<place...> /*fields*/) {
    return (std::size_t{0} + ... + field_takes<T, Value, place>(std::index_sequence<place...>()));
}

/// How many of T's fields are known to have a type that passes `Test`.
template <class T, class Test>
inline constexpr std::size_t fields_that_pass =
    count_takers<T, Probe<Test>>(std::make_index_sequence<field_count<T>>());

/// The Probe test for members that make a structured binding of `Owner` an error: a base class, or an anonymous union
/// or struct. GCC and Clang each spell the name of an anonymous struct in their own way.
template <class Owner>
struct CannotBeBound {
    template <class T>
    static constexpr bool passes =
        std::is_base_of_v<T, Owner> || std::is_union_v<T> ||
        (std::is_class_v<T> && (type_name<T>().ends_with("<unnamed struct>") || type_name<T>().ends_with(')')));
};

/// Whether a structured binding can take T apart. A struct whose first field accepts anything is ruled out, since no
/// probe can tell if that field is a base class.
template <class T>
concept Bindable = PlainStruct<T> && (field_count<T> > 0) && fields_that_pass<T, CannotBeBound<T>> == 0 &&
                   !std::is_constructible_v<T, Unconvertible>;

}  // namespace shoal::detail
