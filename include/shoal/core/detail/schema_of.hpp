#pragma once

#include <shoal/core/detail/aggregates.hpp>
#include <shoal/core/schema.hpp>

#include <array>
#include <string>
#include <type_traits>
#include <vector>

// Each reflected type has an overload of shoal_schema that takes its SchemaTag. Argument-dependent look-up finds those
// in this namespace and in the type's own, wherever they were declared before the point of use.
namespace shoal::detail {

template <class T>
struct SchemaTag {};

template <class T>
concept HasSchema = requires { shoal_schema(SchemaTag<T>{}); };

template <class T>
const Schema& find_schema() {
    static_assert(HasSchema<T>, "This field's type is not reflected: add SHOAL_REFLECT beside it, or leave it out");
    if constexpr (HasSchema<T>) return shoal_schema(SchemaTag<T>{});
}

constexpr std::string_view without_namespaces(std::string_view name) {
    return name.substr(name.substr(0, name.find('<')).rfind(':') + 1);
}

template <class T>
constexpr Schema number_schema(std::string_view enum_name = {}, std::span<const Enumerator> enumerators = {}) {
    if constexpr (std::is_enum_v<T>) return number_schema<std::underlying_type_t<T>>(enum_name, enumerators);
    // Plain char is signed on some platforms only, so it counts as unsigned on all.
    return {.kind = std::is_same_v<T, bool>                           ? Schema::Kind::boolean
                    : std::is_floating_point_v<T>                     ? Schema::Kind::real
                    : std::is_signed_v<T> && !std::is_same_v<T, char> ? Schema::Kind::integer
                                                                      : Schema::Kind::natural,
            .size = sizeof(T),
            .enumerators = enumerators,
            .enum_name = without_namespaces(enum_name)};
}

template <class T>
    requires((std::is_arithmetic_v<T> || std::is_enum_v<T>) && sizeof(T) <= 8)
const Schema& shoal_schema(SchemaTag<T> /*tag*/) {
    static constexpr Schema schema = number_schema<T>();
    return schema;
}

inline const Schema& shoal_schema(SchemaTag<std::string> /*tag*/) {
    static constexpr Schema schema{.kind = Schema::Kind::string, .size = sizeof(std::string)};
    return schema;
}

/// The schema of a fixed-size array: a type that is nothing but N values of T, one after another.
template <class List, class T, std::size_t N>
const Schema& fixed_list_schema() {
    static_assert(sizeof(List) == N * sizeof(T));
    static constexpr Schema schema{.kind = Schema::Kind::list,
                                   .size = sizeof(List),
                                   .element = &find_schema<T>,
                                   .elements = [](const void* list) { return Schema::Elements{list, N}; },
                                   .length = N};
    return schema;
}

template <HasSchema T, std::size_t N>
const Schema& shoal_schema(SchemaTag<T[N]> /*tag*/) {
    return fixed_list_schema<T[N], T, N>();
}

template <HasSchema T, std::size_t N>
const Schema& shoal_schema(SchemaTag<std::array<T, N>> /*tag*/) {
    return fixed_list_schema<std::array<T, N>, T, N>();
}

template <class List>
constexpr auto resizer_of() -> void (*)(void*, std::size_t) {
    if constexpr (std::is_default_constructible_v<typename List::value_type>) {
        return [](void* list, std::size_t count) { static_cast<List*>(list)->resize(count); };
    } else {
        return nullptr;
    }
}

/// The schema of a dynamic array: a type with `data()`, `size()` and `resize()`.
template <class List>
const Schema& growing_list_schema() {
    static constexpr Schema schema{.kind = Schema::Kind::list,
                                   .size = sizeof(List),
                                   .element = &find_schema<typename List::value_type>,
                                   .elements =
                                       [](const void* value) {
                                           const List& list = *static_cast<const List*>(value);
                                           return Schema::Elements{list.data(), list.size()};
                                       },
                                   .resize = resizer_of<List>()};
    return schema;
}

template <HasSchema T>
    requires(!std::is_same_v<T, bool>)
const Schema& shoal_schema(SchemaTag<std::vector<T>> /*tag*/) {
    return growing_list_schema<std::vector<T>>();
}

/// A Field that keeps, for compile-time checks, the class that declares the member and the member's type.
template <class Declarer, class Type>
struct TypedField : Field {};

template <class Declarer, class Type>
TypedField<Declarer, Type> typed_field(Type Declarer::* member);

template <class Owner, auto Member>
constexpr decltype(typed_field(Member)) field(std::string_view name) {
    using Type = std::remove_cvref_t<decltype(std::declval<Owner&>().*Member)>;
    return {{name, &find_schema<Type>,
             [](const void* owner) -> const void* { return &(static_cast<const Owner*>(owner)->*Member); }}};
}

/// Whether T declares, with `shoal_partial` or `shoal_transient`, that SHOAL_REFLECT may leave fields out.
template <class T>
concept MayBePartial = requires { requires T::shoal_partial; } || requires { requires T::shoal_transient; };

/// The fields that SHOAL_REFLECT names.
template <std::size_t count>
struct FieldList {
    std::array<Field, count> fields;
    /// Whether the type is too large to consist of the named fields alone, however they are padded.
    bool leaves_bytes_over;
    /// Whether a structured binding can take the type apart, provided that the named fields are all of its fields.
    bool bindable;
};

/// Gathers the fields that SHOAL_REFLECT names. The macro puts a comma before every field, so a null opens the list.
template <class T, class... Declarers, class... Types>
constexpr FieldList<sizeof...(Types)> field_list(std::nullptr_t, TypedField<Declarers, Types>... fields) {
    constexpr std::size_t most_bytes = (0 + ... + ((sizeof(Types) + alignof(T) - 1) / alignof(T) * alignof(T)));
    constexpr bool in_one_class = []<class First = void, class... Rest>(std::type_identity<First> = {},
                                                                        std::type_identity<Rest>...) {
        return (std::is_same_v<First, Rest> && ...);
    }(std::type_identity<Declarers>()...);
    return {{fields...},
            !std::is_empty_v<T> && !std::is_polymorphic_v<T> && sizeof(T) > most_bytes,
            in_one_class && !std::is_union_v<T> && !TupleLike<T>};
}

template <class T>
constexpr Schema record_schema(std::string_view name, std::span<const Field> fields) {
    return {.size = sizeof(T), .name = without_namespaces(name), .fields = fields, .partial = MayBePartial<T>};
}

}  // namespace shoal::detail

