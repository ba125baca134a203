#pragma once

#include <shoal/ecs/detail/component.hpp>

namespace shoal::detail {

// Declared only, to read the parameters off a function's type.
template <class R, class... Ps>
Types<Ps...> parameters_of(R (*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...) const);
template <class F>
auto parameters_of(const F&) -> decltype(detail::parameters_of(&F::operator()));

/// A generic function with a rival overload, which tells by who wins how the function takes an argument.
template <class F, class... Ps>
struct WithRival : F {
    using F::operator();
    WithRival* operator()(Ps...);
};

/// Whether a generic function takes the argument at `place` by value. The rival takes a `const volatile` reference
/// there. That loses to every other reference, ties with a copy, and a tie goes to the overload that is no template.
template <class F, std::size_t place, class... Arguments, std::size_t... index>
constexpr bool takes_a_copy(Types<Arguments...> /*arguments*/, std::index_sequence<index...> /*indices*/) {
    using Both =
        WithRival<F,
                  std::conditional_t<index == place, const volatile std::remove_reference_t<Arguments>&, Arguments>...>;
    if constexpr (requires(Both& both) {
                      requires std::is_same_v<decltype(both(std::declval<Arguments>()...)), Both*>;
                  }) {
        // A reference to a base class loses as well, but it takes no temporary.
        return std::is_invocable_v<
            F&, std::conditional_t<index == place, std::remove_reference_t<Arguments>, Arguments>...>;
    } else {
        return false;
    }
}

/// Whether a function that can be called with `arguments` takes a writable one by value, so that what it writes is
/// lost. `writable` speaks of the last arguments.
template <class F, bool... writable, class... Arguments>
constexpr bool copies_a_writable([[maybe_unused]] Types<Arguments...> arguments) {
    constexpr std::size_t first = sizeof...(Arguments) - sizeof...(writable);
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
        if constexpr (requires(F& function) { detail::parameters_of(function); }) {
            constexpr auto copied = []<class... Ps>(Types<Ps...>) {
                return std::array<bool, sizeof...(Ps)>{!std::is_reference_v<Ps>...};
            }(decltype(detail::parameters_of(std::declval<F&>())){});
            return ((writable && first + index < copied.size() && copied[first + index]) || ...);
        } else if constexpr (std::is_class_v<F> && !std::is_final_v<F>) {
            [[maybe_unused]] const auto is_copied = []<std::size_t place, bool is_writable>() {
                if constexpr (is_writable) {
                    return takes_a_copy<std::remove_const_t<F>, place>(Types<Arguments...>(),
                                                                       std::index_sequence_for<Arguments...>());
                }
                return false;
            };
            return (is_copied.template operator()<first + index, writable>() || ...);
        } else {
            return false;
        }
    }(std::make_index_sequence<sizeof...(writable)>());
}

}  // namespace shoal::detail
