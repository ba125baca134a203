#pragma once

#include <cstddef>

// C++20 can count the fields of an aggregate by how many initializers it takes, and name them with a structured
// binding. Neither list can be made from a parameter pack, so each length is spelt out.
namespace shoal::detail {

inline constexpr std::size_t max_arity = 32;

/// `takes<T, Next...>` says whether T can be initialized from `count` empty braces and then values of `Next`. Braces,
/// unlike values, count an array as one field. `apply` passes the fields of a T that has `count` of them to a function.
template <std::size_t count>
struct Arity;

template <>
struct Arity<0> {
    template <class T, class... Next>
    static constexpr bool takes = requires { T{Next()...}; };
};

#define SHOAL_DETAIL_TIMES_1(item) item(1)
#define SHOAL_DETAIL_TIMES_2(item) SHOAL_DETAIL_TIMES_1(item), item(2)
#define SHOAL_DETAIL_TIMES_3(item) SHOAL_DETAIL_TIMES_2(item), item(3)
#define SHOAL_DETAIL_TIMES_4(item) SHOAL_DETAIL_TIMES_3(item), item(4)
#define SHOAL_DETAIL_TIMES_5(item) SHOAL_DETAIL_TIMES_4(item), item(5)
#define SHOAL_DETAIL_TIMES_6(item) SHOAL_DETAIL_TIMES_5(item), item(6)
#define SHOAL_DETAIL_TIMES_7(item) SHOAL_DETAIL_TIMES_6(item), item(7)
#define SHOAL_DETAIL_TIMES_8(item) SHOAL_DETAIL_TIMES_7(item), item(8)
#define SHOAL_DETAIL_TIMES_9(item) SHOAL_DETAIL_TIMES_8(item), item(9)
#define SHOAL_DETAIL_TIMES_10(item) SHOAL_DETAIL_TIMES_9(item), item(10)
#define SHOAL_DETAIL_TIMES_11(item) SHOAL_DETAIL_TIMES_10(item), item(11)
#define SHOAL_DETAIL_TIMES_12(item) SHOAL_DETAIL_TIMES_11(item), item(12)
#define SHOAL_DETAIL_TIMES_13(item) SHOAL_DETAIL_TIMES_12(item), item(13)
#define SHOAL_DETAIL_TIMES_14(item) SHOAL_DETAIL_TIMES_13(item), item(14)
#define SHOAL_DETAIL_TIMES_15(item) SHOAL_DETAIL_TIMES_14(item), item(15)
#define SHOAL_DETAIL_TIMES_16(item) SHOAL_DETAIL_TIMES_15(item), item(16)
#define SHOAL_DETAIL_TIMES_17(item) SHOAL_DETAIL_TIMES_16(item), item(17)
#define SHOAL_DETAIL_TIMES_18(item) SHOAL_DETAIL_TIMES_17(item), item(18)
#define SHOAL_DETAIL_TIMES_19(item) SHOAL_DETAIL_TIMES_18(item), item(19)
#define SHOAL_DETAIL_TIMES_20(item) SHOAL_DETAIL_TIMES_19(item), item(20)
#define SHOAL_DETAIL_TIMES_21(item) SHOAL_DETAIL_TIMES_20(item), item(21)
#define SHOAL_DETAIL_TIMES_22(item) SHOAL_DETAIL_TIMES_21(item), item(22)
#define SHOAL_DETAIL_TIMES_23(item) SHOAL_DETAIL_TIMES_22(item), item(23)
#define SHOAL_DETAIL_TIMES_24(item) SHOAL_DETAIL_TIMES_23(item), item(24)
#define SHOAL_DETAIL_TIMES_25(item) SHOAL_DETAIL_TIMES_24(item), item(25)
#define SHOAL_DETAIL_TIMES_26(item) SHOAL_DETAIL_TIMES_25(item), item(26)
#define SHOAL_DETAIL_TIMES_27(item) SHOAL_DETAIL_TIMES_26(item), item(27)
#define SHOAL_DETAIL_TIMES_28(item) SHOAL_DETAIL_TIMES_27(item), item(28)
#define SHOAL_DETAIL_TIMES_29(item) SHOAL_DETAIL_TIMES_28(item), item(29)
#define SHOAL_DETAIL_TIMES_30(item) SHOAL_DETAIL_TIMES_29(item), item(30)
#define SHOAL_DETAIL_TIMES_31(item) SHOAL_DETAIL_TIMES_30(item), item(31)
#define SHOAL_DETAIL_TIMES_32(item) SHOAL_DETAIL_TIMES_31(item), item(32)

#define SHOAL_DETAIL_BRACES(number) \
    {                               \
    }
#define SHOAL_DETAIL_NUMBERED(number) field##number
#define SHOAL_DETAIL_ARITY(count)                                                                                  \
    template <>                                                                                                    \
    struct Arity<count> {                                                                                          \
        template <class T, class... Next>                                                                          \
        static constexpr bool takes = requires { T{SHOAL_DETAIL_TIMES_##count(SHOAL_DETAIL_BRACES), Next()...}; }; \
        template <class T, class F>                                                                                \
        static auto apply(const T& value, const F& function) {                                                     \
            const auto& [SHOAL_DETAIL_TIMES_##count(SHOAL_DETAIL_NUMBERED)] = value;                               \
            return function(SHOAL_DETAIL_TIMES_##count(SHOAL_DETAIL_NUMBERED));                                    \
        }                                                                                                          \
    };

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // A binding names every field.
// clang-format off
SHOAL_DETAIL_ARITY(1) SHOAL_DETAIL_ARITY(2) SHOAL_DETAIL_ARITY(3) SHOAL_DETAIL_ARITY(4)
SHOAL_DETAIL_ARITY(5) SHOAL_DETAIL_ARITY(6) SHOAL_DETAIL_ARITY(7) SHOAL_DETAIL_ARITY(8)
SHOAL_DETAIL_ARITY(9) SHOAL_DETAIL_ARITY(10) SHOAL_DETAIL_ARITY(11) SHOAL_DETAIL_ARITY(12)
SHOAL_DETAIL_ARITY(13) SHOAL_DETAIL_ARITY(14) SHOAL_DETAIL_ARITY(15) SHOAL_DETAIL_ARITY(16)
SHOAL_DETAIL_ARITY(17) SHOAL_DETAIL_ARITY(18) SHOAL_DETAIL_ARITY(19) SHOAL_DETAIL_ARITY(20)
SHOAL_DETAIL_ARITY(21) SHOAL_DETAIL_ARITY(22) SHOAL_DETAIL_ARITY(23) SHOAL_DETAIL_ARITY(24)
SHOAL_DETAIL_ARITY(25) SHOAL_DETAIL_ARITY(26) SHOAL_DETAIL_ARITY(27) SHOAL_DETAIL_ARITY(28)
SHOAL_DETAIL_ARITY(29) SHOAL_DETAIL_ARITY(30) SHOAL_DETAIL_ARITY(31) SHOAL_DETAIL_ARITY(32)
// clang-format on
#pragma GCC diagnostic pop

}  // namespace shoal::detail