// The body of SHOAL_REFLECT. `entry` is the address of the type's TypeRegistration, which is instantiated just by being
// mentioned.
//
// A field that SHOAL_REFLECT leaves out shows in one of three ways. A plain struct takes one more `{}` than there are
// names. A type with constructors is mostly too large for the named fields. Where the forgotten one is small enough to
// pass for padding, the structured binding has too few names, and the compiler quotes its line.
#define SHOAL_DETAIL_REFLECT(entry, Type, ...)                                                                        \
    [[maybe_unused]] inline const ::shoal::Schema& shoal_schema(::shoal::detail::SchemaTag<Type>) {                   \
        using ShoalOwner [[maybe_unused]] = Type;                                                                     \
        static constexpr auto shoal_list =                                                                            \
            ::shoal::detail::field_list<Type>(nullptr SHOAL_DETAIL_FIELDS(__VA_ARGS__));                              \
        static constexpr ::shoal::Schema shoal_record =                                                               \
            ::shoal::detail::record_schema<Type>(#Type, shoal_list.fields);                                           \
        constexpr auto shoal_takes_more = []<class ShoalType>([[maybe_unused]] ShoalType* shoal_value) {              \
            constexpr bool shoal_checks = !::shoal::detail::MayBePartial<ShoalType> && !shoal_list.leaves_bytes_over; \
            if constexpr (shoal_checks && std::is_aggregate_v<ShoalType>) {                                           \
                constexpr bool shoal_fits = requires { ShoalType{SHOAL_DETAIL_BLANKS(__VA_ARGS__){}}; };              \
                return std::bool_constant<shoal_fits>();                                                              \
            } else {                                                                                                  \
                __VA_OPT__(if constexpr (shoal_checks && shoal_list.bindable) {                                       \
                    SHOAL_DETAIL_BIND(SHOAL_DETAIL_SCAN64(SHOAL_DETAIL_NAME(__VA_ARGS__)));                           \
                })                                                                                                    \
                return std::false_type();                                                                             \
            }                                                                                                         \
        };                                                                                                            \
        static_assert(!decltype(shoal_takes_more(static_cast<Type*>(nullptr)))::value &&                              \
                          (::shoal::detail::MayBePartial<Type> || !shoal_list.leaves_bytes_over),                     \
                      "SHOAL_REFLECT leaves out a field, which would be neither hashed nor saved. Name it, or give "  \
                      "the type `static constexpr bool shoal_partial = true`");                                       \
        static_cast<void>(entry);                                                                                     \
        return shoal_record;                                                                                          \
    }                                                                                                                 \
    static_assert(::shoal::detail::HasSchema<Type>,                                                                   \
                  "Write SHOAL_REFLECT right after its type, inside the namespace of that type")

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration.
#define SHOAL_DETAIL_BIND(...) \
    [[maybe_unused]] auto& [__VA_ARGS__] = *shoal_value /* SHOAL_REFLECT leaves out a field: see shoal_partial */
// NOLINTEND(bugprone-macro-parentheses)

// SHOAL_REFLECT without the entry in the TypeRegistry, for the types of headers that every user includes. Each entry
// would be compiled again in every file.
#define SHOAL_DETAIL_DESCRIBE(...) SHOAL_DETAIL_REFLECT(nullptr, __VA_ARGS__)

// The macros below loop over their arguments. Each rescan by SHOAL_DETAIL_SCAN peels one name off the list.
#define SHOAL_DETAIL_FIELDS(...) __VA_OPT__(SHOAL_DETAIL_SCAN64(SHOAL_DETAIL_FIELD(__VA_ARGS__)))
#define SHOAL_DETAIL_FIELD(name, ...)                              \
    , ::shoal::detail::field<ShoalOwner, &ShoalOwner::name>(#name) \
          __VA_OPT__(SHOAL_DETAIL_NEXT SHOAL_DETAIL_CALL(__VA_ARGS__))
#define SHOAL_DETAIL_NEXT() SHOAL_DETAIL_FIELD
#define SHOAL_DETAIL_BLANKS(...) __VA_OPT__(SHOAL_DETAIL_SCAN64(SHOAL_DETAIL_BLANK(__VA_ARGS__)))
#define SHOAL_DETAIL_BLANK(name, ...) {}, __VA_OPT__(SHOAL_DETAIL_NEXT_BLANK SHOAL_DETAIL_CALL(__VA_ARGS__))
#define SHOAL_DETAIL_NEXT_BLANK() SHOAL_DETAIL_BLANK
#define SHOAL_DETAIL_NAME(name, ...) \
    shoal_field_##name __VA_OPT__(, SHOAL_DETAIL_NEXT_NAME SHOAL_DETAIL_CALL(__VA_ARGS__))
#define SHOAL_DETAIL_NEXT_NAME() SHOAL_DETAIL_NAME
#define SHOAL_DETAIL_ENUMERATORS(...) SHOAL_DETAIL_SCAN64(SHOAL_DETAIL_ENUMERATOR(__VA_ARGS__))
#define SHOAL_DETAIL_ENUMERATOR(name, ...)                                   \
    ::shoal::Enumerator{#name, static_cast<std::int64_t>(ShoalOwner::name)}, \
        __VA_OPT__(SHOAL_DETAIL_NEXT_ENUMERATOR SHOAL_DETAIL_CALL(__VA_ARGS__))
#define SHOAL_DETAIL_NEXT_ENUMERATOR() SHOAL_DETAIL_ENUMERATOR
#define SHOAL_DETAIL_CALL ()
#define SHOAL_DETAIL_SCAN64(...) \
    SHOAL_DETAIL_SCAN16(SHOAL_DETAIL_SCAN16(SHOAL_DETAIL_SCAN16(SHOAL_DETAIL_SCAN16(__VA_ARGS__))))
#define SHOAL_DETAIL_SCAN16(...) \
    SHOAL_DETAIL_SCAN4(SHOAL_DETAIL_SCAN4(SHOAL_DETAIL_SCAN4(SHOAL_DETAIL_SCAN4(__VA_ARGS__))))
#define SHOAL_DETAIL_SCAN4(...) SHOAL_DETAIL_SCAN(SHOAL_DETAIL_SCAN(SHOAL_DETAIL_SCAN(__VA_ARGS__)))
#define SHOAL_DETAIL_SCAN(...) __VA_ARGS__
