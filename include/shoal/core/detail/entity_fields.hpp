#pragma once

#include <shoal/core/detail/arity.hpp>
#include <shoal/core/detail/schema_of.hpp>
#include <shoal/core/detail/type_name.hpp>

#include <utility>

namespace shoal {
struct Entity;
}

// Finds the Entity fields of a type that SHOAL_REFLECT has not described: in plain structs, arrays, and the containers,
// optionals, tuples and variants of the standard library. Any other class is *opaque*.
namespace shoal::detail {

/// Hears of each part of a value that is an Entity, or may hold one.
class EntityVisitor {
public:
    virtual void field(const Entity& entity) = 0;
    /// One that must not be changed in place, such as the key of a map.
    virtual void key(const Entity& entity) = 0;
    virtual void reflected(const Schema& schema, const void* value) = 0;
    /// `takes_entity` says that the type can be made from an Entity, and so most likely keeps it.
    virtual void opaque(const void* bytes, std::size_t size, bool takes_entity) = 0;

protected:
    ~EntityVisitor() = default;
};

template <class T, class... Outer>
constexpr bool may_hold_entity();

/// Converts to the types that pass `Test`. The private conversion keeps the compiler from passing over a field of
/// another type and into its first member.
template <class Test>
struct Probe {
    template <class T>
        requires(Test::template passes<T>)
    operator T() const {
        __builtin_unreachable();
    }

private:
    template <class T>
        requires(!Test::template passes<T>)
    operator T() const {
        __builtin_unreachable();
    }
};

template <class... Outer>
struct HoldsNoEntity {
    template <class T>
    static constexpr bool passes = !may_hold_entity<T, Outer...>();
};

struct IsEntity {
    template <class T>
    static constexpr bool passes = std::is_same_v<T, Entity>;
};

/// A structured binding is an error for a struct with a base, or an anonymous union or struct. GCC and Clang
/// spell the name of the last in these two ways.
template <class Owner>
struct CannotBeBound {
    template <class T>
    static constexpr bool passes = std::is_base_of_v<T, Owner> || std::is_union_v<T> ||
                                   type_name<T>().ends_with("<unnamed struct>") || type_name<T>().ends_with(')');
};

struct AnyLvalue {
    template <class T>
    operator T&() const {
        __builtin_unreachable();
    }
};

struct IsAnything {
    template <class T>
    static constexpr bool passes = true;
};

template <std::size_t>
using AnyValue = Probe<IsAnything>;

/// An aggregate's fields are counted with empty braces. Where one has no default value, they are counted with values,
/// which an array would take several of. Parentheses take none for an array, and so show that there is no such field.
template <class T, std::size_t count = 0>
constexpr std::size_t count_by_braces() {
    if constexpr (count < max_arity) {
        if constexpr (Arity<count + 1>::template takes<T>) return count_by_braces<T, count + 1>();
    }
    return Arity<count>::template takes<T, AnyValue<0>> || Arity<count>::template takes<T, AnyLvalue> ? 0 : count;
}

template <class T, class... Values>
constexpr std::size_t count_by_values() {
    constexpr bool takes_more = requires { T{Values()..., AnyValue<0>()}; } ||
                                requires { T{Values()..., AnyLvalue()}; } || requires { T{Values()..., {}}; };
    if constexpr (!takes_more && requires { T{Values()...}; }) {
        return requires { T(Values()...); } ? sizeof...(Values) : 0;
    } else if constexpr (sizeof...(Values) < max_arity) {
        return count_by_values<T, Values..., AnyValue<0>>();
    } else {
        return 0;
    }
}

/// Zero for an aggregate whose fields cannot be counted.
template <class T>
inline constexpr std::size_t field_count = [] {
    if constexpr (count_by_braces<T>() > 0) {
        return count_by_braces<T>();
    } else {
        return count_by_values<T>();
    }
}();

template <class T, class Test, std::size_t place, std::size_t... index>
constexpr bool field_passes(std::index_sequence<index...> /*fields*/) {
    if constexpr (count_by_braces<T>() > 0) {
        return Arity<place>::template takes<T, Probe<Test>>;
    } else {
        return requires { T{std::conditional_t<index == place, Probe<Test>, AnyValue<index>>()...}; };
    }
}

template <class T, class Test>
inline constexpr std::size_t fields_that_pass = []<std::size_t... place>(std::index_sequence<place...>) {
    return (std::size_t{0} + ... + field_passes<T, Test, place>(std::index_sequence<place...>()));
}(std::make_index_sequence<field_count<T>>());

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <class T>
concept PlainStruct = std::is_aggregate_v<T> && std::is_class_v<T> && !TupleLike<T>;

template <class T>
concept Bindable = PlainStruct<T> && (field_count<T> > 0) && fields_that_pass<T, CannotBeBound<T>> == 0;

template <class T>
concept HasElements = !PlainStruct<T> && requires { typename T::value_type; };

template <class T>
concept UniquePointer = requires {
    typename T::deleter_type;
    sizeof(typename T::element_type);
};

template <class T>
concept Variant = requires(const T& value) { value.valueless_by_exception(); };

/// Whether an Entity can be part of a T, or of something that it owns. `Outer` are the types that T is part of, since a
/// type may hold a list of itself. This only asks what would compile, so no type can make it fail.
template <class Qualified, class... Outer>
constexpr bool may_hold_entity() {
    using T = std::remove_cv_t<std::remove_all_extents_t<Qualified>>;
    if constexpr (std::is_same_v<T, Entity>) {
        return true;
    } else if constexpr (!(std::is_class_v<T> || std::is_union_v<T>) || (std::is_same_v<T, Outer> || ...)) {
        return false;
    } else if constexpr (!requires { requires sizeof(T) >= 8 || UniquePointer<T>; }) {
        return false;
    } else if constexpr (PlainStruct<T>) {
        return field_count<T> == 0 || fields_that_pass<T, HoldsNoEntity<T, Outer...>> < field_count<T>;
    } else if constexpr (HasElements<T>) {
        return may_hold_entity<typename T::value_type, T, Outer...>();
    } else if constexpr (UniquePointer<T>) {
        return may_hold_entity<typename T::element_type, T, Outer...>();
    } else if constexpr (TupleLike<T>) {
        return []<std::size_t... index>(std::index_sequence<index...>) {
            return (may_hold_entity<std::tuple_element_t<index, T>, T, Outer...>() || ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>());
    } else {
        return !requires { typename T::element_type; };  // What a shared pointer leads to is no part of the value.
    }
}

template <class T>
constexpr bool takes_entity() {
    if constexpr (PlainStruct<T>) {
        return fields_that_pass<T, IsEntity> > 0;
    } else {
        return std::is_constructible_v<T, const Entity&> && !std::is_constructible_v<T, const IsEntity&>;
    }
}

template <class T>
concept HasKeys = requires { typename T::key_type; };

template <class Part, class Whole>
bool lies_within(const Part& part, const Whole& whole) {
    return reinterpret_cast<std::uintptr_t>(__builtin_addressof(part)) -
               reinterpret_cast<std::uintptr_t>(__builtin_addressof(whole)) <
           sizeof whole;
}

template <bool is_key = false, class T>
void visit_entities(const T& value, EntityVisitor& visitor) {
    if constexpr (std::is_same_v<T, Entity>) {
        is_key ? visitor.key(value) : visitor.field(value);
    } else if constexpr (!may_hold_entity<T>()) {
        return;
    } else if constexpr (Bindable<T>) {
        Arity<field_count<T>>::apply(value, [&](const auto&... fields) {
            // A field of a packed struct arrives as a copy, and a reference leads elsewhere.
            ((lies_within(fields, value) ? visit_entities<is_key>(fields, visitor) : void()), ...);
        });
    } else if constexpr (HasKeys<T> && requires { value.begin()->second, std::declval<typename T::mapped_type&>(); }) {
        for (const auto& entry : value) {
            visit_entities<true>(entry.first, visitor);
            visit_entities<is_key>(entry.second, visitor);
        }
    } else if constexpr (std::is_array_v<T> || (HasElements<T> && requires {
                             requires std::is_lvalue_reference_v<decltype(*value.begin())>;
                             value.end();
                         })) {
        for (const auto& element : value) {
            // A span owns nothing.
            if (std::is_trivially_copyable_v<T> && !lies_within(element, value)) return;
            visit_entities<(is_key || HasKeys<T>)>(element, visitor);
        }
    } else if constexpr (UniquePointer<T> || HasElements<T> ? requires { value ? &*value : nullptr; } : false) {
        if (value) visit_entities<is_key>(*value, visitor);
    } else if constexpr (TupleLike<T> && requires { get<0>(value); }) {
        [&]<std::size_t... index>(std::index_sequence<index...>) {
            const auto unless_reference = [&]<class Element>(std::type_identity<Element>, const auto& element) {
                if constexpr (!std::is_reference_v<Element>) visit_entities<is_key>(element, visitor);
            };
            (unless_reference(std::type_identity<std::tuple_element_t<index, T>>(), get<index>(value)), ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>());
    } else if constexpr (Variant<T>) {
        if (!value.valueless_by_exception())
            visit([&](const auto& held) { visit_entities<is_key>(held, visitor); }, value);
    } else if constexpr (requires { shoal_schema(SchemaTag<T>{}); }) {
        visitor.reflected(shoal_schema(SchemaTag<T>{}), __builtin_addressof(value));
    } else {
        visitor.opaque(const_cast<const std::remove_cv_t<T>*>(__builtin_addressof(value)), sizeof(T),
                       takes_entity<std::remove_cv_t<T>>());
    }
}

using VisitEntities = void (*)(const void* value, EntityVisitor& visitor);

/// Null for a reflected type, whose schema says the same, and for one that can hold no Entity.
template <class T>
constexpr VisitEntities entity_walker() {
    if constexpr (!HasSchema<T>) {
        if constexpr (may_hold_entity<T>()) {
            return [](const void* value, EntityVisitor& visitor) {
                visit_entities(*static_cast<const T*>(value), visitor);
            };
        }
    }
    return nullptr;
}

}  // namespace shoal::detail
